#pragma once

#include <fmt/core.h>

#include <cerrno>
#include <functional>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

namespace tagline::core {

// Bad input or a failed run. The message is complete: where, what, and the way out.
class Failure : public std::runtime_error {
 public:
  explicit Failure(const std::string& message) : std::runtime_error(message) {}
  template <class First, class... Rest>
  Failure(fmt::format_string<First, Rest...> format, First&& first, Rest&&... rest)
      : std::runtime_error(
            fmt::format(format, std::forward<First>(first), std::forward<Rest>(rest)...)) {}
};

// The command line itself is wrong: exit status 2.
class UsageError : public Failure {
 public:
  using Failure::Failure;
};

// Takes a complete message about something that does not stop the work. Any thread may call it.
using Warn = std::function<void(const std::string&)>;

// What `errno` means.
inline std::string last_error() { return std::generic_category().message(errno); }

}  // namespace tagline::core
