#include "core/formats/documents_builder.hpp"

#include <algorithm>
#include <utility>

#include "core/io/limits.hpp"

namespace tagline::core {

DocumentsBuilder::DocumentsBuilder(std::string source, Format format, Names columns)
    : source_(std::move(source)), format_(format), columns_(std::move(columns)) {
  replace_batch(false);
}

Documents DocumentsBuilder::replace_batch(bool is_raw) {
  Documents fresh;
  fresh.source = source_;
  fresh.format = format_;
  fresh.is_raw = is_raw;
  fresh.documents_before = batch_.documents_before + batch_.document_count();
  for (const std::string& name : columns_) {
    if (!is_raw) {
      fresh.columns.push_back({name, {}});
    } else if (name != "word") {
      fresh.offset_columns.push_back({name, {}});
    }
  }
  field_bytes_ = load_ = 0;
  return std::exchange(batch_, std::move(fresh));
}

void DocumentsBuilder::set_raw(bool is_raw) {
  if (batch_.is_raw == is_raw) return;
  Documents so_far = replace_batch(is_raw);
  if (so_far.document_count() > 0) set_aside_.push_back(std::move(so_far));
}

void DocumentsBuilder::add_raw_document(std::string_view text, std::uint64_t line) {
  set_raw(true);
  add_text(text);
  end_document(line);
}

void DocumentsBuilder::add_fields(std::vector<Field> fields) {
  for (const Field& field : fields) field_bytes_ += field.json.size();
  batch_.fields.push_back(std::move(fields));
}

void DocumentsBuilder::add_attribute(std::size_t column, std::string_view name, float value) {
  LayerData& data = batch_.columns[column].data;
  if (value != 1 || !data.values.empty()) {
    data.values.resize(data.symbols.size(), 1);
    data.values.push_back(value);
  }
  data.symbols.push_back(data.dictionary.intern(name));
}

void DocumentsBuilder::end_attributes(std::size_t column) {
  LayerData& data = batch_.columns[column].data;
  data.kind = Kind::attributes;
  data.end_row();
}

void DocumentsBuilder::end_sentence() {
  auto& starts = batch_.sentences.sequence_starts;
  if (batch_.tokens.size() - starts.back() > limits::sentence_tokens) {
    throw Failure("{}:{}: the sentence is longer than the limit of {} tokens; split it", source_,
                  batch_.token_lines[starts.back()], limits::sentence_tokens);
  }
  starts.push_back(static_cast<std::uint32_t>(batch_.tokens.size()));
  batch_.comments.end_string();
}

void DocumentsBuilder::end_document(std::uint64_t first_line) {
  batch_.text.end_string();
  batch_.first_lines.push_back(first_line);
  // Whatever can grow without tokens counts too, so that no input makes a batch endless.
  constexpr std::size_t raw_bytes_per_token = 5;
  const std::size_t text = batch_.text.bytes.size();
  load_ = std::max({batch_.is_raw ? text / raw_bytes_per_token : batch_.tokens.size(),
                    (text + batch_.conllu.size() + field_bytes_) / max_bytes_per_token,
                    batch_.first_lines.size()});
  if (batch_.is_raw) return;
  batch_.sentences.document_starts.push_back(
      static_cast<std::uint32_t>(batch_.sentences.sequence_starts.size() - 1));
}

Documents DocumentsBuilder::take() {
  if (set_aside_.empty()) return replace_batch(batch_.is_raw);
  Documents first = std::move(set_aside_.front());
  set_aside_.pop_front();
  return first;
}

}  // namespace tagline::core
