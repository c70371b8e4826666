#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <tagline/layer.hpp>
#include <vector>

namespace tagline::context {

// Where else in its document each unit's word occurs.
class Recurrences {
 public:
  // Looking no further than this many occurrences each way keeps the time linear.
  static constexpr std::size_t reach = 4;
  using Buffer = std::array<std::uint32_t, 2 * reach>;

  explicit Recurrences(Layer words);

  // The nearest other occurrences, earlier and later ones in turn. The result lies in `buffer`.
  std::span<const std::uint32_t> of(std::uint32_t unit, Buffer& buffer) const {
    std::size_t count = 0;
    std::uint32_t earlier = links_[unit].earlier;
    std::uint32_t later = links_[unit].later;
    for (std::size_t step = 0; step < reach && (earlier != none || later != none); ++step) {
      if (earlier != none) earlier = links_[buffer[count++] = earlier].earlier;
      if (later != none) later = links_[buffer[count++] = later].later;
    }
    return {buffer.data(), count};
  }

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  struct Links {
    std::uint32_t earlier = none;
    std::uint32_t later = none;
  };

  std::vector<Links> links_;
};

}  // namespace tagline::context
