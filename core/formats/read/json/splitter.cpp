#include "core/formats/read/json/splitter.hpp"

#include <new>
#include <utility>

#include "core/base/failure.hpp"
#include "core/io/limits.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

// An array of records, or a record that is set out over several lines.
bool opens_free_layout(std::string_view line) {
  const std::string_view rest = trimmed(line.substr(1));
  if (line.front() == '[') return !rest.starts_with('"') || rest.ends_with(',');
  const bool goes_on = rest.empty() || std::string_view("[{,").find(rest.back()) != rest.npos;
  return line.front() == '{' && goes_on;
}

}  // namespace

void RecordSplitter::take(const Line& line) try {
  if (layout_ == Layout::unknown) {
    const std::string_view text = trimmed(line.text);
    if (text.empty()) return;
    const bool is_free = line.goes_on ? text.front() == '[' : opens_free_layout(text);
    layout_ = is_free ? Layout::free : Layout::lines;
  }
  line_ = line.number;
  if (layout_ == Layout::lines) {
    take_line(line);
    return;
  }
  for (std::string_view text = line.text; !text.empty();) {
    text.remove_prefix(is_in_record_ ? extend_record(text) : skip_to_record(text));
  }
  if (line.goes_on || !is_in_record_) return;
  if (is_in_string_) {
    throw Failure(R"({}:{}: record {}: a string is still open at the end of the line; close it, )"
                  R"(or write the line end as \n)",
                  source_, line_, count_ + 1);
  }
  append("\n");
} catch (const std::bad_alloc&) {
  throw Failure("{}:{}: out of memory while reading record {}; split it, or allow more memory",
                source_, line_, count_ + 1);
}

void RecordSplitter::take_line(const Line& line) {
  std::string_view text = line.text;
  if (line.goes_on || !record_.empty()) {
    first_line_ = line_;
    append(text);
    if (line.goes_on) return;
    text = record_;
  }
  text = trimmed(text);
  if (!text.empty()) {
    visit_({text, line_});
    ++count_;
  }
  record_.clear();
}

std::size_t RecordSplitter::skip_to_record(std::string_view text) {
  const char byte = text.front();
  if (is_space(byte) || byte == ',') return 1;
  if (byte == (is_in_array_ ? ']' : '[')) {
    is_in_array_ = array_is_empty_ = !is_in_array_;
    first_line_ = line_;
    return 1;
  }
  if (byte == ']' || byte == '}') {
    throw Failure("{}:{}: after record {}, '{}' closes nothing; check the brackets", source_, line_,
                  count_, byte);
  }
  is_in_record_ = true;
  if (std::exchange(array_is_empty_, false) && byte == '"') {
    // The bracket began no array of records, but the pair ["text", {...}].
    is_in_array_ = false;
    record_ = "[";
    depth_ = 1;
  } else {
    first_line_ = line_;
  }
  return 0;
}

std::size_t RecordSplitter::extend_record(std::string_view text) {
  std::size_t size = 0;
  bool has_ended = false;
  for (; size < text.size() && !has_ended; ++size) {
    const char byte = text[size];
    if (is_in_string_) {
      is_in_string_ = is_escaped_ || byte != '"';
      is_escaped_ = !is_escaped_ && byte == '\\';
    } else if (byte == '"') {
      is_in_string_ = true;
    } else if (byte == '{' || byte == '[') {
      ++depth_;
    } else if (depth_ == 0 && (byte == ',' || byte == ']' || byte == '}')) {
      has_ended = true;  // a value with no brackets, such as null
      break;
    } else if (byte == '}' || byte == ']') {
      has_ended = --depth_ == 0;
    }
  }
  std::string_view piece = text.substr(0, size);
  while (record_.ends_with('\n') && !piece.empty() && is_blank(piece.front())) {
    piece.remove_prefix(1);
  }
  append(piece);
  if (has_ended) end_record();
  return size;
}

void RecordSplitter::append(std::string_view text) {
  record_.append(text);
  if (record_.size() <= limits::line_bytes) return;
  throw Failure(
      "{}:{}: record {} is longer than the limit of {} MiB; check its brackets, or split it",
      source_, first_line_, count_ + 1, limits::line_bytes / limits::mebibyte);
}

void RecordSplitter::end_record() {
  is_in_record_ = false;
  visit_({trimmed(record_), first_line_, count_ + 1});
  ++count_;
  record_.clear();
}

void RecordSplitter::finish() {
  if (layout_ == Layout::lines) {
    take_line({});
  } else if (is_in_record_) {
    throw Failure(
        "{}:{}: record {} is still open at the end of the file; close its brackets, or export the "
        "file again if it was cut short",
        source_, first_line_, count_ + 1);
  } else if (is_in_array_) {
    throw Failure(
        "{}:{}: the array has no ']' after record {}; add it, or export the file again if it was "
        "cut short",
        source_, line_, count_);
  }
}

}  // namespace tagline::core
