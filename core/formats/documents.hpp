#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/failure.hpp"
#include "core/batch/layers.hpp"

namespace tagline::core {

// A column of the input: labels, or attributes from a feature file.
struct Column {
  std::string name;
  LayerData data;
};

// Where a tokenizer cut each of Documents::texts.
struct Cuts {
  ViewData sentences;
  std::vector<Range> tokens;  // bytes, counted from the start of the token's own text
};

// One batch of whole documents as they were read, with all that is needed to write them back.
struct Documents {
  std::string source;  // the file's name, for messages

  // Raw text has no sentences, tokens or columns until set_tokens gives it some.
  bool is_raw = false;
  ViewData sentences;
  // Always with `word`, as written. The pipeline moves them out, so writers do not look here.
  std::vector<Column> columns;

  // The text of each document: the user's own, or else made from its tokens.
  std::vector<std::string_view> texts() const;
  // Each token's bytes in its document's text.
  Range token_bytes(std::uint32_t token) const;
  // The line of the source that a token is on.
  std::uint64_t line_of(std::uint32_t token) const;
};

// Gives raw documents their tokens and `word` column. Spans that came as character offsets become
// IOB2 columns; those that cut a token or overlap are reported.
void set_tokens(Documents& documents, Cuts cuts, const Warn& warn);

// For callers with no file: a document for each text, or one document of tokenized sentences.
Documents documents_from_texts(const std::vector<std::string_view>& texts);
Documents documents_from_words(const std::vector<std::vector<std::string_view>>& sentences);

}  // namespace tagline::core
