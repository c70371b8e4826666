// Where predictions and gold disagree, in context.
#pragma once

#include <array>

#include "core/eval/evaluation.hpp"

namespace tagline::core {

enum class ErrorKind : std::uint8_t { missed, spurious, wrong_type, wrong_boundary };
inline constexpr std::array<std::string_view, 4> error_kind_names{"missed", "spurious",
                                                                  "wrong_type", "wrong_boundary"};
inline std::string_view name_of(ErrorKind kind) {
  return error_kind_names[static_cast<std::size_t>(kind)];
}

struct FilePlace {
  std::string file;
  std::uint64_t line = 0;
};
FilePlace file_place_of(const Dataset& dataset, std::uint32_t token);

struct LabelError {
  ErrorKind kind{};
  std::string layer;
  FilePlace place;
  std::string before;  // these three run on from one another
  std::string text;
  std::string after;
  std::string gold;  // a label or a type; "O" for no span
  std::string predicted;
  std::string gold_text;  // all of `text`, a part of it, or empty for no span
  std::string predicted_text;
  std::optional<float> score;  // the model's probability of what it predicted
  Range gold_tokens{};         // where one side has no span, these are the same
  Range predicted_tokens{};
};

// By kind, and the most confident first. A wrong label on a token is a wrong type. Tokens whose
// gold is unknown have no errors.
std::vector<LabelError> find_errors(const Score& score);

// Not if a later layer restates it, nor if it only sums up others.
inline bool has_errors_to_list(const Score& score) {
  return score.dataset && !score.target.is_intermediate;
}

// Whether the score's layers stand for spans, rather than for a label on each token.
bool compares_spans(const Score& score);

}  // namespace tagline::core
