#pragma once

#include <boost/core/noncopyable.hpp>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/context.hpp"

namespace tagline::cli {

// Standard error: warnings and notes and, on a terminal, one line of progress below them.
class Console : boost::noncopyable {
 public:
  explicit Console(bool quiet);
  ~Console() { clear(); }

  core::Listener listener();
  // For when results are being written to the same terminal.
  void hide_progress() { shows_progress_ = false; }

 private:
  void say(std::string_view line);
  void draw(const core::Progress& progress);
  void clear();

  bool quiet_;
  bool shows_progress_;
  bool has_drawn_ = false;
  std::chrono::steady_clock::time_point drawn_at_ = std::chrono::steady_clock::now();
};

// A report or JSON, to standard output; fails if it cannot be written. A report is for reading even
// through a pipe, so it is always made printable.
void print(std::string_view text);
// To standard error. Returns `status`.
int complain(std::string_view message, int status);

// "3.2 MB"
std::string describe_size(std::uint64_t bytes);

}  // namespace tagline::cli
