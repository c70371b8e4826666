#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <tagline/plugin.hpp>
#include <tagline/text/unicode.hpp>
#include <tagline/text/word_index.hpp>
#include <unordered_set>

#include "exchange.hpp"
#include "hierarchy.hpp"
#include "paths_file.hpp"
#include "running_text.hpp"

namespace tagline::word_clusters {
namespace {

// Gives each word its place in a tree of words that keep like company.
class WordClusters final : public Stage, public LearnsFromText, public Inspectable {
 public:
  static constexpr About about{
      "word-clusters", "1.0", "Gives a word's place in a tree of clusters, learnt from plain text"};
  static constexpr Option<std::vector<Path>> text_files{
      "text", "Files of plain text to learn from, besides the training text"};
  static constexpr auto clusters =
      Option<std::optional<int>>{"clusters", "How many to learn; by default more for more text"}
          .between(2, 2000);
  static constexpr auto min_count =
      Option<int>{"min_count", "A word that the text has fewer times than this gets no cluster", 3}
          .at_least(1);
  static constexpr Option<bool> ignore_case{"ignore_case", "Learn from case-folded text", false};
  static constexpr Option<std::optional<Path>> file{
      "file", "Clusters to read instead of learning: a path, a word and a count on each line"};
  static constexpr auto depths =
      Option<std::vector<int>>{"depths", "The lengths of the path's prefixes", "[4, 6, 10, 20]"}
          .at_least(1);
  static constexpr auto options =
      std::tuple{text_files,           clusters,         min_count, ignore_case, file, depths,
                 feature_names_option, WordFeature::from};

  explicit WordClusters(const Config& config)
      : text_files_(config[text_files]),
        cluster_count_(config[clusters]),
        min_count_(config[min_count]),
        ignore_case_(config[ignore_case]),
        file_(config[file]),
        depths_(config[depths]),
        keeps_names_(config[feature_names_option] || file_),
        language_(config.language()),
        words_(config.reads(WordFeature::from)),
        prefixes_(config.writes(Kind::attributes, Rows::of_symbols)),
        whole_paths_(config.writes("path", Kind::labels, Rows::of_symbols)) {
    if (file_ && (!text_files_.empty() || cluster_count_ || ignore_case_)) {
      throw Error("'file' has clusters already; remove it, or 'text', 'clusters' and 'ignore_case'",
                  config.place(file));
    }
    if (depths_.empty()) throw Error("'depths' needs at least one", config.place(depths));
    std::ranges::sort(depths_);
  }

  void train(const Training& training, BlobWriter& blob) const override {
    const auto members = file_ ? read_paths(*file_, training.host()) : learn(training);
    if (members.empty())
      training.host().warn("no word has a cluster; add text, or lower 'min_count'");
    save(members, training.batch(), blob);
  }

  void load(BlobReader& blob) override {
    index_ = text::WordIndex(blob.array<text::WordIndex::Slot>(), language_);
    word_count_ = blob.value<std::uint64_t>();
    paths_ = blob.texts();
    for (auto left = blob.value<std::uint64_t>(); left > 0; --left) {
      samples_.push_back(file_ ? blob.text() : read_name(blob));
    }
    BlobReader::require(samples_.size() == paths_.size());
  }

  void run(const Batch& batch, Output& out) const override {
    const Dictionary words = batch[words_].dictionary();
    Attributes prefixes;
    Labels whole_paths;
    std::vector<Indices> symbols(paths_.size() + 1, {0, 0});  // of each cluster's prefixes
    std::string buffer;
    for (const Symbol word : words.symbols()) {
      const std::size_t cluster = std::min<std::size_t>(
          index_.find(words[word], buffer).value_or(paths_.size()), paths_.size());
      if (symbols[cluster].empty()) symbols[cluster] = enter_prefixes(cluster, prefixes);
      for (const Symbol prefix : symbols[cluster]) prefixes.add(prefix);
      prefixes.end_unit();
      if (out.wants(whole_paths_))
        whole_paths.add(cluster < paths_.size() ? paths_[cluster] : none);
    }
    if (out.wants(prefixes_)) out.write(prefixes_, prefixes);
    if (out.wants(whole_paths_)) out.write(whole_paths_, whole_paths);
  }

  void inspect(std::uint32_t top, Report& report) const override {
    report.text(fmt::format("{} words in {} clusters\n", word_count_, paths_.size()));
    report.number({"words"}, static_cast<double>(word_count_));
    report.number({"clusters"}, static_cast<double>(paths_.size()));
    for (std::size_t i = 0; i < std::min<std::size_t>(top, paths_.size()); ++i) {
      report.text(fmt::format("  {:<20} {}\n", paths_[i], samples_[i]));
    }
  }

