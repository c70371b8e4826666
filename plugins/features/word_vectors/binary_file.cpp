#include "binary_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <tagline/text/unicode.hpp>

#include "fields.hpp"

namespace tagline::word_vectors {
namespace {

constexpr std::string_view fasttext_signature = "\xBA\x16\x4F\x2F";
constexpr std::size_t max_word_bytes = 10'000;

bool is_text(std::string_view word) {
  for (const text::CodePoint& c : text::CodePoints(word)) {
    if (c.value == U'\uFFFD' && c.bytes != "\uFFFD") return false;
  }
  return !word.empty();
}

std::string_view take_line(std::string_view& rest) {
  const std::string_view line = rest.substr(0, rest.find('\n'));
  rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  return text::trim(line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0)));
}

}  // namespace

bool is_binary(std::string_view start, std::string_view name) {
  if (start.starts_with(fasttext_signature)) return true;
  if (!parse_header(take_line(start))) return false;
  const bool has_controls = std::ranges::any_of(start, [](char c) { return c >= 0 && c < '\t'; });
  std::string_view line = take_line(start);
  const bool ends_in_number = parse<double>(take_last_field(line)) && !line.empty();
  return !ends_in_number && (has_controls || name.ends_with(".bin") || name.ends_with(".bin.gz"));
}

void BinaryParser::read(std::string_view bytes, const TakeVector& take) {
  std::string_view rest = unread_.empty() ? bytes : unread_.append(bytes);
  if (!vector_.empty() || read_header(rest)) {
    while (read_entry(rest, take)) {
    }
  }
  unread_ = std::string(rest);
}

bool BinaryParser::read_header(std::string_view& rest) {
  if (rest.starts_with(fasttext_signature)) {
    throw Error(
        fmt::format("{}: is a fastText model; give the .vec file that goes with it", name_));
  }
  if (rest.size() < max_word_bytes && rest.find('\n') == std::string_view::npos) return false;
  const auto header = parse_header(take_line(rest));
  if (!header || header->dimensions < 2 || header->dimensions > max_file_dimensions) {
    throw Error(
        fmt::format("{}: expected a first line with a count of words, and 2 to {} dimensions",
                    name_, max_file_dimensions));
  }
  promised_count_ = header->count;
  vector_.resize(header->dimensions);
  return true;
}

bool BinaryParser::read_entry(std::string_view& rest, const TakeVector& take) {
  while (rest.starts_with('\n')) rest.remove_prefix(1);
  if (rest.empty()) return false;
  if (count_ == promised_count_) throw fault("the first line says that there are no more");
  const std::size_t length = std::min(rest.find(' '), rest.size());
  if (length > max_word_bytes) throw fault("its word has no end");
  const std::size_t size = length + 1 + vector_.size() * sizeof(float);
  if (rest.size() < size) return false;
  std::memcpy(vector_.data(), &rest[length + 1], vector_.size() * sizeof(float));
  if (!std::ranges::all_of(vector_, [](float number) { return std::isfinite(number); })) {
    throw fault("its numbers are not finite");
  }
  const std::string_view word = rest.substr(0, length);
  rest.remove_prefix(size);
  ++count_;
  if (is_text(word)) {
    take(word, vector_);
  } else if (++left_out_ > 10 + count_ / 100) {
    throw fault("too many words are not UTF-8");
  }
  return true;
}

void BinaryParser::finish() const {
  if (!unread_.empty() || count_ < promised_count_) throw fault("the file ends too soon");
}

void BinaryParser::warn_of_left_out(const Host& host) const {
  if (left_out_ == 0) return;
  host.warn(fmt::format("{}: left out {} {} not valid UTF-8", name_, left_out_,
                        left_out_ == 1 ? "word that is" : "words that are"));
}

Error BinaryParser::fault(std::string_view what) const {
  return Error(fmt::format("{}: vector {} of {}: {}; download or save the file again", name_,
                           count_ + 1, promised_count_, what));
}

}  // namespace tagline::word_vectors
