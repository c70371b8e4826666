#include "core/api/batches.hpp"

#include <unicode/ustring.h>

#include <algorithm>

#include "core/formats/documents_builder.hpp"
#include "core/io/limits.hpp"

namespace tagline::runner {
namespace {

using core::Failure;

void check_size(std::size_t bytes, std::uint64_t number) {
  if (bytes <= core::limits::line_bytes) return;
  throw Failure("document {}: is longer than the limit of {} bytes; split it", number,
                core::limits::line_bytes);
}

void check_encoding(std::string_view text, std::uint64_t number) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<std::int32_t>(text.size()), &status);
  if (status == U_INVALID_CHAR_FOUND) throw Failure("document {}: is not valid UTF-8", number);
}

const Sentences& input_of(const Tokenized& document, const std::string& name,
                          std::uint64_t number) {
  const auto found = document.inputs.find(name);
  if (found == document.inputs.end()) {
    throw Failure("document {}: the model needs the input '{}' beside the words", number, name);
  }
  const auto size = [](const auto& sentence) { return sentence.size(); };
  if (!std::ranges::equal(found->second, document.words, {}, size, size)) {
    throw Failure("document {}: the input '{}' needs one label for each word", number, name);
  }
  return found->second;
}

void add_words(const Sentences& sentences, std::uint64_t number, core::DocumentsBuilder& builder) {
  for (const auto& sentence : sentences) {
    for (const auto& word : sentence) {
      if (word.empty()) throw Failure("document {}: has an empty word", number);
      builder.add_word(word, number);
      builder.add_label(0, word);
    }
    if (builder.has_open_sentence()) builder.end_sentence();
  }
  check_encoding(builder.batch().text.unended(), number);
}

void add_attributes(const Tokenized& document, std::uint64_t number, std::size_t column,
                    core::DocumentsBuilder& builder) {
  std::size_t words = 0;
  for (const auto& sentence : document.words) words += sentence.size();
  if (document.attributes.empty() && document.inputs.contains("attributes")) {
    for (const auto& sentence : input_of(document, "attributes", number)) {
      for (const auto& only : sentence) {
        builder.add_attribute(column, only, 1);
        builder.end_attributes(column);
      }
    }
    return;
  }
  if (document.attributes.size() != words) {
    throw Failure("document {}: the model needs a list of attributes for each word", number);
  }
  for (const auto& own : document.attributes) {
    for (const auto& [name, value] : own) builder.add_attribute(column, name, value);
    builder.end_attributes(column);
  }
}

}  // namespace

std::size_t bytes_in(const Tokenized& document) {
  std::size_t bytes = 0;
  for (const auto& sentence : document.words) {
    for (const auto& word : sentence) bytes += word.size() + 1;
  }
  for (const auto& own : document.attributes) bytes += own.size();
  return bytes;
}

core::Documents read_batch(std::span<const std::string> texts, std::uint64_t first,
                           const core::Names& inputs) {
  if (!inputs.empty()) {
    throw Failure("the model needs the input '{}', so give it tokenized text", inputs[0]);
  }
  for (const std::string_view text : texts) {
    check_size(text.size(), ++first);
    check_encoding(text, first);
  }
  return core::documents_from_texts({texts.begin(), texts.end()});
}

core::Documents read_batch(std::span<const Tokenized> documents, std::uint64_t first,
                           const core::Names& inputs) {
  core::Names columns{"word"};
  columns.insert(columns.end(), inputs.begin(), inputs.end());
  core::DocumentsBuilder builder("document", core::Format::slash, columns);
  for (const Tokenized& document : documents) {
    check_size(bytes_in(document), ++first);
    add_words(document.words, first, builder);
    for (std::size_t column = 1; column < columns.size(); ++column) {
      if (columns[column] == "attributes") {
        add_attributes(document, first, column, builder);
        continue;
      }
      for (const auto& sentence : input_of(document, columns[column], first)) {
        for (const auto& label : sentence) builder.add_label(column, label);
      }
    }
    builder.end_document(first);
  }
  return builder.take();
}

}  // namespace tagline::runner
