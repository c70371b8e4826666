#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/eval/score.hpp"

namespace tagline::core {

// What to score on: a split of each target's own data, or a file with that data's columns.
struct TestData {
  Split split = Split::test;
  std::optional<std::string> file;
  std::optional<Format> format;
  std::optional<Names> columns;
  std::optional<std::string> encoding;
  std::optional<bool> skip_malformed;
  std::optional<OffsetUnit> offsets;
  bool has_header = false;
  bool is_raw = false;        // label the text behind the tokens, and score its tokenization too
  bool drops_leaked = false;  // the sentences that are also in the data's training split
};

// Scores every target for which there is gold; fails if there is none at all.
std::vector<Score> evaluate(const Model& model, const TestData& test, const Plugins& plugins,
                            const Context& context);

}  // namespace tagline::core
