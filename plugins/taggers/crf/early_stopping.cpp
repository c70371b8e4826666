#include "early_stopping.hpp"

#include <algorithm>
#include <tagline/labels/spans.hpp>
#include <tagline/learn/tagger/pruned_chain.hpp>
#include <tuple>
#include <vector>

namespace tagline::crf {
namespace {

using namespace learn;

// The things to be found: spans, or else single tokens. Units that the gold leaves unknown hold
// none.
std::vector<labels::Span> items_of(std::span<const Label> path, std::span<const Label> gold,
                                   const LabelSet& label_set) {
  std::vector<labels::Tag> tags(path.size());
  for (std::size_t t = 0; t < path.size(); ++t) {
    if (gold[t] == no_label) continue;
    tags[t] = label_set.tag(path[t]);
    if (!label_set.has_spans()) tags[t].position = labels::Position::unit;
  }
  std::vector<labels::Span> items;
  labels::decode(tags, items);
  return items;
}

// Decodes with weights that are still in training.
template <class Chain>
class TrialDecoder final : public Chain {
 public:
  TrialDecoder(const Examples& examples, const Matrix& weights, const auto&... of_chain)
      : Chain(of_chain...), examples_(examples), weights_(weights) {}

  void start(const Batch& /*batch*/) override {}

 private:
  const Scores& score(Indices units) override {
    examples_.read(units, instance_);
    instance_.score(weights_, scores_);
    return scores_;
  }

  const Examples& examples_;
  const Matrix& weights_;
  Instance instance_;
  Scores scores_;
};

}  // namespace

EarlyStopping::EarlyStopping(const Lesson& lesson, const Examples& training, int patience,
                             const Columns& columns)
    : labels_(lesson.labels),
      columns_(columns),
      examples_(training, lesson.training.dev_batch()),
      gold_(lesson.training.dev_gold(), lesson.labels),
      patience_(patience) {}

bool EarlyStopping::go_on(const Matrix& weights) {
  const double now = quality(weights);
  // The first iterations of L-BFGS may find no span at all, which is no reason to stop.
  if (now <= best_quality_ && best_quality_ > 0) return ++passes_since_best_ < patience_;
  best_quality_ = now;
  best_ = weights;
  passes_since_best_ = 0;
  return true;
}

double EarlyStopping::quality(const Matrix& weights) const {
  std::unique_ptr<Decoder> decoder;
  if (columns_.parts) {
    decoder = std::make_unique<TrialDecoder<PrunedDecoder>>(examples_, weights, labels_,
                                                            *columns_.parts, columns_.pruning);
  } else {
    decoder = std::make_unique<TrialDecoder<ChainDecoder>>(examples_, weights, labels_);
  }
  std::vector<Label> path;
  double matches = 0;
  double total = 0;
  for (const Indices units : sequences_of(examples_.view())) {
    if (units.empty() || !decoder->decode(units, nullptr, path)) continue;
    const auto right = items_of(gold_[units], gold_[units], labels_);
    const auto found = items_of(path, gold_[units], labels_);
    total += static_cast<double>(right.size() + found.size());
    const auto key = [](labels::Span span) { return std::tuple(span.begin, span.end, span.type); };
    labels::match_spans(right, found, key, [&](auto* a, auto* b) { matches += a && b ? 1 : 0; });
  }
  return 2 * matches / std::max(total, 1.0);
}

}  // namespace tagline::crf
