#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <tagline/plugin.hpp>
#include <tagline/text/unicode.hpp>

#include "alignment.hpp"

namespace tagline::aligner {
namespace {

// The gold value of each sequence, tokenized as the pipeline tokenizes its input.
Layer targets_of(Layer gold, const Host& host) {
  if (gold.kind() != Kind::values) {
    throw Error("'learn' must name a column with a string for each record, as in 'format: table'");
  }
  std::vector<std::string_view> texts;
  for (const auto sequence : gold.view().sequences()) {
    const Indices values = gold.items(sequence);
    texts.push_back(values.empty() ? "" : gold.name(values.first()));
  }
  return host.tokenize(texts);
}

// What is aligned of one record: the tokens of its names, and those of their spelling.
struct Record {
  Pair pair;
  std::vector<std::uint32_t> source_tokens;
  std::vector<std::uint32_t> source_names;  // which name each is in
  std::vector<std::uint32_t> target_tokens;
};

bool has_letter(std::string_view token) {
  const text::Categories found(token);
  return found.has(text::Category::uppercase) || found.has(text::Category::lowercase) ||
         found.has(text::Category::uncased) || found.has(text::Category::mark);
}

std::vector<Record> records_of(View sentences, Layer names, Layer targets) {
  std::vector<Record> records(sentences.sequences().size());
  for (const auto name : names.view().sequences()) {
    Record& record = records[root_sequence(names.view(), name)];
    for (const auto unit : names.view().sequence(name)) {
      record.pair.source.push_back(names.hash(unit));
      record.source_tokens.push_back(root_range(names.view(), {unit, unit + 1}).begin);
      record.source_names.push_back(name);
    }
  }
  for (const auto sentence : sentences.sequences()) {
    Record& record = records[sentence];
    // What stands between names is not learnt, so neither is what stands between their spellings.
    const bool has_gaps = record.source_tokens.size() < sentences.sequence(sentence).size();
    for (const auto token : targets.view().sequence(sentence)) {
      if (has_gaps && !has_letter(targets.text(token)) &&
          std::ranges::count(record.pair.source, targets.hash(token)) == 0) {
        continue;
      }
      record.pair.target.push_back(targets.hash(token));
      record.target_tokens.push_back(token);
    }
  }
  return records;
}

std::string_view tag_at(std::uint32_t unit, Range chunk) {
  const bool is_last = unit + 1 == chunk.end;
  if (unit == chunk.begin) return is_last ? "U" : "B";
  return is_last ? "L" : "I";
}

// A label source, of two layers:
//   STAGE       spans: the chunks of each source, each with its part of the target as its type
//   STAGE.cuts  labels: the same chunks as BILOU tags with no type
class Aligner final : public Teacher {
 public:
  static constexpr About about{"aligner", "1.0",
                               "Cuts pairs of strings into matching chunks, for others to learn"};
  static constexpr auto max_source =
      Option<int>{"max_source", "The most tokens in a chunk of the source", 4}.between(1, 16);
  static constexpr auto max_target =
      Option<int>{"max_target", "The most tokens in a chunk of the target", 2}.between(1, 16);
  static constexpr auto penalty =
      Option<double>{"penalty", "The cost of each extra token in a chunk: more gives shorter ones",
                     6}
          .between(0, 10);
  static constexpr auto passes = Option<int>{"passes", "Rounds of EM", 8}.between(1, 1000);
  static constexpr Option<std::string> from{
      "from", "The tokens to align: all, or those that a name-splitter gives", "word"};
  static constexpr auto options = std::tuple{from, max_source, max_target, penalty, passes};

  explicit Aligner(const Config& config)
      : rules_{static_cast<std::uint32_t>(config[max_source]),
               static_cast<std::uint32_t>(config[max_target]), config[penalty]},
        passes_(config[passes]),
        words_(config.reads("word")),
        names_(config.reads(from, Kind::labels, Need::any_view)),
        chunks_(config.writes(Kind::spans)),
        tags_(config.writes("cuts", Kind::labels)) {}

