// How states follow one another. With f for relative frequencies in the training data,
//   P(c | a, b) = w0 f(c) + w1 f(c | b) + w2 f(c | a, b).
// A context that training never saw is replaced by the next shorter one, and f(c) adds 1 to every
// count, so each state is possible anywhere.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <tagline/learn/lattice/label_set.hpp>

#include "counts.hpp"

namespace tagline::hmm {

// A label, with whether its word is capitalised; or the edge of the sequence.
using State = std::uint32_t;

class States {
 public:
  explicit States(std::uint32_t label_count) : label_count_(label_count) {}

  State of(learn::Label label, bool is_capitalised) const {
    return is_capitalised ? label_count_ + label : label;
  }
  State edge() const { return 2 * label_count_; }
  std::uint32_t size() const { return edge() + 1; }
  // These two are not for the edge.
  learn::Label label(State state) const { return state % label_count_; }
  bool is_capitalised(State state) const { return state >= label_count_; }

 private:
  std::uint32_t label_count_;
};

class Transitions {
 public:
  // `chain` has the states of all the sequences, with the edge after each.
  static void learn(std::span<const State> chain, States states, std::uint32_t order,
                    BlobWriter& blob);
  Transitions(BlobReader& blob, States states);

  std::uint32_t order() const { return order_; }
  // w0 to w[order].
  std::span<const float> weights() const { return std::span(weights_).first(order_ + 1); }
  // The same for two contexts just if they are alike to a model of this order.
  std::uint64_t key(State before, State last) const { return context_key(order_, before, last); }
  // The same for any two that back off to the same counts; slower.
  std::uint64_t backed_off_key(State before, State last) const {
    return counts_.has(key(before, last)) ? key(before, last) : context_key(1, before, last);
  }

  // log P(c | before, last) for each state c. The result lies in `work`.
  std::span<const float> after(State before, State last, learn::Matrix& work) const;
  // How often each state followed `last` in training. The result lies in `work`.
  std::span<const float> counts_after(State last, learn::Matrix& work) const;

 private:
  static std::uint64_t context_key(std::uint32_t length, State before, State last) {
    const std::uint64_t context = (length > 1 ? std::uint64_t{before} << 32 : 0) + last;
    return join(join(0, length), length > 0 ? context : 0);
  }

  States states_;
  std::uint32_t order_;
  std::array<float, 3> weights_;
  Counts counts_;
};

}  // namespace tagline::hmm
