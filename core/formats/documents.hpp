#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/failure.hpp"
#include "core/batch/layers.hpp"
#include "core/formats/format.hpp"

namespace tagline::core {

// A column of the input: labels, attributes from a feature file, or values from a table.
struct Column {
  std::string name;
  LayerData data;
};

// Where a tokenizer split each of Documents::texts.
struct Tokenization {
  ViewData sentences;
  std::vector<Range> tokens;            // bytes, counted from the start of the token's own text
  std::vector<Range> multiword_tokens;  // these two are as in Documents
  std::map<std::uint32_t, std::string> respelt_words;
};

// A span that was given as offsets into a text.
struct OffsetSpan {
  std::uint32_t document = 0;
  Range bytes{};
  std::string type;
  std::vector<Range> fragments;  // if it has several, which `bytes` run from and to
};

struct OffsetColumn {
  std::string name;
  std::vector<OffsetSpan> spans;  // by document

  std::span<const OffsetSpan> of(std::uint32_t document) const {
    return std::ranges::equal_range(spans, document, {}, &OffsetSpan::document);
  }
};

// Strings stored end to end. What is appended to `bytes` joins the next string to be ended.
struct StringList {
  std::string bytes;
  std::vector<std::size_t> starts{0};

  void end_string() { starts.push_back(bytes.size()); }
  std::string_view operator[](std::size_t index) const {
    return {bytes.data() + starts[index], starts[index + 1] - starts[index]};
  }
  std::string_view unended() const { return std::string_view(bytes).substr(starts.back()); }
};

// A member of a JSONL record that passes through. One named "text" only holds the text's place.
struct Field {
  std::string name;
  std::string json;  // "name": value, as written
};

// The input as it was written, for output that changes only a part of it.
struct Verbatim {
  // Of a document in `bytes`. The last three are for a row of a table.
  struct Place {
    std::size_t text = 0;
    std::size_t end = 0;  // of its last cell
    std::uint32_t missing_cells = 0;
    bool is_quoted = false;
  };

  std::string bytes;
  std::vector<Place> places;              // for each document
  Names header;                           // of a table
  std::optional<std::size_t> header_end;  // in the batch that has it
  char separator = ',';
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

  // The rest is for readers and writers.
  std::uint32_t document_count() const { return static_cast<std::uint32_t>(first_lines.size()); }
  std::string_view comments_above(std::uint32_t sentence) const {
    return sentence + 1 < comments.starts.size() ? comments[sentence] : std::string_view();
  }
  std::span<const Field> fields_of(std::uint32_t document) const {
    return fields.empty() ? std::span<const Field>() : fields[document];
  }
  // A token of a document, as written.
  std::string_view word(std::uint32_t document, std::uint32_t token) const;

  Format format = Format::text;
  std::map<std::uint32_t, float> sentence_weights;  // by first token; those that are not 1
  std::uint64_t documents_before = 0;               // in the source, or in the output
  StringList text;                                  // for each document
  std::vector<std::uint64_t> first_lines;           // for each document
  std::vector<std::vector<Field>> fields;           // for each document of JSONL
  std::vector<std::uint64_t> record_numbers;        // for each document of a JSON array
  Verbatim verbatim;
  std::vector<Range> tokens;
  std::vector<std::uint64_t> token_lines;  // empty where a tokenizer split the text
  std::vector<Range> multiword_tokens;     // each as its run of `tokens`, which are words
  // Words that are not their bytes of the text, such as "de" and "el" from "del".
  std::map<std::uint32_t, std::string> respelt_words;
  // For each sentence of tokenized input, the comments and document marks above it. Those below
  // the last sentence are left unended.
  StringList comments;
  std::string conllu;                        // every line of CoNLL-U input
  Names conllu_columns;                      // and its columns
  std::vector<OffsetColumn> offset_columns;  // exactly as given, where `columns` has whole tokens
  std::vector<Column>
      record_columns;  // until there are tokens: a symbol for each record of a table
};

inline Indices sentences_of_batch(const Documents& documents) {
  return {0, static_cast<std::uint32_t>(documents.sentences.sequence_starts.size() - 1)};
}

inline Indices sentences_of(const Documents& documents, std::uint32_t document) {
  const auto& starts = documents.sentences.document_starts;
  return {starts[document], starts[document + 1]};
}

inline Indices tokens_of(const Documents& documents, Indices sentences) {
  const auto& starts = documents.sentences.sequence_starts;
  return {starts[sentences.first()], starts[sentences.past()]};
}

inline Indices sentence_tokens(const Documents& documents, std::uint32_t sentence) {
  return tokens_of(documents, {sentence, sentence + 1});
}

inline Indices document_tokens(const Documents& documents, std::uint32_t document) {
  return tokens_of(documents, sentences_of(documents, document));
}

// Whether it is far larger than a batch is meant to be, as one long document can make it. Memory
// then counts for more than speed.
inline bool is_huge(const Documents& documents) {
  constexpr std::size_t huge = 2 << 20;
  return documents.text.bytes.size() > huge;
}

// Does some work on a batch. If memory runs out, it fails with the place of the longest document.
void blaming_longest(const Documents& documents, const std::function<void()>& work);

// Gives raw documents their tokens and `word` column. Spans that came as character offsets become
// columns of tags. A table's record is one sentence.
void set_tokens(Documents& documents, Tokenization tokenization);

// For callers with no file: a document for each text, or one document of tokenized sentences.
Documents documents_from_texts(const std::vector<std::string_view>& texts);
Documents documents_from_words(const std::vector<std::vector<std::string_view>>& sentences);

}  // namespace tagline::core