  void train(const Training& training, BlobWriter& blob) const override {
    const Layer targets = targets_of(training.gold(), training.host());
    std::vector<Pair> pairs;
    for (Record& record : records_in(training.batch(), targets))
      pairs.push_back(std::move(record.pair));
    LinkEstimator estimator(pairs, rules_);
    for (int pass = 1; pass <= passes_; ++pass) {
      training.host().progress(pass, passes_, "loss", -estimator.step());
    }
    std::vector<KnownLink> known;
    for (const auto& link : estimator.links()) {
      if (link.count >= min_count) known.push_back({link.key, std::log(link.probability)});
    }
    std::ranges::sort(known, {}, &KnownLink::key);
    blob.array(known);
  }

  void load(BlobReader& blob) override { links_ = blob.array<KnownLink>(); }

  void teach(const GoldSet& set, Output& out, std::span<std::uint8_t> kept) const override {
    const Layer targets = targets_of(set.gold, set.host);
    const std::vector<Record> records = records_in(set.batch, targets);
    Spans chunks;
    std::vector<std::string_view> token_tags(set.batch.view().unit_count(), "U");
    for (const auto sequence : set.batch.view().sequences()) {
      const Record& record = records[sequence];
      const std::vector<Piece> pieces = align(record);
      for (const auto [source, target] : pieces) {
        std::string text;
        for (const auto j : Indices(target.begin, target.end))
          text += targets.text(record.target_tokens[j]);
        const Range chunk{record.source_tokens[source.begin],
                          record.source_tokens[source.end - 1] + 1};
        chunks.add(chunks.symbol(text), chunk);
        for (const auto token : Indices(chunk.begin, chunk.end))
          token_tags[token] = tag_at(token, chunk);
      }
      chunks.end_sequence();
      if (pieces.empty()) kept[sequence] = 0;
    }
    Labels tags;
    for (const std::string_view tag : token_tags) tags.add(tag);
    report_skipped(kept, set.host);
    out.write(chunks_, chunks);
    out.write(tags_, tags);
  }

 private:
  struct KnownLink {
    std::uint64_t key;
    double log_probability;
  };

  static constexpr double min_count = 0.01;
  // Dev data has links that training lacks. They are costly, the more so the longer they are.
  static constexpr double unknown_cost_per_token = 12;

  std::vector<Record> records_in(const Batch& batch, Layer targets) const {
    return records_of(batch[words_].view(), batch[names_], targets);
  }

  std::vector<Piece> align(const Record& record) const {
    return best_alignment(record.pair, rules_, [&](Piece piece) {
      if (record.source_names[piece.source.begin] != record.source_names[piece.source.end - 1]) {
        return -std::numeric_limits<double>::infinity();
      }
      const std::uint64_t key = link_key(record.pair, piece);
      const auto found = std::ranges::lower_bound(links_, key, {}, &KnownLink::key);
      if (found != links_.end() && found->key == key) return found->log_probability;
      return -unknown_cost_per_token * size_of(piece);
    });
  }

  static void report_skipped(std::span<const std::uint8_t> kept, const Host& host) {
    const auto first = std::ranges::find(kept, 0);
    if (first == kept.end()) return;
    host.warn(fmt::format(
        "skipped {} of {} pairs, first pair {}, as their lengths do not fit; 'max_source' and "
        "'max_target' allow longer chunks",
        std::ranges::count(kept, 0), kept.size(), first - kept.begin() + 1));
  }

  LinkRules rules_;
  int passes_;
  Reads words_;
  Reads names_;
  Writes chunks_;
  Writes tags_;
  std::span<const KnownLink> links_;  // by key
};

}  // namespace
}  // namespace tagline::aligner

TAGLINE_PLUGIN(tagline::aligner::Aligner)
