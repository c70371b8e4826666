#include <algorithm>
#include <cmath>
#include <map>
#include <tagline/learn/lattice/pruned_lattice.hpp>

#include "math/kernels.hpp"

namespace tagline::learn {
namespace {

float best_of(const float* row, std::span<const Label> labels) {
  float best = forbidden;
  for (const Label label : labels) best = std::max(best, row[label]);
  return best;
}

}  // namespace

PrunedLattice::PrunedLattice(const LabelSet& labels, const LabelParts& parts)
    : labels_(labels),
      parts_(parts),
      edges_(2, labels.size()),
      emissions_(0, labels.size()),
      ahead_(0, labels.size()),
      row_(1, parts.size()) {
  if (!labels.has_spans()) return;
  std::map<std::vector<Label>, std::vector<Label>> members;
  std::vector<Label> predecessors;
  for (Label y = 0; y < labels.size(); ++y) {
    predecessors.clear();
    for (Label x = 0; x < labels.size(); ++x) {
      if (labels.may_follow(x, y)) predecessors.push_back(x);
    }
    members[predecessors].push_back(y);
    edges_[0][y] = labels.may_follow(no_label, y) ? 0 : forbidden;
    edges_[1][y] = labels.may_follow(y, no_label) ? 0 : forbidden;
  }
  for (const auto& [before, own] : members) groups_.push_back({own, before});
}

void PrunedLattice::set(const Scores& scores) {
  scores_ = &scores;
  parts_.add_up(scores.emissions, emissions_, sums_);
  if (candidates_.size() < length()) candidates_.resize(length());
  for (std::size_t t = 0; t < length(); ++t) candidates_[t].clear();
  add(emissions_[0], edges_[0]);
  add(emissions_[length() - 1], edges_[1]);
}

Label PrunedLattice::add_candidate(std::size_t t, Label label) {
  std::vector<Label>& own = candidates_[t];
  const auto slot = static_cast<Label>(std::ranges::find(own, label) - own.begin());
  if (slot == own.size()) own.push_back(label);
  return slot;
}

bool PrunedLattice::add_candidates(Pruning pruning, const Matrix* adjustments) {
  const bool is_plain = adjustments == nullptr && groups_.empty();
  if (!is_plain) ranks_ = emissions_;
  if (adjustments != nullptr) ranks_.add(*adjustments);
  if (!groups_.empty() && !rank_by_legal_paths()) return false;
  for (std::size_t t = 0; t < length(); ++t) {
    add_best(t, is_plain ? emissions_[t] : ranks_[t], pruning);
    if (near_.empty()) return false;
  }
  return true;
}

// Viterbi in both directions, with no scores for the transitions. The groups' predecessors are
// about as many as the labels, so it is linear. Rows are levelled, so that length costs no
// precision.
//   ahead[t][y] = emission[t][y] + max over z that may follow y of ahead[t+1][z]
//   rank[t][y]  = ahead[t][y] + the best legal way to y
bool PrunedLattice::rank_by_legal_paths() {
  const Kernels& simd = kernels();
  const std::size_t labels = labels_.size();
  ahead_.resize(length());
  for (std::size_t t = length(); t-- > 0;) {
    float* ahead = ahead_.data(t);
    std::fill_n(ahead, labels, t + 1 < length() ? forbidden : 0);
    if (t + 1 == length()) {
      add(ahead_[t], ranks_[t]);
      continue;
    }
    const float* next = ahead_.data(t + 1);
    const float level = simd.maximum(next, labels);
    if (!is_possible(level)) return false;
    for (const Group& group : groups_) {
      const float best = best_of(next, group.members) - level;
      for (const Label x : group.predecessors) ahead[x] = std::max(ahead[x], best);
    }
    add(ahead_[t], ranks_[t]);
  }

  // Among equals the pruning might keep no whole path, so one is traced.
  Label last = no_label;
  for (std::size_t t = 0; t < length(); ++t) {
    const Label previous = std::exchange(last, no_label);
    const float* ahead = ahead_.data(t);
    float best = forbidden / 2;
    for (Label y = 0; y < labels; ++y) {
      if (ahead[y] > best && labels_.may_follow(previous, y)) best = ahead[last = y];
    }
    if (last == no_label) return false;
    add_candidate(t, last);
  }

  // Here ranks_[t] first becomes the best way up to and including t, and ahead_[t] the rank.
  for (std::size_t t = 1; t < length(); ++t) {
    const float* before = ranks_.data(t - 1);
    const float level = simd.maximum(before, labels);
    for (const Group& group : groups_) {
      const float best = best_of(before, group.predecessors) - level;
      for (const Label y : group.members) {
        ranks_[t][y] += best;
        ahead_[t][y] += best;
      }
    }
  }
  std::swap(ranks_, ahead_);
  return true;
}

void PrunedLattice::add_best(std::size_t t, std::span<const float> ranks, Pruning pruning) {
  const Kernels& simd = kernels();
  const float floor =
      std::max(simd.maximum(ranks.data(), ranks.size()) - pruning.max_gap, forbidden / 2);
  near_.resize(ranks.size());
  near_.resize(simd.find_at_least(near_.data(), ranks.data(), floor, ranks.size()));
  const bool are_too_many = candidates_[t].size() + near_.size() > pruning.max_candidates;
  if (are_too_many) {
    const auto cut =
        near_.begin() + static_cast<std::ptrdiff_t>(std::min(pruning.max_candidates, near_.size()));
    std::ranges::partial_sort(near_, cut, {}, [&](Label y) { return std::pair(-ranks[y], y); });
  }
  for (const Label label : near_) {
    add_candidate(t, label);
    if (candidates_[t].size() >= pruning.max_candidates) break;
  }
}

void PrunedLattice::add_transitions(std::size_t t, std::span<const std::uint32_t> rows) {
  const Kernels& simd = kernels();
  const std::size_t width = row_.stride();
  std::ranges::fill(row_.cells(), 0);
  simd.gather(row_.data(), scores_->transitions->data(), rows.data(), nullptr, rows.size(), width);
  if (scores_->pairs.empty() || t == length()) return;
  simd.gather(row_.data(), scores_->pairs.data(t * pair_rows(parts_.size())), rows.data(), nullptr,
              rows.size(), width);
}

float PrunedLattice::sum_of_row(Label label) const {
  float sum = 0;
  for (const auto part : parts_.of(label)) sum += row_.data()[part];
  return sum;
}

SlotLattice& PrunedLattice::slots(const Matrix* allowed, bool has_transitions) {
  slots_.candidates.assign(candidates_.begin(),
                           candidates_.begin() + static_cast<std::ptrdiff_t>(length()));
  Scores& scores = slots_.reset_scores();
  std::ranges::fill(row_.cells(), 0);
  for (std::size_t t = 0; t < length(); ++t) {
    const std::vector<Label>& own = candidates_[t];
    for (std::size_t slot = 0; slot < own.size(); ++slot) {
      scores.emissions[t][slot] =
          emissions_[t][own[slot]] + (allowed != nullptr ? (*allowed)[t][own[slot]] : 0);
    }
    for (std::size_t from = 0; from < slots_.slots_before(t); ++from) {
      const Label x = candidates_[t - 1][from];
      if (has_transitions) add_transitions(t, parts_.of(x));
      std::ranges::transform(own, scores.pairs.data(slots_.pair_row(t, from)), [&](Label y) {
        return groups_.empty() || labels_.may_follow(x, y) ? sum_of_row(y) : forbidden;
      });
    }
  }
  const auto add_edge = [&](std::size_t t, std::size_t position, std::size_t row) {
    const auto edge = static_cast<std::uint32_t>(row);
    add_transitions(t, {&edge, 1});
    for (std::size_t slot = 0; slot < candidates_[position].size(); ++slot)
      scores.emissions[position][slot] += sum_of_row(candidates_[position][slot]);
  };
  if (!has_transitions) return slots_;
  add_edge(0, 0, start_row(parts_.size()));
  add_edge(length(), length() - 1, end_row(parts_.size()));
  return slots_;
}

bool PrunedLattice::share_out(std::size_t t, std::span<const float> slopes) {
  constexpr float negligible = 1e-4F;
  const std::vector<Label>& own = candidates_[t];
  const auto is_small = [](float slope) { return std::abs(slope) < negligible; };
  if (std::ranges::all_of(slopes.first(own.size()), is_small)) return false;
  std::ranges::fill(row_.cells(), 0);
  for (std::size_t slot = 0; slot < own.size(); ++slot) {
    for (const auto part : parts_.of(own[slot])) row_.data()[part] += slopes[slot];
  }
  return true;
}

}  // namespace tagline::learn
