#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "core/base/failure.hpp"
#include "core/base/workers.hpp"

namespace tagline::core {

struct Progress {
  std::string_view task;
  std::uint64_t done = 0;
  std::uint64_t total = 0;   // 0 if unknown
  std::string_view measure;  // names `value`, or is empty
  double value = 0;
};

// How a front end hears of the work. Each function may be empty; calls come one at a time.
struct Listener {
  Warn warn;
  std::function<void(const std::string&)> note;   // a step is finished
  std::function<void(const Progress&)> progress;  // may throw, to stop the work
};

// The threads and the listener of one piece of work. Any thread may use it.
class Context {
 public:
  explicit Context(std::uint32_t threads = 1, Listener listener = {});
  // For a part of the work: it shares the threads of `whole`, and has a listener of its own.
  Context(const Context& whole, Listener listener);

  const Workers& workers() const { return *workers_; }

  // A repeated warning is passed on once.
  void warn(const std::string& message) const;
  Warn warner() const;
  void note(const std::string& message) const;
  void progress(const Progress& progress) const;

 private:
  std::shared_ptr<const Workers> workers_;
  Listener listener_;
  mutable std::mutex mutex_;
  mutable std::set<std::uint64_t> warned_;
};

}  // namespace tagline::core
