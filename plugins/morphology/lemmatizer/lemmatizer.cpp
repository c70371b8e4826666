#include <array>
#include <tagline/labels/joint.hpp>
#include <tagline/plugin.hpp>
#include <tagline/rewrite/rewriter.hpp>
#include <tagline/text/normal_form.hpp>
#include <tagline/text/unicode.hpp>

namespace {

using namespace tagline;
using rewrite::Rewriter;

// A tag as the rewriter sees it. The first of a joint label's columns is the coarse tag.
struct Tag {
  explicit Tag(std::string_view label) : whole(text::hash(label)) {
    bool is_first = true;
    labels::for_each_column(label, [&](std::string_view /*column*/, std::string_view value) {
      if (std::exchange(is_first, false)) coarse = text::hash(value);
      for (std::size_t begin = 0; begin < value.size() && value != "_";) {
        const std::string_view part = value.substr(begin, value.find('|', begin) - begin);
        if (text::hash(part) != coarse) parts.push_back(text::hash(part));
        begin += part.size() + 1;
      }
    });
  }

  std::uint64_t whole;
  std::uint64_t coarse = 0;
  std::vector<std::uint64_t> parts;
};

// Rules see every apostrophe as ', so that they hold however a text is typed. This is how the
// treebank then spells it in a lemma.
struct Apostrophes {
  static constexpr std::array<std::string_view, 2> kinds{"'", "’"};
  static std::optional<std::uint8_t> kind_in(std::string_view word) {
    const auto* found =
        std::ranges::find_if(kinds, [&](auto kind) { return word.find(kind) != word.npos; });
    return found != kinds.end() ? std::optional<std::uint8_t>(found - kinds.begin()) : std::nullopt;
  }

  std::uint8_t usual = 0;
  std::uint8_t follows_word = 1;

  std::string_view respell(std::string_view lemma, std::string_view word, std::string& out) const {
    if (lemma.size() == 1 || lemma.find('\'') == lemma.npos) return lemma;
    const auto kind = kinds[follows_word != 0 ? kind_in(word).value_or(usual) : usual];
    out.clear();
    for (const char& byte : lemma) out.append(byte == '\'' ? kind : std::string_view(&byte, 1));
    return out;
  }
};

// What decides each lemma of a batch.
class Cases {
 public:
  Cases(Layer words, Layer written, std::optional<Layer> tags)
      : words_(words),
        written_(written),
        labels_(tags),
        tags_(tags ? tags->dictionary().size() : 1) {}

  std::uint64_t key(std::uint32_t unit) const {
    return mix(mix(words_.hash(unit), written_.label(unit)), labels_ ? labels_->label(unit) : 0);
  }
  rewrite::Case operator[](std::uint32_t unit) {
    std::optional<Tag>& tag = tags_[labels_ ? labels_->label(unit) : 0];
    if (!tag) tag.emplace(labels_ ? labels_->text(unit) : "");
    return {word(unit), tag->whole, tag->coarse, tag->parts};
  }
  std::string_view written(std::uint32_t unit) const { return written_.text(unit); }

 private:
  // The normal form; but that makes all quotation marks one, and treebanks may tell them apart.
  std::string_view word(std::uint32_t unit) const {
    const std::string_view normal = words_.text(unit);
    return normal == "\"" || normal == "'" ? text::visible_part(written(unit)) : normal;
  }

  Layer words_;
  Layer written_;
  std::optional<Layer> labels_;
  std::vector<std::optional<Tag>> tags_;
};

class Lemmatizer final : public Stage, public LearnsFromGold, public Inspectable {
 public:
  static constexpr About about{"lemmatizer", "1.0",
                               "Gives each word its lemma, by a dictionary and learnt edit rules"};
  static constexpr Option<std::optional<std::string>> tags{
      "tags", "A layer of labels that tells a word's forms apart, such as its part of speech"};
  static constexpr auto options = std::tuple{tags};

  explicit Lemmatizer(const Config& config)
      : words_(config.reads("word")),
        written_(config.reads("(written)")),
        lemmas_(config.writes(Kind::labels)) {
    if (const auto layer = config[tags]) {
      tags_ = config.reads(*layer, Kind::labels, Need::always, config.place(tags));
    }
  }

  void train(const Training& training, BlobWriter& blob) const override {
    const Layer gold = training.gold();
    if (gold.kind() != Kind::labels) {
      throw Error("'learn' must name a column with one lemma for each token");
    }
    std::vector<std::string> normal;
    std::string buffer;
    for (const Symbol lemma : gold.dictionary().symbols()) {
      const std::string_view written = gold.dictionary()[lemma];
      const std::string_view form = text::normal_form(written, buffer);
      text::compose(form.size() > 1 && Apostrophes::kind_in(form) ? form : written,
                    normal.emplace_back());
    }
    Cases cases = cases_of(training.batch());
    std::vector<rewrite::Example> examples;
    for (const auto unit : gold.view().units()) {
      const rewrite::Case given = cases[unit];
      // Nobody gave these a lemma.
      if ((gold.text(unit) == "_" || gold.text(unit) == "?") && gold.text(unit) != given.word)
        continue;
      examples.push_back({given, normal[gold.label(unit)]});
    }
    blob.value(apostrophes_of(gold, cases));
    Rewriter::train(examples, training, blob);
  }

  void load(BlobReader& blob) override {
    apostrophes_ = blob.value<Apostrophes>();
    BlobReader::require(apostrophes_.usual < Apostrophes::kinds.size());
    rewriter_ = Rewriter(blob);
  }

  void run(const Batch& batch, Output& out) const override {
    auto& space = out.scratch().get<Rewriter::Workspace>();
    Cases cases = cases_of(batch);
    learn::KeyTable symbols;
    Labels lemmas;
    std::string buffer;
    for (const auto unit : batch.view().units()) {
      lemmas.add(symbols.number(cases.key(unit), [&] {
        const std::string_view lemma = rewriter_.rewrite(cases[unit], space);
        lemmas.symbol(apostrophes_.respell(lemma, cases.written(unit), buffer));
      }));
    }
    out.write(lemmas_, lemmas);
  }

  void inspect(std::uint32_t /*top*/, Report& report) const override {
    report.text(std::to_string(rewriter_.edit_count()) + " edit rules, " +
                std::to_string(rewriter_.entry_count()) + " pairs of a word and a tag\n");
    report.number({"rules"}, static_cast<double>(rewriter_.edit_count()));
    report.number({"entries"}, static_cast<double>(rewriter_.entry_count()));
  }

 private:
  static Apostrophes apostrophes_of(Layer gold, const Cases& cases) {
    std::array<std::size_t, 2> counts{};
    std::array<std::size_t, 2> unlike_word{};
    for (const auto unit : gold.view().units()) {
      const auto kind = Apostrophes::kind_in(gold.text(unit));
      if (!kind || gold.text(unit) == Apostrophes::kinds[*kind]) continue;
      ++counts[*kind];
      unlike_word[*kind] += Apostrophes::kind_in(cases.written(unit)).value_or(*kind) != *kind;
    }
    const bool usual = counts[1] > counts[0];
    return {usual, unlike_word[0] + unlike_word[1] <= counts[!usual]};
  }

  Cases cases_of(const Batch& batch) const {
    return {batch[words_], batch[written_], tags_ ? std::optional(batch[*tags_]) : std::nullopt};
  }

  Reads words_;
  Reads written_;
  std::optional<Reads> tags_;
  Writes lemmas_;
  Apostrophes apostrophes_;
  Rewriter rewriter_;
};

}  // namespace

TAGLINE_PLUGIN(Lemmatizer)
