#include <fmt/core.h>

#include <algorithm>
#include <tagline/labels/match_layers.hpp>
#include <tagline/plugin.hpp>

#include "cldr_places.hpp"
#include "compiler.hpp"
#include "list_file.hpp"
#include "matcher.hpp"

namespace tagline::gazetteer {
namespace {

// Marks the entries of named lists in text. The lists are compiled into the model.
class Gazetteer final : public Stage, public LearnsFromFiles, public Inspectable {
 public:
  static constexpr About about{"gazetteer", "1.0", "Finds the entries of word and phrase lists"};
  static constexpr Option<Map<Path>> lists{"lists", "A file for each list's name, an entry a line"};
  static constexpr Option<std::optional<std::string>> cldr_places{
      "cldr_places", "The list that gets ICU's names of countries, regions and cities"};
  static constexpr Option<bool> ignore_case{"ignore_case", "Match whatever the case", false};
  static constexpr Option<std::optional<std::string>> column{
      "column", "The files are tables: the number or name of the column to read"};
  static constexpr Option<bool> header{"header", "The files begin with a header row", false};
  static constexpr Option<std::string> from{"from", "The labels layer to search", "word"};
  static constexpr auto options = std::tuple{lists, cldr_places, ignore_case, column, header, from};

  explicit Gazetteer(const Config& config)
      : files_(config[lists]),
        cldr_list_(config[cldr_places]),
        format_{config[column], config[header]},
        language_(config.language()),
        splitter_(config[ignore_case], language_),
        words_(config.reads(from)),
        layers_(config) {
    for (const auto& [name, path] : files_) add_list(name, config.place(lists, names_.size()));
    if (cldr_list_ && std::ranges::find(names_, *cldr_list_) == names_.end()) {
      add_list(*cldr_list_, config.place(cldr_places));
    }
  }

  void train(const Training& training, BlobWriter& blob) const override {
    if (names_.empty()) training.host().warn("it has no 'lists', so it matches nothing");
    Compiler compiler(training.host(), splitter_);
    std::vector<std::uint64_t> sizes;
    for (std::size_t list = 0; list < names_.size(); ++list) {
      if (list < files_.size()) add_file(files_[list].second, training.host(), compiler);
      if (names_[list] == cldr_list_) add_places(training.host(), compiler);
      sizes.push_back(compiler.end_list());
      training.host().progress(list + 1, names_.size());
    }
    blob.array(sizes);
    compiler.write(blob);
  }

  void load(BlobReader& blob) override {
    sizes_ = blob.array<std::uint64_t>();
    BlobReader::require(sizes_.size() == names_.size());
    trie_ = Trie(blob);
  }

  void run(const Batch& batch, Output& out) const override {
    const Layer words = batch[words_];
    auto& matcher = out.scratch().get<Matcher>(trie_, names_.size(), splitter_);
    matcher.read(words.dictionary());
    layers_.write(names_, batch.view(), out,
                  [&](Indices units) { return matcher.match(words, units); });
  }

  void inspect(std::uint32_t /*top*/, Report& report) const override {
    report.text(fmt::format("distinct entries, in {} bytes:\n", trie_.bytes()));
    report.number({"bytes"}, static_cast<double>(trie_.bytes()));
    for (std::size_t list = 0; list < names_.size(); ++list) {
      report.text(fmt::format("{:>10}  {}\n", sizes_[list], names_[list]));
      report.number({"entries", names_[list]}, static_cast<double>(sizes_[list]));
    }
  }

 private:
  void add_list(const std::string& name, const tagline_value* place) {
    labels::MatchLayers::check_type(name, place);
    if (names_.size() == max_lists) {
      throw Error(fmt::format("has over {} lists; share them between stages", max_lists), place);
    }
    names_.push_back(name);
  }

  void add_file(const Path& path, const Host& host, Compiler& compiler) const {
    bool is_empty = true;
    read_list(host, path, format_, [&](std::string_view entry) {
      compiler.add(entry);
      is_empty = false;
    });
    if (!is_empty) return;
    host.warn(fmt::format("{} has no entries{}, so it matches nothing", path.name,
                          format_.column ? " in column " + *format_.column : ""));
  }

  void add_places(const Host& host, Compiler& compiler) const {
    const std::vector<std::string> places = gazetteer::cldr_places(language_);
    for (const std::string& place : places) compiler.add(place);
    if (!places.empty()) return;
    host.warn(
        fmt::format("ICU has no place names in the language '{}'; check the pipeline's "
                    "'language', or remove 'cldr_places'",
                    language_));
  }

  Map<Path> files_;
  std::optional<std::string> cldr_list_;
  ListFormat format_;
  std::string language_;
  PieceSplitter splitter_;
  std::vector<std::string> names_;  // of the files' lists, then of CLDR's if it is apart
  Reads words_;
  labels::MatchLayers layers_;

  std::span<const std::uint64_t> sizes_;
  Trie trie_;
};

}  // namespace
}  // namespace tagline::gazetteer

TAGLINE_PLUGIN(tagline::gazetteer::Gazetteer)
