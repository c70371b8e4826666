// Whole numbers in as few bits as they need, the lowest bit first.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <tagline/blob.hpp>
#include <utility>
#include <vector>

namespace tagline::learn {

// 0, -1, 1, -2 ... as 0, 1, 2, 3 ...
constexpr std::uint32_t zigzag(int number) { return number < 0 ? -2 * number - 1 : 2 * number; }
constexpr int from_zigzag(std::uint32_t code) {
  return static_cast<int>(code / 2) ^ -static_cast<int>(code % 2);
}

class BitWriter {
 public:
  // `number` has at most `count` bits, and that is at most 56.
  void bits(std::uint64_t number, int count) {
    held_ |= number << held_count_;
    if (bytes_.size() < size_ + sizeof held_) bytes_.resize(2 * size_ + sizeof held_);
    std::memcpy(&bytes_[size_], &held_, sizeof held_);
    held_count_ += count;
    size_ += held_count_ / 8;
    held_ >>= held_count_ / 8 * 8;
    held_count_ %= 8;
  }
  // So many zeros, then a one.
  void unary(std::uint64_t number) {
    for (; number >= 32; number -= 32) bits(0, 32);
    bits(std::uint64_t{1} << number, static_cast<int>(number) + 1);
  }
  // Elias's gamma code of number + 1, which is below 2^28.
  void gamma(std::uint32_t number) {
    const int low_bits = static_cast<int>(std::bit_width(number + 1)) - 1;
    unary(low_bits);
    bits(number + 1 - (1U << low_bits), low_bits);
  }
  // Rice's code, for numbers of about `low_bits` bits.
  void rice(std::uint64_t number, int low_bits) {
    unary(number >> low_bits);
    bits(number % (std::uint64_t{1} << low_bits), low_bits);
  }

  // With eight bytes to spare, so that a reader can always load a word.
  std::span<const std::uint8_t> finish() {
    bits(0, 40);
    bits(0, 32);
    return std::span(bytes_).first(size_);
  }

 private:
  std::vector<std::uint8_t> bytes_;
  std::size_t size_ = 0;  // of those that are full
  std::uint64_t held_ = 0;
  int held_count_ = 0;
};

// Never reads past the end.
class BitReader {
 public:
  explicit BitReader(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  std::uint32_t gamma() {
    const std::uint64_t word = peek();
    const int low_bits = std::countr_zero(word | 1U << 27);
    at_ += 2 * low_bits + 1;
    return static_cast<std::uint32_t>((1U << low_bits | lowest(word >> (low_bits + 1), low_bits)) -
                                      1);
  }
  std::uint64_t rice(int low_bits) {
    std::uint64_t high = 0;
    for (; lowest(peek(), 32) == 0; at_ += 32) high += 32;
    const int zeros = std::countr_zero(peek());
    at_ += zeros + 1;
    const std::uint64_t low = lowest(peek(), low_bits);
    at_ += low_bits;
    return (high + zeros) << low_bits | low;
  }
  // Calls take(word) for each of `count` fields, which is in the lowest of the word's 57 bits.
  void for_each_field(std::size_t count, std::size_t size, const auto& take) {
    const std::size_t first = std::exchange(at_, at_ + count * size);
    BlobReader::require(has_word());
    const std::uint8_t* const bytes = bytes_.data();
    for (std::size_t i = 0; i < count; ++i) take(word_at(bytes, first + i * size));
  }

 private:
  static std::uint64_t lowest(std::uint64_t word, int count) {
    return word & ((std::uint64_t{1} << count) - 1);
  }
  static std::uint64_t word_at(const std::uint8_t* bytes, std::size_t bit) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes + bit / 8, sizeof word);
    return word >> bit % 8;
  }
  bool has_word() const { return at_ / 8 + sizeof(std::uint64_t) <= bytes_.size(); }
  std::uint64_t peek() const {
    BlobReader::require(has_word());
    return word_at(bytes_.data(), at_);
  }

  std::span<const std::uint8_t> bytes_;
  std::size_t at_ = 0;
};

}  // namespace tagline::learn
