#include "core/formats/documents.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "core/formats/documents_builder.hpp"
#include "core/formats/multiword.hpp"
#include "core/formats/offset_spans.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

// Makes one sentence of each record that has tokens, and gives it the record's values.
void set_records(Documents& documents) {
  for (const Column& column : documents.record_columns) {
    documents.columns.push_back({column.name, {.kind = Kind::values}});
  }
  const auto values = std::span(documents.columns).last(documents.record_columns.size());
  ViewData records;
  for (const auto document : Indices(0, documents.document_count())) {
    if (const Indices tokens = document_tokens(documents, document); !tokens.empty()) {
      records.sequence_starts.push_back(tokens.past());
      for (std::size_t column = 0; column < values.size(); ++column) {
        const LayerData& cells = documents.record_columns[column].data;
        LayerData& data = values[column].data;
        data.symbols.push_back(data.dictionary.intern(cells.dictionary[cells.symbols[document]]));
        data.end_row();
      }
    }
    records.document_starts.push_back(records.sequence_starts.size() - 1);
  }
  documents.sentences = std::move(records);
  documents.record_columns.clear();
}

}  // namespace

std::vector<std::string_view> Documents::texts() const {
  std::vector<std::string_view> all(document_count());
  for (const auto document : Indices(0, document_count())) all[document] = text[document];
  return all;
}

Range Documents::token_bytes(std::uint32_t token) const { return tokens[token]; }

std::uint64_t Documents::line_of(std::uint32_t token) const {
  if (!token_lines.empty()) return token_lines[token];
  const auto holder = [](const std::vector<std::uint32_t>& starts, std::size_t item) {
    return static_cast<std::size_t>(std::ranges::upper_bound(starts, item) - starts.begin() - 1);
  };
  const auto document = holder(sentences.document_starts, holder(sentences.sequence_starts, token));
  if (format != Format::text && format != Format::brat) return first_lines[document];
  return first_lines[document] +
         std::ranges::count(text[document].substr(0, tokens[token].begin), '\n');
}

std::string_view Documents::word(std::uint32_t document, std::uint32_t token) const {
  return word_of(text[document], tokens, respelt_words, token);
}

void blaming_longest(const Documents& documents, const std::function<void()>& work) {
  if (documents.document_count() == 0) return work();
  try {
    return work();
  } catch (const Failure& failure) {  // which is how a plugin tells of it
    if (!std::string_view(failure.what()).ends_with(": out of memory")) throw;
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): told below
  }
  const auto texts = documents.texts();
  const auto longest = std::ranges::max_element(texts, {}, &std::string_view::size) - texts.begin();
  throw Failure(
      "{}:{}: out of memory on {}, which has {} bytes of text; split it, or allow more memory",
      documents.source, documents.first_lines[longest],
      documents.record_numbers.empty()
          ? "this document"
          : fmt::format("record {}", documents.record_numbers[longest]),
      texts[longest].size());
}

void set_tokens(Documents& documents, Tokenization tokenization) {
  documents.is_raw = false;
  documents.sentences = std::move(tokenization.sentences);
  documents.tokens = std::move(tokenization.tokens);
  documents.multiword_tokens = std::move(tokenization.multiword_tokens);
  documents.respelt_words = std::move(tokenization.respelt_words);

  LayerData words;
  words.symbols.reserve(documents.tokens.size());
  for (const auto document : Indices(0, documents.document_count())) {
    for (const auto token : document_tokens(documents, document)) {
      words.symbols.push_back(words.dictionary.intern(documents.word(document, token)));
    }
  }
  documents.columns.push_back({"word", std::move(words)});
  if (documents.format == Format::table) set_records(documents);
  for (const OffsetColumn& column : documents.offset_columns)
    add_span_tags(documents, column.spans, documents.columns.emplace_back(column.name).data);
}

Documents documents_from_texts(const std::vector<std::string_view>& texts) {
  DocumentsBuilder builder("the text", Format::lines, {});
  std::uint64_t number = 0;
  for (const std::string_view text : texts) builder.add_raw_document(text, ++number);
  Documents documents = builder.take();
  documents.is_raw = true;
  documents.columns.clear();
  return documents;
}

Documents documents_from_words(const std::vector<std::vector<std::string_view>>& sentences) {
  DocumentsBuilder builder("the sentences", Format::slash, {"word"});
  std::uint64_t number = 0;
  for (const auto& sentence : sentences) {
    ++number;
    for (const std::string_view word : sentence) {
      builder.add_word(word, number);
      builder.add_label(0, word);
    }
    builder.end_sentence();
  }
  builder.end_document(1);
  return builder.take();
}

}  // namespace tagline::core
