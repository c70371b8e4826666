#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace tagline::server {

// Only the thread of the connections uses it.
struct Metrics {
  static constexpr std::array bounds{0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05,
                                     0.1,    0.25,  0.5,    1.0,   2.5,  5.0,   10.0};

  // `route` is one of the server's own strings, so that no client can add to the series.
  void count(std::string_view route, unsigned status, double seconds);
  // In Prometheus's format.
  std::string text(std::string_view model_version) const;

  std::map<std::pair<std::string_view, unsigned>, std::uint64_t> requests;
  std::array<std::uint64_t, bounds.size() + 1> durations{};
  double total_seconds = 0;
  std::size_t connections = 0;
  std::uint64_t reloads = 0;
  std::uint64_t failed_reloads = 0;
};

}  // namespace tagline::server
