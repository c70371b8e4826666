#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace tagline::core {

// Why no file can be read in this encoding, or "" if ICU knows it.
std::string why_unknown_encoding(const std::string& name);

// Turns a stream in one named encoding into another.
class Transcoder {
 public:
  // Bytes that are not text stop it, unless it `goes_on` with a NUL for each run of them. A
  // character that `to` lacks becomes its substitute.
  Transcoder(const std::string& from, const std::string& to, bool goes_on = false);
  Transcoder(const Transcoder&) = delete;
  Transcoder& operator=(const Transcoder&) = delete;
  ~Transcoder();

  struct Result {
    std::string_view bytes;  // valid until the next call
    bool is_valid;
  };
  Result convert(std::string_view bytes, bool is_last);

  // Whether it reads more than one byte for every character, as from UTF-16.
  bool is_wide() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tagline::core
