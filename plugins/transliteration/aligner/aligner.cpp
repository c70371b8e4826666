#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tagline/plugin.hpp>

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

std::vector<Pair> pairs_of(Layer sources, Layer targets) {
  std::vector<Pair> pairs;
  for (const auto sequence : sources.view().sequences()) {
    Pair& pair = pairs.emplace_back();
    for (const auto i : sources.view().sequence(sequence)) pair.source.push_back(sources.hash(i));
    for (const auto j : targets.view().sequence(sequence)) pair.target.push_back(targets.hash(j));
  }
  return pairs;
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
  static constexpr auto options = std::tuple{max_source, max_target, penalty, passes};

  explicit Aligner(const Config& config)
      : rules_{static_cast<std::uint32_t>(config[max_source]),
               static_cast<std::uint32_t>(config[max_target]), config[penalty]},
        passes_(config[passes]),
        words_(config.reads("word")),
        chunks_(config.writes(Kind::spans)),
        tags_(config.writes("cuts", Kind::labels)) {}

  void train(const Training& training, BlobWriter& blob) const override {
    const Layer targets = targets_of(training.gold(), training.host());
    LinkEstimator estimator(pairs_of(training.batch()[words_], targets), rules_);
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
    const std::vector<Pair> pairs = pairs_of(set.batch[words_], targets);
    Spans chunks;
    Labels tags;
    for (const auto sequence : set.batch.view().sequences()) {
      const Indices units = set.batch.view().sequence(sequence);
      const std::uint32_t first_target = targets.view().sequence(sequence).first();
      const std::vector<Piece> pieces = align(pairs[sequence]);
      for (const auto [source, target] : pieces) {
        std::string text;
        for (const auto j : Indices(target.begin, target.end))
          text += targets.text(first_target + j);
        chunks.add(chunks.symbol(text), {units.first() + source.begin, units.first() + source.end});
        for (const auto i : Indices(source.begin, source.end)) tags.add(tag_at(i, source));
      }
      chunks.end_sequence();
      if (!pieces.empty()) continue;
      kept[sequence] = 0;
      for (std::uint32_t i = 0; i < units.size(); ++i) tags.add("U");
    }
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

  std::vector<Piece> align(const Pair& pair) const {
    return best_alignment(pair, rules_, [&](Piece piece) {
      const std::uint64_t key = link_key(pair, piece);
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
  Writes chunks_;
  Writes tags_;
  std::span<const KnownLink> links_;  // by key
};

}  // namespace
}  // namespace tagline::aligner

TAGLINE_PLUGIN(tagline::aligner::Aligner)
