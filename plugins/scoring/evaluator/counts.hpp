// The names of the counts that pass from `count`, through the runner's sums, to `summarise`.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace tagline::evaluator {

// A total that applies to a comparison is written for every sentence, even as 0. So its presence
// in any sample of sentences says which metrics exist.
enum Total : std::uint8_t {
  tokens,
  correct_tokens,  // when the predictions are labels
  unknown_tokens,  // when, besides, training's words are known
  correct_unknown_tokens,
  stray_labels,     // when spans are scored
  ill_formed_gold,  // when they are scored strictly
  ill_formed_predicted,
  sequences,
  correct_sequences,
};

inline constexpr std::array<std::string_view, 9> total_names{"tokens",
                                                             "correct_tokens",
                                                             "unknown_tokens",
                                                             "correct_unknown_tokens",
                                                             "stray_labels",
                                                             "ill_formed_gold_spans",
                                                             "ill_formed_predicted_spans",
                                                             "sequences",
                                                             "correct_sequences"};

// Any other count is a cell of the confusion matrix, named: separator, gold, separator, predicted.
// The scores of spans and of each type all follow from the cells.
inline constexpr std::string_view separator = "\x1F";

// Spans by how many others of their own side enclose them: the gold, those of them that were found,
// the predicted, and those of them that are right. The last depth stands for all below it too.
inline constexpr std::size_t depth_count = 4;
enum DepthCount : std::uint8_t { gold_at, found_at, predicted_at, right_at };
inline std::string depth_name(std::size_t depth, DepthCount count) {
  return "depth " + std::to_string(depth) + " " + std::to_string(count);
}

// In a cell, the partner of a missed or spurious span.
inline constexpr std::string_view no_span = "O";

}  // namespace tagline::evaluator
