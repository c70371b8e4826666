#include "transitions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace tagline::hmm {
namespace {

// Calls visit(before, last, next) for each step. Two edges come before every sequence.
template <class Visit>
void for_each_step(std::span<const State> chain, State edge, const Visit& visit) {
  State before = edge;
  State last = edge;
  for (const State next : chain) {
    visit(before, last, next);
    before = next == edge ? edge : last;
    last = next;
  }
}

}  // namespace

// Deleted interpolation (Brants 2000): each step votes for the length of context that would predict
// it best, had it been left out of the counts. A tie goes to the shorter. Every length starts with
// one vote, so that no weight is 0.
void Transitions::learn(std::span<const State> chain, States states, std::uint32_t order,
                        BlobWriter& blob) {
  Tally tally;
  std::vector<double> totals;  // of its rows
  for_each_step(chain, states.edge(), [&](State before, State last, State next) {
    for (const auto length : Indices(0, order + 1)) {
      const std::uint32_t row = tally.row_of(context_key(length, before, last));
      if (row == totals.size()) totals.push_back(0);
      ++tally.at(row, next);
      ++totals[row];
    }
  });

  std::array<double, 3> votes{};
  std::fill_n(votes.begin(), order + 1, 1);
  for_each_step(chain, states.edge(), [&](State before, State last, State next) {
    std::array<double, 3> held_out{};
    for (const auto length : Indices(0, order + 1)) {
      const std::uint32_t row = tally.row_of(context_key(length, before, last));
      held_out[length] = (tally.at(row, next) - 1) / std::max(totals[row] - 1, 1.0);
    }
    ++votes[static_cast<std::size_t>(std::ranges::max_element(held_out) - held_out.begin())];
  });

  blob.value(order);
  const double all_votes = std::reduce(votes.begin(), votes.end());
  for (const double count : votes) blob.value(static_cast<float>(count / all_votes));
  tally.save(states.size(), 0, blob);
}

Transitions::Transitions(BlobReader& blob, States states)
    : states_(states),
      order_(blob.value<std::uint32_t>()),
      weights_(blob.value<std::array<float, 3>>()),
      counts_(blob, states.size()) {
  BlobReader::require(order_ == 1 || order_ == 2);
  for (const float weight : weights_) BlobReader::require(weight >= 0 && weight <= 1);
}

std::span<const float> Transitions::after(State before, State last, learn::Matrix& work) const {
  work.reset(3, states_.size());
  const std::span<float> counts = work[0];
  const std::span<float> frequencies = work[1];
  const std::span<float> mixture = work[2];
  for (const auto length : Indices(0, order_ + 1)) {
    const float added = length == 0 ? 1 : 0;
    const float total = counts_.read(context_key(length, before, last), counts) +
                        added * static_cast<float>(states_.size());
    if (total > 0) {
      std::ranges::transform(counts, frequencies.begin(),
                             [&](float count) { return (count + added) / total; });
    }
    learn::add(mixture, frequencies, weights_[length]);
  }
  for (float& each : mixture) each = std::log(bounded(each));
  return mixture;
}

std::span<const float> Transitions::counts_after(State last, learn::Matrix& work) const {
  work.reset(1, states_.size());
  counts_.read(context_key(1, states_.edge(), last), work[0]);
  return work[0];
}

}  // namespace tagline::hmm
