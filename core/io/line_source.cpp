#include "core/io/line_source.hpp"

#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "core/base/failure.hpp"
#include "core/io/limits.hpp"

namespace tagline::core {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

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

std::string why_unknown_encoding(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(name.c_str(), &status));
  if (U_SUCCESS(status) != 0 && !name.empty()) return "";
  return fmt::format("unknown encoding '{}'; use a name such as UTF-8, UTF-16 or windows-1252",
                     name);
}

// Turns a stream in one named encoding into UTF-8.
class LineSource::Decoder {
 public:
  Decoder(const std::string& encoding, bool goes_on)
      : from_(open(encoding)), to_(open("UTF-8")), goes_on_(goes_on) {
    UErrorCode status = U_ZERO_ERROR;
    if (goes_on)
      ucnv_setToUCallBack(from_.getAlias(), write_nul, nullptr, nullptr, nullptr, &status);
  }

  struct Result {
    std::string_view text;  // up to the first bad byte, unless it goes on with a NUL for each
    bool is_valid;
  };

  Result decode(std::string_view bytes, bool is_last) {
    constexpr std::size_t greatest_growth = 12;  // ISCII has bytes that stand for four characters
    text_.resize(std::max(text_.size(), (bytes.size() + pivot_.size()) * greatest_growth));
    const char* source = bytes.data();
    char* target = text_.data();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_convertEx(to_.getAlias(), from_.getAlias(), &target, target + text_.size(), &source,
                   source + bytes.size(), pivot_.data(), &pivot_source_, &pivot_target_,
                   pivot_.data() + pivot_.size(), 0, static_cast<UBool>(is_last), &status);
    // No text holds a NUL, but UTF-16 read as UTF-8 is full of them and may be otherwise valid.
    const std::string_view text(text_.data(), target);
    const std::size_t nul = text.find('\0');
    has_met_nul_ = nul != std::string_view::npos;
    if (goes_on_) return {text, U_SUCCESS(status) != 0};
    return {text.substr(0, nul), U_SUCCESS(status) != 0 && !has_met_nul_};
  }

  bool has_met_nul() const { return has_met_nul_; }
  bool is_wide() const { return ucnv_getMinCharSize(from_.getAlias()) > 1; }

 private:
  static void write_nul(const void* /*context*/, UConverterToUnicodeArgs* arguments,
                        const char* /*bytes*/, std::int32_t /*size*/,
                        UConverterCallbackReason reason, UErrorCode* status) {
    if (reason > UCNV_IRREGULAR) return;  // the converter is being reset or closed
    const UChar nul = 0;
    *status = U_ZERO_ERROR;
    ucnv_cbToUWriteUChars(arguments, &nul, 1, 0, status);
  }

  static icu::LocalUConverterPointer open(const std::string& encoding) {
    UErrorCode status = U_ZERO_ERROR;
    icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
    ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                        &status);
    ucnv_setFromUCallBack(converter.getAlias(), UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr,
                          nullptr, &status);
    if (U_FAILURE(status) != 0 || encoding.empty()) throw Failure(why_unknown_encoding(encoding));
    return converter;
  }

  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  bool goes_on_;
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_source_ = pivot_.data();
  UChar* pivot_target_ = pivot_.data();
  std::string text_;
  bool has_met_nul_ = false;
};

LineSource::LineSource(const std::string& path, Options options)
    : bytes_(path),
      options_(std::move(options)),
      decoder_(std::make_unique<Decoder>(options_.encoding, options_.keeps_damaged_lines)),
      longest_(options_.piece_bytes > 0 ? options_.piece_bytes : limits::line_bytes) {}

LineSource::~LineSource() = default;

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
  line.number = number_++;
  start_ = end_ = std::min(end_ + 1, text_.size());
  return true;
}

void LineSource::check_for_damage(Line& line) const {
  line.is_damaged = line.text.find('\0') != std::string_view::npos;
  if (line.is_damaged && is_other_kind_of_file()) throw Failure(describe_bad_bytes());
}

// Such as an archive, or UTF-16 that is read as something else.
bool LineSource::is_other_kind_of_file() const {
  const auto begins = [&](std::string_view start) { return first_bytes_.starts_with(start); };
  const bool is_wide = begins("\xFF\xFE") || begins("\xFE\xFF") || first_bytes_.find('\0') < 2;
  return (is_wide && !decoder_->is_wide()) ||
         std::ranges::any_of(signatures, [&](const auto& kind) { return begins(kind.first); });
}

std::string LineSource::describe_bad_bytes() const {
  for (const auto& [signature, remedy] : signatures) {
    if (first_bytes_.starts_with(signature)) return fmt::format("{}: is {}", bytes_.name(), remedy);
  }
  return fmt::format("{}:{}: this is not {} text{}; {}", bytes_.name(), number_, options_.encoding,
                     decoder_->has_met_nul() && !has_damage_ ? ", since it holds a NUL" : "",
                     options_.encoding_advice);
}

void LineSource::read_more() try {
  text_.erase(0, start_);
  end_ -= std::exchange(start_, 0);

  const auto bytes = bytes_.read();
  first_bytes_ += bytes.value_or("").substr(0, longest_signature - first_bytes_.size());
  auto [text, is_valid] = decoder_->decode(bytes.value_or(""), !bytes);
  if (!text.empty() && std::exchange(is_at_start_, false)) {
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  }
  append_with_plain_line_ends(text);
  has_damage_ = has_damage_ || (options_.keeps_damaged_lines && decoder_->has_met_nul());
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
