// The best paths of a SecondOrderLattice.
#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <numeric>
#include <tagline/learn/lattice/second_order.hpp>
#include <tagline/learn/math/top_k.hpp>
#include <tuple>
#include <utility>

namespace tagline::learn {
namespace {

// A beam keeps no more at one position, however little the model knows.
constexpr std::size_t max_states = 128;

}  // namespace

SecondOrderLattice::SecondOrderLattice(Matrix legal)
    : legal_(std::move(legal)),
      has_rules_(!std::ranges::all_of(legal_.cells(), is_possible)),
      all_labels_(legal_.columns()),
      step_scores_(legal_.columns()),
      bests_(legal_.columns()),
      others_(legal_.columns()) {
  std::iota(all_labels_.begin(), all_labels_.end(), 0);
}

bool SecondOrderLattice::may_follow(Label previous, Label next) const {
  return is_possible(next == edge() ? legal_[end_row(edge())][previous] : legal_[previous][next]);
}

Indices SecondOrderLattice::with_label(Indices states, Label label) const {
  const State* all = states_.data();
  const auto found =
      std::ranges::equal_range(all + states.first(), all + states.past(), label, {}, &State::label);
  return {static_cast<std::uint32_t>(found.begin() - all),
          static_cast<std::uint32_t>(found.end() - all)};
}

void SecondOrderLattice::score_steps(std::size_t t, const State& from) {
  scores_->score(t, from.previous, from.label, next_, std::span(step_scores_).first(next_.size()));
  if (adjustments_ == nullptr || t == length_) return;
  for (std::size_t i = 0; i < next_.size(); ++i) step_scores_[i] += (*adjustments_)[t][next_[i]];
}

double SecondOrderLattice::step_score(std::size_t t, std::uint32_t from, Label next) {
  next_.assign(1, next);
  score_steps(t, states_[from]);
  return step_scores_[0];
}

// The search enters only states from which the rules and constraints leave a way to the end. So
// whatever it prunes, it is never stranded.
void SecondOrderLattice::find_viable_labels() {
  viable_.clear();
  if (!has_rules_ && adjustments_ == nullptr) return;
  viable_.resize(length_ * edge());
  next_.assign(1, edge());
  for (std::size_t t = length_; t-- > 0;) {
    for (const Label x : all_labels_) {
      viable_[t * edge() + x] =
          (adjustments_ == nullptr || is_possible((*adjustments_)[t][x])) &&
          std::ranges::any_of(next_, [&](Label y) { return may_follow(x, y); });
    }
    next_.clear();
    std::ranges::copy_if(all_labels_, std::back_inserter(next_),
                         [&](Label x) { return is_viable(t, x); });
  }
}

bool SecondOrderLattice::is_viable(std::size_t t, Label label) const {
  return t == length_ || viable_[t * edge() + label] != 0;
}

// best[t][b, c] = max over a of (best[t-1][a, b] + score(t, a, b, c))
bool SecondOrderLattice::advance(std::size_t t, std::span<const Label> candidates, double margin) {
  reached_.clear();
  double floor = forbidden / 2;
  const Indices sources = before(t);
  if (viable_.empty()) next_.assign(candidates.begin(), candidates.end());
  for (std::uint32_t from = sources.first(); from < sources.past();) {
    const Label previous = states_[from].label;
    if (!viable_.empty()) {
      next_.clear();
      std::ranges::copy_if(candidates, std::back_inserter(next_),
                           [&](Label y) { return may_follow(previous, y) && is_viable(t, y); });
    }
    const std::size_t count = next_.size();
    std::fill_n(bests_.begin(), count, forbidden);
    for (; from < sources.past() && states_[from].label == previous; ++from) {
      if (count > 0) score_steps(t, states_[from]);
      const double so_far = states_[from].best;
      for (std::size_t i = 0; i < count; ++i) {
        const double score = so_far + step_scores_[i];
        const bool is_better = score >= floor && score > bests_[i];  // false for a NaN
        if (!is_better) continue;
        bests_[i] = score;
        others_[i] = from;
        floor = std::max(floor, score - margin);
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (bests_[i] >= floor) reached_.push_back({next_[i], previous, others_[i], bests_[i]});
    }
  }
  if (reached_.empty()) return false;
  keep_reached(floor, std::isfinite(margin));
  return true;
}

void SecondOrderLattice::keep_reached(double floor, bool is_capped) {
  std::erase_if(reached_, [&](const State& state) { return state.best < floor; });
  if (is_capped && reached_.size() > max_states) {
    std::ranges::nth_element(reached_, reached_.begin() + max_states, {}, [](const State& s) {
      return std::tuple{-s.best, s.label, s.previous};
    });
    reached_.resize(max_states);
  }
  std::ranges::sort(reached_, {}, [](const State& s) { return std::pair{s.label, s.previous}; });
  if (states_.size() + reached_.size() > states_.capacity()) {
    require_memory(2.0 * static_cast<double>(states_.size() * sizeof(State)),
                   "searching so long a sentence", "set a narrower 'beam'");
  }
  states_.insert(states_.end(), reached_.begin(), reached_.end());
  starts_.push_back(static_cast<std::uint32_t>(states_.size()));
}

bool SecondOrderLattice::search(TripleScores& scores, std::size_t length, const Matrix* adjustments,
                                double beam, std::vector<Label>& path) {
  scores_ = &scores;
  length_ = length;
  adjustments_ = adjustments;
  summed_ = false;
  find_viable_labels();
  states_.assign(1, {edge(), edge(), 0, 0});
  starts_ = {0, 1};
  path.assign(length, 0);

  const double margin =
      beam > 0 ? std::log(std::max(beam, 1.0)) : std::numeric_limits<double>::infinity();
  for (std::size_t t = 0; t < length; ++t) {
    if (!advance(t, scores.candidates(t), margin) && !advance(t, all_labels_, margin)) return false;
  }
  const Label end = edge();
  if (!advance(length, {&end, 1}, margin)) return false;
  read_labels(best_trail(), path);
  return true;
}

void SecondOrderLattice::trace_back(std::size_t t, std::span<std::uint32_t> trail) const {
  for (; t > 0; --t) trail[t - 1] = states_[trail[t]].back;
}

std::vector<std::uint32_t> SecondOrderLattice::best_trail() const {
  std::vector<std::uint32_t> trail(length_ + 1, after(length_).first());
  for (const auto last : after(length_)) {
    if (states_[last].best > states_[trail.back()].best) trail.back() = last;
  }
  trace_back(length_, trail);
  return trail;
}

void SecondOrderLattice::read_labels(std::span<const std::uint32_t> trail,
                                     std::vector<Label>& path) const {
  path.resize(length_);
  for (std::size_t t = 0; t < length_; ++t) path[t] = states_[trail[t]].label;
}

// As in Lattice: read from the end, a path follows an earlier one, turns off to another state at
// some step, and then takes the best way to the start.
void SecondOrderLattice::best_paths(std::size_t count, std::vector<RankedPath>& paths) {
  struct Turn {
    std::size_t parent;
    std::size_t step;
    std::uint32_t state;
  };
  TopK<Turn> turns(count);
  const auto offer = [&](double score, Turn turn) {
    if (is_possible(score)) turns.offer(score, [&] { return turn; });
  };
  paths.clear();
  std::vector<std::vector<std::uint32_t>> trails(1, std::vector<std::uint32_t>(length_ + 1));
  for (const auto last : after(length_)) offer(states_[last].best, {0, length_, last});

  while (paths.size() < count && !turns.items().empty()) {
    const auto [score, turn] = turns.pop();
    std::vector<std::uint32_t> trail = trails[turn.parent];
    trail[turn.step] = turn.state;
    trace_back(turn.step, trail);
    paths.push_back({{}, std::min(0.0, score - log_partition())});
    read_labels(trail, paths.back().labels);
    for (std::size_t t = 1; t <= turn.step; ++t) {
      const State& kept = states_[trail[t]];
      for (const auto from : with_label(before(t), kept.previous)) {
        if (from == kept.back) continue;
        const double loss = kept.best - (states_[from].best + step_score(t, from, kept.label));
        offer(score - loss, {trails.size(), t - 1, from});
      }
    }
    trails.push_back(std::move(trail));
  }
}

}  // namespace tagline::learn
