#include <algorithm>
#include <tagline/learn/tagger/pruned_chain.hpp>

namespace tagline::learn {

// The shares were chosen on dev data. The first of joint columns, such as the part of speech, would
// else count for no more than any one of a word's features. Spans gain nothing.
PrunedLikelihood::PrunedLikelihood(const Gold& gold, const LabelSet& labels,
                                   const LabelParts& parts, Pruning pruning, float margin)
    : gold_(gold),
      parts_(parts),
      lattice_(labels, parts),
      pruning_(pruning),
      margin_(margin),
      part_margins_(parts.size()) {
  for (Label label = 0; label < labels.size() && !labels.has_spans(); ++label) {
    const std::string_view name = labels.name(label);
    for (const auto part : parts.of(label)) {
      if (parts.name(part) == name) continue;
      const bool is_first_column = name.starts_with(parts.name(part) + '\t');
      part_margins_[part] = margin * (is_first_column ? 1.5F : 0.3F);
    }
  }
}

// The emissions choose the candidates, so they must not leave to the transitions what they could
// tell by themselves. One step in five therefore does without those.
double PrunedLikelihood::evaluate(Indices units, const Scores& scores, Gradient& gradient) {
  has_transitions_ = ++steps_ % 5 != 0;
  lowered_ = scores;
  for (const auto unit : units) {
    if (gold_[unit] == no_label) continue;
    for (const auto part : parts_.of(gold_[unit]))
      lowered_.emissions[unit - units.first()][part] -= part_margins_[part];
  }
  lattice_.set(lowered_);
  return gold_.is_complete(units) ? evaluate_complete(gold_[units], gradient)
                                  : evaluate_partial(units, gradient);
}

double PrunedLikelihood::evaluate_complete(std::span<const Label> path, Gradient& gradient) {
  gold_slots_.clear();
  for (std::size_t t = 0; t < path.size(); ++t) {
    lattice_.emissions()[t][path[t]] -= margin_;
    gold_slots_.push_back(lattice_.add_candidate(t, path[t]));
  }
  if (!lattice_.add_candidates(pruning_)) return -forbidden;
  const double loss = lattice_.slots(nullptr, has_transitions_).loss(gold_slots_, slopes_);
  pass_back(1, gradient);
  return is_possible(loss) ? loss : -forbidden;
}

// loss = log Z - log Z', where Z' sums over just the paths that agree with what is known.
double PrunedLikelihood::evaluate_partial(Indices units, Gradient& gradient) {
  gold_.allowed(units, allowed_);
  for (std::size_t t = 0; t < allowed_.rows(); ++t) {
    const std::span<float> scores = lattice_.emissions()[t];
    std::ranges::transform(scores, allowed_[t], scores.begin(), [&](float score, float allowed) {
      return is_possible(allowed) ? score - margin_ : score;
    });
  }
  if (!lattice_.add_candidates(pruning_, &allowed_)) return 0;  // the known labels contradict
  lattice_.add_candidates({2 * pruning_.max_candidates, pruning_.max_gap});
  const double agreeing = lattice_.slots(&allowed_, has_transitions_).log_partition(slopes_);
  if (!is_possible(agreeing)) return 0;
  pass_back(-1, gradient);
  const double all = lattice_.slots(nullptr, has_transitions_).log_partition(slopes_);
  pass_back(1, gradient);
  return is_possible(all) ? all - agreeing : -forbidden;
}

void PrunedLikelihood::pass_back(float factor, Gradient& gradient) {
  lattice_.add_gradient(
      slopes_, factor, gradient.emissions, gradient.pairs,
      [&](std::size_t row) { return gradient.transition(static_cast<std::uint32_t>(row)); },
      has_transitions_);
}

bool PrunedDecoder::decode(Indices units, const Matrix* adjustments, std::vector<Label>& path) {
  lattice_.set(score(units));
  if (adjustments != nullptr) lattice_.emissions().add(*adjustments);
  if (!search(pruning_) || !chain_->viterbi(path)) return false;
  slots_to_labels(path);
  return true;
}

bool PrunedDecoder::search(Pruning pruning) {
  has_marginals_ = false;
  if (!lattice_.add_candidates(pruning)) return false;
  chain_ = &lattice_.slots().lattice();
  return true;
}

void PrunedDecoder::slots_to_labels(std::span<Label> path) const {
  for (std::size_t t = 0; t < path.size(); ++t) {
    if (path[t] >= lattice_.candidates(t).size()) throw Error(no_finite_score);
    path[t] = lattice_.candidates(t)[path[t]];
  }
}

void PrunedDecoder::best_paths(std::size_t count, std::vector<RankedPath>& paths) {
  constexpr std::size_t max_widened = 128;
  chain_->best_paths(count, paths);
  if (paths.size() < count && search({std::min(count, max_widened), -forbidden})) {
    chain_->best_paths(count, paths);
  }
  for (RankedPath& path : paths) slots_to_labels(path.labels);
}

const Matrix& PrunedDecoder::marginals() {
  if (std::exchange(has_marginals_, true)) return marginals_;
  const Matrix& by_slot = chain_->marginals();
  marginals_.reset(by_slot.rows(), marginals_.columns());
  for (std::size_t t = 0; t < by_slot.rows(); ++t) {
    const std::span<const Label> labels = lattice_.candidates(t);
    for (std::size_t slot = 0; slot < labels.size(); ++slot)
      marginals_[t][labels[slot]] = by_slot[t][slot];
  }
  return marginals_;
}

double PrunedDecoder::probability(std::size_t first, std::span<const Label> labels) {
  slots_.clear();
  for (const Label label : labels) {
    const std::span<const Label> own = lattice_.candidates(first + slots_.size());
    const auto found = std::ranges::find(own, label);
    if (found == own.end()) return 0;
    slots_.push_back(static_cast<Label>(found - own.begin()));
  }
  return chain_->probability(first, slots_);
}

}  // namespace tagline::learn
