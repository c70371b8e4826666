#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "core/base/suggest.hpp"
#include "core/formats/documents.hpp"

namespace tagline::core {

// Gathers documents into batches. A parser adds only whole documents between two calls of `take`.
class DocumentsBuilder {
 public:
  DocumentsBuilder(std::string source, Format format, Names columns);

  const std::string& source() const { return source_; }
  Documents& batch() { return batch_; }

  // Before any tokens.
  void add_column(const std::string& name) {
    batch_.columns.emplace_back(columns_.emplace_back(name));
  }

  // A batch is all raw or all tokenized, so a change sets aside the documents so far.
  void set_raw(bool is_raw);
  void add_raw_document(std::string_view text, std::uint64_t line);

  // The text of the document in hand.
  void add_text(std::string_view text) { batch_.text.bytes.append(text); }
  std::uint32_t text_size() const {
    return static_cast<std::uint32_t>(batch_.text.bytes.size() - batch_.text.starts.back());
  }
  void add_token(Range bytes, std::uint64_t line) {
    batch_.tokens.push_back(bytes);
    batch_.token_lines.push_back(line);
  }
  // A token of input that has no text of its own: the text is the words with spaces between.
  void add_word(std::string_view word, std::uint64_t line) {
    if (text_size() > 0) batch_.text.bytes += ' ';
    const std::uint32_t begin = text_size();
    add_text(word);
    add_token({begin, text_size()}, line);
  }
  void add_label(std::size_t column, std::string_view label) {
    LayerData& data = batch_.columns[column].data;
    data.symbols.push_back(data.dictionary.intern(label));
  }
  void add_attribute(std::size_t column, std::string_view name, float value);
  void end_attributes(std::size_t column);
  // A line above the next sentence to end.
  void add_comment(std::string_view line) { batch_.comments.bytes.append(line) += '\n'; }
  void add_fields(std::vector<Field> fields);
  // Of raw text.
  void add_verbatim(std::string_view bytes) {
    if (!bytes.empty()) set_raw(true);
    batch_.verbatim.bytes.append(bytes);
  }

  // Whether tokens have been added since the last sentence, or document, ended.
  bool has_open_sentence() const {
    return batch_.tokens.size() > batch_.sentences.sequence_starts.back();
  }
  bool has_open_document() const {
    return batch_.sentences.sequence_starts.size() - 1 > batch_.sentences.document_starts.back();
  }
  void end_sentence();
  void end_document(std::uint64_t first_line);

  bool is_empty() const {
    return set_aside_.empty() && batch_.first_lines.empty() && batch_.comments.bytes.empty() &&
           batch_.verbatim.bytes.empty();
  }
  bool is_full(std::size_t batch_tokens) const {
    const std::size_t other_bytes = batch_.comments.bytes.size() + batch_.verbatim.bytes.size();
    return load_ + other_bytes / max_bytes_per_token > batch_tokens || !set_aside_.empty();
  }
  Documents take();

 private:
  static constexpr std::size_t max_bytes_per_token = 256;

  Documents replace_batch(bool is_raw);

  std::string source_;
  Format format_;
  Names columns_;
  Documents batch_;
  std::size_t field_bytes_ = 0;
  std::size_t load_ = 0;  // the batch's tokens, or their like
  std::deque<Documents> set_aside_;
};

}  // namespace tagline::core
