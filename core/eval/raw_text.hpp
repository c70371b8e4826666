#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/data/dataset.hpp"
#include "core/host/words.hpp"

namespace tagline::core {

// The text that a dataset's tokens came from, as nearly as its files tell. Ranges are bytes.
struct RawText {
  std::string text;
  std::vector<Range> paragraphs;  // in order, with a gap after each
  std::vector<Range> tokens;      // one for each of the dataset's
  // False if a file gave only text, so that its tokens are the tokenizer's rather than gold.
  bool has_gold_tokens = true;
  std::vector<Range> multiword_tokens;  // each as its run of `tokens`
  // By column, the spans that such a file gave as offsets, before they were widened to tokens.
  std::map<std::string, std::vector<Range>> offset_spans;
};

// Sentences are run together as they would be for a tokenizer that ends a sequence at `end`.
RawText rebuild_text(const Dataset& dataset, SequenceEnd end, const Warn& warn);

}  // namespace tagline::core
