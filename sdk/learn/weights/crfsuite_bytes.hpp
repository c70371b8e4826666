// The little-endian numbers and tagged chunks that CRFsuite's files are made of.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <tagline/error.hpp>

namespace tagline::learn::crfsuite {

static_assert(std::endian::native == std::endian::little);

inline void require(bool holds, const char* fault) {
  if (!holds) throw Error(std::string("this CRFsuite model is damaged: ") + fault);
}

inline std::string_view part(std::string_view bytes, std::uint64_t at, std::uint64_t size) {
  require(at <= bytes.size() && size <= bytes.size() - at, "a part of it lies beyond its end");
  return bytes.substr(at, size);
}

template <class Number = std::uint32_t>
Number number_at(std::string_view bytes, std::uint64_t at) {
  Number number;
  std::memcpy(&number, part(bytes, at, sizeof number).data(), sizeof number);
  return number;
}

// A chunk begins with four letters and its size, which counts those eight bytes.
inline std::string_view chunk_at(std::string_view file, std::uint64_t at, std::string_view tag) {
  require(part(file, at, tag.size()) == tag, "a part of it is not where its header says");
  return part(file, at, number_at(file, at + tag.size()));
}

inline void set_word(std::string& bytes, std::size_t at, std::size_t value) {
  if (value > UINT32_MAX)
    throw Error("the model is over 4 GB, which CRFsuite's format cannot hold");
  const auto word = static_cast<std::uint32_t>(value);
  std::memcpy(&bytes[at], &word, sizeof word);
}

inline void add_word(std::string& bytes, std::size_t value) {
  bytes.append(4, '\0');
  set_word(bytes, bytes.size() - 4, value);
}

}  // namespace tagline::learn::crfsuite
