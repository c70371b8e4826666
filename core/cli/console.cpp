#include "core/cli/console.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "core/base/output_file.hpp"
#include "core/base/printable.hpp"

namespace tagline::cli {

Console::Console(bool quiet)
    : quiet_(quiet), shows_progress_(!quiet && isatty(STDERR_FILENO) != 0) {}

core::Listener Console::listener() {
  return {.warn = [this](const std::string& message) { say("warning: " + message); },
          .note =
              [this](const std::string& message) {
                if (!quiet_) say(message);
              },
          .progress = [this](const core::Progress& progress) { draw(progress); }};
}

void Console::say(std::string_view line) {
  clear();
  std::fputs(fmt::format("{}\n", line).c_str(), stderr);
}

void Console::draw(const core::Progress& progress) {
  constexpr std::chrono::milliseconds interval(100);
  constexpr std::uint64_t width = 20;
  const auto now = std::chrono::steady_clock::now();
  if (!shows_progress_ || now - drawn_at_ < interval) return;
  drawn_at_ = now;
  has_drawn_ = true;

  std::string line = fmt::format("\r\x1b[K{:.30}", core::printable(progress.task));
  if (progress.total > 0) {
    const auto filled = std::min(progress.done, progress.total) * width / progress.total;
    line += fmt::format(" [{:<{}}] {}/{}", std::string(filled, '='), width, progress.done,
                        progress.total);
  } else if (progress.done > 0) {
    line += fmt::format(" {}", progress.done);
  }
  if (!progress.measure.empty())
    line += fmt::format("  {} {:.{}f}", core::printable(progress.measure), progress.value,
                        progress.value < 100 ? 4 : 0);
  std::fputs(line.c_str(), stderr);
}

void Console::clear() {
  if (has_drawn_) std::fputs("\r\x1b[K", stderr);
  has_drawn_ = false;
}

void print(std::string_view text) { core::OutputFile("-").write(core::printable(text)); }

int complain(std::string_view message, int status) {
  std::fputs((core::printable(message) + "\n").c_str(), stderr);
  return status;
}

std::string describe_size(std::uint64_t bytes) {
  const auto size = static_cast<double>(bytes);
  return size >= 1e6 ? fmt::format("{:.1f} MB", size / 1e6) : fmt::format("{:.1f} kB", size / 1e3);
}

}  // namespace tagline::cli
