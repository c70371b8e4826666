// Tries a plugin against the rules in abi.h, on made-up data.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "core/config/overrides.hpp"
#include "core/host/library.hpp"

namespace tagline::core {

struct Trial {
  std::function<Plugin()> open;
  std::vector<Override> options;
  std::chrono::seconds time_limit;  // of each check
};

struct Verdict {
  std::string check;
  bool has_passed = false;
  std::string detail;  // why it failed, or a remark
};

// Runs the checks that apply, each in a process of its own; this one never opens the plugin. Stops
// early only where a failure leaves nothing to test.
void check_plugin(const Trial& trial, const std::function<void(const Verdict&)>& report);

}  // namespace tagline::core
