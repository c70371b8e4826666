#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/data/dataset.hpp"
#include "core/host/words.hpp"

namespace tagline::core {

struct TextSpan {
  Range bytes;  // within one paragraph
  std::string type;
};
using TextSpans = std::vector<TextSpan>;

// The text that a dataset's tokens came from, as nearly as its files tell. Ranges are bytes.
struct RawText {
  std::string text;
  std::vector<Range> paragraphs;  // in order, with a gap after each
  std::vector<Range> tokens;      // one for each of the dataset's
  // False if a file gave only text, so that its tokens are the tokenizer's rather than gold.
  bool has_gold_tokens = true;
  std::vector<Range> multiword_tokens;  // each as its run of `tokens`
  // Whether every file gave its spans as offsets. If so, these are they, by column.
  bool has_offsets = true;
  std::map<std::string, TextSpans> offset_spans;
};

// Sentences are run together as they would be for a tokenizer that ends a sequence at `end`.
RawText rebuild_text(const Dataset& dataset, SequenceEnd end, const Warn& warn);

// Adds `spaces_before` and `whole_tokens` to the layers of the dataset that `raw` is of.
void add_text_layers(const RawText& raw, LayerSet& layers);

}  // namespace tagline::core
