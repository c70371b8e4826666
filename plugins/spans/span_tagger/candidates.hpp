// The spans that are worth a closer look, by the scores of their tokens alone.
#pragma once

#include <span>
#include <tagline/layer.hpp>
#include <vector>

#include "tree.hpp"

namespace tagline::span_tagger {

// The blocks of a token's weights. A span scores `within` at each of its tokens, `first` and `last`
// at its edges, and `alone` if it has just one.
enum Role : std::uint8_t { first, last, within, alone };

// A long span has many tokens within it, so each counts for less.
constexpr float value_of(Role role) { return role == within ? 0.6F : 1; }

struct Limits {
  std::uint32_t longest = 0;  // in tokens
  float floor = 0;            // of a candidate's score; no span scores 0
};

class Candidates {
 public:
  Candidates(Columns columns, Limits limits) : columns_(columns), limits_(limits) {}

  // `kept` are sorted outside in, and are candidates whatever they score.
  void find(const learn::Matrix& emissions, std::span<const Span> kept = {});
  // Adds to each candidate's score the row of its range, which is as one block.
  void add_scores(const learn::Matrix& of_ranges);

  std::vector<Span> spans;  // outside in
  std::vector<float> scores;
  std::vector<Range> ranges;            // each once
  std::vector<std::uint32_t> range_of;  // each span's place among those

 private:
  struct Scored {
    Span span;
    float score;
  };

  const float* of_role(std::uint32_t token, Role role) const {
    return &by_type_[(std::size_t{token} * Columns::blocks + role) * width()];
  }
  std::size_t width() const { return learn::padded(columns_.types); }
  void find_from(std::uint32_t begin, std::uint32_t past);
  float score_of(Span span) const;

  Columns columns_;
  Limits limits_;
  std::vector<float> by_type_;  // the emissions, with the shared columns added to the others
  std::vector<float> so_far_;
  std::vector<Scored> found_;  // that begin at one token
};

}  // namespace tagline::span_tagger
