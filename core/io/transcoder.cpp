#include "core/io/transcoder.hpp"

#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

#include <algorithm>
#include <array>

#include "core/base/failure.hpp"

namespace tagline::core {
namespace {

void write_nul(const void* /*context*/, UConverterToUnicodeArgs* arguments, const char* /*bytes*/,
               std::int32_t /*size*/, UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;  // the converter is being reset or closed
  const UChar nul = 0;
  *status = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(arguments, &nul, 1, 0, status);
}

icu::LocalUConverterPointer open_converter(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  if (U_FAILURE(status) != 0 || encoding.empty()) throw Failure(why_unknown_encoding(encoding));
  return converter;
}

}  // namespace

std::string why_unknown_encoding(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(name.c_str(), &status));
  if (U_SUCCESS(status) != 0 && !name.empty()) return "";
  return fmt::format("unknown encoding '{}'; use a name such as UTF-8, UTF-16 or windows-1252",
                     name);
}

struct Transcoder::State {
  icu::LocalUConverterPointer from;
  icu::LocalUConverterPointer to;
  std::array<UChar, 1024> pivot{};
  UChar* pivot_source = pivot.data();
  UChar* pivot_target = pivot.data();
  std::string output;
};

Transcoder::Transcoder(const std::string& from, const std::string& to, bool goes_on)
    : state_(std::make_unique<State>()) {
  state_->from = open_converter(from);
  state_->to = open_converter(to);
  UErrorCode status = U_ZERO_ERROR;
  ucnv_setToUCallBack(state_->from.getAlias(), goes_on ? write_nul : UCNV_TO_U_CALLBACK_STOP,
                      nullptr, nullptr, nullptr, &status);
}

Transcoder::~Transcoder() = default;

Transcoder::Result Transcoder::convert(std::string_view bytes, bool is_last) {
  constexpr std::size_t greatest_growth = 12;  // ISCII has bytes that stand for four characters
  constexpr std::size_t max_held = 64;         // of a character that the last call left unfinished
  auto& [from, to, pivot, pivot_source, pivot_target, output] = *state_;
  output.resize(std::max(output.size(), (bytes.size() + max_held) * greatest_growth));
  const char* source = bytes.empty() ? "" : bytes.data();
  char* target = output.data();
  UErrorCode status = U_ZERO_ERROR;
  ucnv_convertEx(to.getAlias(), from.getAlias(), &target, target + output.size(), &source,
                 source + bytes.size(), pivot.data(), &pivot_source, &pivot_target,
                 pivot.data() + pivot.size(), 0, static_cast<UBool>(is_last), &status);
  return {{output.data(), target}, U_SUCCESS(status) != 0};
}

bool Transcoder::is_wide() const { return ucnv_getMinCharSize(state_->from.getAlias()) > 1; }

}  // namespace tagline::core
