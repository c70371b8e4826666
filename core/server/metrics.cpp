#include "core/server/metrics.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tagline::server {

void Metrics::count(std::string_view route, unsigned status, double seconds) {
  ++requests[{route, status}];
  ++durations[std::ranges::lower_bound(bounds, seconds) - bounds.begin()];
  total_seconds += seconds;
}

std::string Metrics::text(std::string_view model_version) const {
  std::string out;
  std::string_view name;
  const auto begin = [&](std::string_view family, std::string_view type, std::string_view help) {
    name = family;
    out += fmt::format("# HELP tagline_{0} {1}\n# TYPE tagline_{0} {2}\n", name, help, type);
  };
  const auto add = [&](const std::string& rest, auto value) {
    out += fmt::format("tagline_{}{} {}\n", name, rest, value);
  };

  begin("requests_total", "counter", "Requests answered.");
  for (const auto& [key, count] : requests)
    add(fmt::format(R"({{route="{}",status="{}"}})", key.first, key.second), count);
  begin("request_duration_seconds", "histogram",
        "From a request's first byte until its answer is ready.");
  std::uint64_t so_far = 0;
  for (std::size_t i = 0; i < durations.size(); ++i) {
    add(fmt::format(R"(_bucket{{le="{}"}})",
                    i < bounds.size() ? fmt::format("{}", bounds[i]) : "+Inf"),
        so_far += durations[i]);
  }
  add("_sum", total_seconds);
  add("_count", so_far);
  begin("connections", "gauge", "Open connections.");
  add("", connections);
  begin("reloads_total", "counter", "Attempts to open the model again.");
  add(R"({result="ok"})", reloads);
  add(R"({result="failed"})", failed_reloads);
  begin("model_info", "gauge", "The model in use.");
  add(fmt::format(R"({{version="{}"}})", model_version), 1);
  return out;
}

}  // namespace tagline::server
