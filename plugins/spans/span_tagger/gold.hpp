#pragma once

#include <string>
#include <tagline/abilities.hpp>
#include <tagline/learn/features/examples.hpp>
#include <vector>

#include "candidates.hpp"

namespace tagline::span_tagger {

// The spans to learn: all that a tree can hold.
class GoldSpans {
 public:
  static constexpr std::uint32_t max_length = 64;

  // Warns of any that it leaves out.
  explicit GoldSpans(const Training& training);

  const std::vector<std::string>& types() const { return types_; }
  Columns columns() const { return {static_cast<std::uint32_t>(types_.size())}; }
  std::uint32_t longest() const { return longest_; }
  // Those of a sequence, outside in, counting from its start.
  std::span<const Span> of(Indices units) const;
  // Whether someone has labelled each of these units.
  bool is_known(Indices units) const {
    return unknown_before_[units.first()] == unknown_before_[units.past()];
  }
  // For each unit, the columns of its spans, and those that all types share.
  learn::RowLists columns_of_units() const;

 private:
  View view_;
  std::vector<std::string> types_;
  std::uint32_t longest_ = 1;
  std::vector<Span> spans_;
  std::vector<std::uint32_t> sequence_starts_;  // for each span: its sequence's first unit
  std::vector<std::uint32_t> unknown_before_{0};
};

}  // namespace tagline::span_tagger