  void name_features(const Batch& batch, Naming& naming) const override {
    for (const std::string& word : spellings(batch)) naming.add(text::hash(word), word);
  }

 private:
  static constexpr std::string_view none = "none";

  std::vector<Member> learn(const Training& training) const {
    const Host& host = training.host();
    RunningText gathered(ignore_case_ ? std::optional(language_) : std::nullopt);
    gathered.add(training.batch()[words_]);
    for (const Path& path : text_files_) gathered.add_file(path, host);
    NumberedText text = std::move(gathered).numbered(min_count_);

    const auto word_count = static_cast<Word>(text.counts.size());
    const auto suited = static_cast<int>(std::clamp(std::sqrt(text.tokens.size()) / 4, 16., 1000.));
    Exchange exchange(text.tokens, word_count,
                      std::min<Cluster>(cluster_count_.value_or(suited), word_count));
    constexpr int max_passes = 12;
    for (int pass = 1; pass <= max_passes; ++pass) {
      const Word moved = exchange.pass();
      host.progress(pass, max_passes, "moved", moved);
      if (moved <= word_count / 200) break;
    }

    const std::vector<std::string> paths = paths_of(exchange.pairs());
    std::vector<Member> members;
    for (Word word = 0; word < word_count; ++word) {
      if (text.spellings[word].empty()) continue;
      members.push_back(
          {paths[exchange.clusters()[word]], std::move(text.spellings[word]), text.counts[word]});
    }
    return members;
  }

  // The batch's words, as they are learnt.
  std::unordered_set<std::string> spellings(const Batch& batch) const {
    const Dictionary words = batch[words_].dictionary();
    std::unordered_set<std::string> all;
    for (const Symbol word : words.symbols()) {
      std::string spelling(words[word]);
      if (ignore_case_) text::fold_case(words[word], language_, spelling);
      all.insert(std::move(spelling));
    }
    return all;
  }

  // For `inspect`, each cluster has a sample of its commonest words. As hashed names, they are
  // those that the training text can name again.
  void save(std::span<const Member> members, const Batch& training, BlobWriter& blob) const {
    constexpr std::size_t sample_words = 8;
    const std::unordered_set<std::string> nameable = spellings(training);
    text::WordIndex::Builder index(language_);
    std::map<std::string_view, std::uint32_t> numbers;
    std::vector<std::string_view> paths;
    std::vector<std::vector<std::string>> samples;
    for (const Member& member : members) {
      const auto [entry, is_new] = numbers.try_emplace(member.path, paths.size());
      if (is_new) {
        paths.emplace_back(member.path);
        samples.emplace_back();
      }
      index.add(member.word, entry->second);
      std::vector<std::string>& sample = samples[entry->second];
      if (sample.size() == sample_words || !(keeps_names_ || nameable.contains(member.word)))
        continue;
      sample.push_back(keeps_names_ ? member.word : hashed_name(text::hash(member.word)));
    }
    std::vector<std::string> lines;
    lines.reserve(samples.size());
    for (const auto& sample : samples) lines.push_back(fmt::format("{}", fmt::join(sample, " ")));
    blob.array(index.slots());
    blob.value<std::uint64_t>(members.size());
    blob.texts(paths);
    blob.texts(lines);
  }

  Indices enter_prefixes(std::size_t cluster, Attributes& layer) const {
    const Symbol first = layer.raw().dictionary.count;
    if (cluster == paths_.size()) return {first, layer.symbol(none) + 1};
    Symbol past = first;
    for (const std::size_t depth : depths_) {
      past = layer.symbol(paths_[cluster].substr(0, depth)) + 1;
      if (depth >= paths_[cluster].size()) break;
    }
    return {first, past};
  }

  std::vector<Path> text_files_;
  std::optional<int> cluster_count_;
  Count min_count_;
  bool ignore_case_;
  std::optional<Path> file_;
  std::vector<int> depths_;
  bool keeps_names_;  // as it does those of a file of clusters, which is no training text
  std::string language_;
  Reads words_;
  Writes prefixes_;
  Writes whole_paths_;

  text::WordIndex index_;
  std::uint64_t word_count_ = 0;
  std::vector<std::string_view> paths_;
  std::vector<std::string_view> samples_;
};

}  // namespace
}  // namespace tagline::word_clusters

TAGLINE_PLUGIN(tagline::word_clusters::WordClusters)
