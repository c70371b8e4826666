#include "core/io/line_source.hpp"

#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "core/base/failure.hpp"
#include "core/io/limits.hpp"

namespace tagline::core {
namespace {

// Joining files leaves each one's mark at the start of a line. A mark that stands alone before a
// blank is a token, as some corpora have it.
std::string_view without_joined_mark(std::string_view line) {
  if (!line.starts_with(byte_order_mark[0]) || !line.starts_with(byte_order_mark)) return line;
  const std::string_view rest = line.substr(byte_order_mark.size());
  return rest.empty() || rest.front() == ' ' || rest.front() == '\t' ? line : rest;
}

// How some files that are not text begin, and what to do with each.
constexpr std::size_t longest_signature = 4;
constexpr std::array<std::pair<std::string_view, std::string_view>, 8> signatures{{
    {"\x1F\x8B", "packed with gzip; pipe it through zcat, or name a file that ends in .gz"},
    {"BZh", "packed with bzip2; pipe it through bzcat"},
    {"\xFD\x37zX", "packed with xz; pipe it through xzcat"},
    {"\x28\xB5", "packed with zstd; pipe it through zstdcat"},
    {"PK\x03\x04", "a zip archive or an office document; unpack it, or save it as plain text"},
    {"\x89TAG", "a tagline model, where text was expected"},
    {"lCRF", "a CRFsuite model, where text was expected; to convert it, give -o NAME.tagline"},
    {"%PDF", "a PDF document; save it as plain text"},
}};

}  // namespace

LineSource::LineSource(const std::string& path, Options options)
    : bytes_(path, options.content),
      options_(std::move(options)),
      decoder_(options_.encoding, "UTF-8", options_.keeps_damaged_lines),
      longest_(options_.piece_bytes > 0 ? options_.piece_bytes : limits::line_bytes) {}

bool LineSource::holds_line() {
  if (end_ < text_.size() && text_[end_] != '\n') {
    end_ = std::min(std::string_view(text_).find('\n', end_), text_.size());
  }
  return end_ < text_.size() || end_ - start_ > longest_;
}

bool LineSource::is_ready() {
  while (!holds_line() && !has_ended_) {
    if (!bytes_.is_ready()) return false;
    read_more();
  }
  return true;
}

void LineSource::shrink() {
  text_.erase(0, start_);
  text_.shrink_to_fit();
  end_ -= std::exchange(start_, 0);
}

bool LineSource::next(Line& line) {
  while (!holds_line() && !has_ended_) read_more();
  if (end_ - start_ > longest_) {
    if (options_.piece_bytes == 0) {
      throw Failure("{}:{}: the line is longer than the limit of {} MiB; check the file's format",
                    bytes_.name(), number_, longest_ / limits::mebibyte);
    }
    line = {{text_.data() + start_, longest_}, number_, true};
    if (has_damage_) check_for_damage(line);
    if (options_.keeps_verbatim) take_verbatim(longest_, line);
    start_ += longest_;
    piece_line_ = number_;
    return true;
  }
  if (end_ == text_.size()) {
    if (ends_in_bad_bytes_) throw Failure(describe_bad_bytes());
    if (start_ == end_) return false;
  }
  line.text = {text_.data() + start_, end_ - start_};
  if (piece_line_ != number_) line.text = without_joined_mark(line.text);
  line.goes_on = line.is_damaged = false;
  if (has_damage_) check_for_damage(line);
  if (options_.keeps_verbatim) take_verbatim(end_ + 1 - start_, line);
  line.number = number_++;
  start_ = end_ = std::min(end_ + 1, text_.size());
  return true;
}

void LineSource::take_verbatim(std::size_t size, Line& line) {
  const std::string_view rest = std::string_view(verbatim_).substr(verbatim_start_);
  line.verbatim = rest.substr(0, verbatim_size(rest, std::string_view(text_).substr(start_, size)));
  verbatim_start_ += line.verbatim.size();
}

void LineSource::check_for_damage(Line& line) const {
  line.is_damaged = line.text.find('\0') != std::string_view::npos;
  if (line.is_damaged && is_other_kind_of_file()) throw Failure(describe_bad_bytes());
}

// Such as an archive, or UTF-16 that is read as something else.
bool LineSource::is_other_kind_of_file() const {
  const auto begins = [&](std::string_view start) { return first_bytes_.starts_with(start); };
  const bool is_wide = begins("\xFF\xFE") || begins("\xFE\xFF") || first_bytes_.find('\0') < 2;
  return (is_wide && !decoder_.is_wide()) ||
         std::ranges::any_of(signatures, [&](const auto& kind) { return begins(kind.first); });
}

std::string LineSource::describe_bad_bytes() const {
  for (const auto& [signature, remedy] : signatures) {
    if (first_bytes_.starts_with(signature)) return fmt::format("{}: is {}", bytes_.name(), remedy);
  }
  return fmt::format("{}:{}: this is not {} text{}; {}", bytes_.name(), number_, options_.encoding,
                     has_met_nul_ && !has_damage_ ? ", since it holds a NUL" : "",
                     options_.encoding_advice);
}

void LineSource::read_more() try {
  text_.erase(0, start_);
  end_ -= std::exchange(start_, 0);

  const auto bytes = bytes_.read();
  first_bytes_ += bytes.value_or("").substr(0, longest_signature - first_bytes_.size());
  auto [text, is_valid] = decoder_.convert(bytes.value_or(""), !bytes);
  // No text holds a NUL, but UTF-16 read as UTF-8 is full of them and may be otherwise valid.
  const std::size_t nul = text.find('\0');
  has_met_nul_ = nul != std::string_view::npos;
  if (has_met_nul_ && !options_.keeps_damaged_lines)
    std::tie(text, is_valid) = std::pair(text.substr(0, nul), false);
  if (options_.keeps_verbatim) verbatim_.erase(0, std::exchange(verbatim_start_, 0)).append(text);
  if (!text.empty() && std::exchange(is_at_start_, false)) {
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  }
  append_with_plain_line_ends(text);
  has_damage_ = has_damage_ || (options_.keeps_damaged_lines && has_met_nul_);
  ends_in_bad_bytes_ = !is_valid;
  has_ended_ = !bytes || !is_valid;
  if (has_ended_) text_.append(std::exchange(held_returns_, 0), '\n');
} catch (const std::bad_alloc&) {
  throw Failure("{}:{}: out of memory while reading this line; split it, or allow more memory",
                bytes_.name(), number_);
}

// CR, CRLF, and the CRCRLF of a file converted twice, each become LF. A CR is held until what
// follows it shows which of these it begins.
void LineSource::append_with_plain_line_ends(std::string_view text) {
  while (!text.empty()) {
    if (text.front() == '\r') {
      if (held_returns_ == 2) {
        text_ += '\n';
      } else {
        ++held_returns_;
      }
      text.remove_prefix(1);
      continue;
    }
    if (text.front() != '\n') text_.append(held_returns_, '\n');
    held_returns_ = 0;
    const std::string_view run = text.substr(0, text.find('\r'));
    text_.append(run);
    text.remove_prefix(run.size());
  }
}

std::size_t verbatim_size(std::string_view verbatim, std::string_view text, bool doubles_quotes) {
  std::size_t at = 0;
  for (std::size_t i = 0; i < text.size() && at < verbatim.size(); ++i, ++at) {
    while (verbatim[at] == byte_order_mark[0] && verbatim.substr(at).starts_with(byte_order_mark) &&
           !byte_order_mark.starts_with(text.substr(i, byte_order_mark.size())) &&
           at + byte_order_mark.size() < verbatim.size()) {
      at += byte_order_mark.size();
    }
    if (verbatim[at] == '\r') {
      const std::string_view end = verbatim.substr(at);
      at += end.starts_with("\r\r\n") ? 2 : (end.starts_with("\r\n") ? 1 : 0);
    } else if (doubles_quotes && text[i] == '"') {
      ++at;
    }
  }
  return std::min(at, verbatim.size());
}

std::string read_text(const std::string& path, const LineSource::Options& options) {
  std::string bytes;
  ByteSource source(path);
  while (const auto more = source.read()) {
    if (bytes.append(*more).size() <= limits::line_bytes) continue;
    throw Failure("{}: is longer than the limit of {} MiB for one document; split it", path,
                  limits::line_bytes / limits::mebibyte);
  }
  // Reading the lines finds any bytes that are not text, and tells where.
  LineSource lines(path, options);
  for (Line line; lines.next(line);) continue;
  std::string text;
  return icu::UnicodeString(bytes.data(), static_cast<std::int32_t>(bytes.size()),
                            options.encoding.c_str())
      .toUTF8String(text);
}

}  // namespace tagline::core
