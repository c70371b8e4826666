#pragma once

#include <tagline/abi.h>

#include <stdexcept>
#include <string>

namespace tagline {

// A failure that the user should read: say what is wrong and the way out. The host adds the stage's
// name and, given a `culprit`, that option's place in the pipeline file.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, const tagline_value* culprit = nullptr)
      : std::runtime_error(message), culprit_(culprit) {}

  const tagline_value* culprit() const { return culprit_; }

 private:
  const tagline_value* culprit_;
};

namespace detail {

// Unwinds a plugin after a call to the host has failed; the host already has the reason.
class HostFailure : public std::exception {};

inline void check(tagline_status status) {
  if (status != TAGLINE_OK) throw HostFailure();
}

}  // namespace detail
}  // namespace tagline
