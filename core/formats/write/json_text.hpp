// JSON written straight into a string.
#pragma once

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>

#include "core/formats/write/shown.hpp"

namespace tagline::core {

// An Escape that never loses anything.
inline bool append_json_string(std::string_view text, std::string& out) {
  out += '"';
  const char* run = text.data();
  for (const char& byte : text) {
    if (static_cast<unsigned char>(byte) >= ' ' && byte != '"' && byte != '\\') continue;
    out.append(std::exchange(run, &byte + 1), &byte);
    if (byte == '\n' || byte == '\t') {
      out.append(byte == '\n' ? "\\n" : "\\t");
    } else if (byte < ' ') {
      out.append(fmt::format("\\u{:04x}", static_cast<int>(byte)));
    } else {
      (out += '\\') += byte;
    }
  }
  out.append(run, text.data() + text.size()) += '"';
  return true;
}

// Every value is written with a comma after it, and closing a bracket takes the last one back.
class JsonText {
 public:
  explicit JsonText(std::string& out) : out_(out) {}

  JsonText& raw(std::string_view text) {
    out_.append(text);
    return *this;
  }
  JsonText& key(std::string_view name) {
    append_json_string(name, out_);
    return raw(":");
  }
  JsonText& written(std::string_view value) {
    out_.append(value) += ',';
    return *this;
  }
  JsonText& string(std::string_view text) {
    append_json_string(text, out_);
    return raw(",");
  }
  JsonText& integer(std::uint32_t number) {
    std::array<char, 10> digits{};
    return written({digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr});
  }
  JsonText& real(float number) {
    if (!std::isfinite(number)) return written("null");
    append_number(number, out_);
    return raw(",");
  }
  JsonText& pair(std::uint32_t first, std::uint32_t second) {
    return raw("[").integer(first).integer(second).close(']');
  }
  JsonText& close(char bracket, char after = ',') {
    if (out_.back() == ',') out_.pop_back();
    (out_ += bracket) += after;
    return *this;
  }

 private:
  std::string& out_;
};

}  // namespace tagline::core
