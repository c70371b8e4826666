#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace tagline::core {

// The thread pool. An exception in any task is rethrown to the caller. In a process forked after
// any pool has worked, tasks run on the calling thread.
class Workers {
 public:
  // 0 means one thread for each core, which is also the most.
  explicit Workers(std::uint32_t threads);
  ~Workers();

  std::uint32_t size() const { return size_; }

  // If several tasks fail, the first by index is reported. Tasks may call it in turn.
  void parallel_for(std::uint32_t count, const std::function<void(std::uint32_t)>& task) const;

  // An ordered pipeline over items kept in the caller's `slots` places. `read` fills a slot, or
  // returns false at the end; `work` runs in parallel; `write` sees items in the order read. All
  // items before a failing one are written.
  struct Steps {
    std::function<bool(std::size_t slot)> read;
    std::function<void(std::size_t slot)> work;
    std::function<void(std::size_t slot)> write;
  };
  void run_in_order(std::size_t slots, const Steps& steps) const;

 private:
  struct Arena;
  std::uint32_t size_;
  std::unique_ptr<Arena> arena_;  // none for a single thread
};

}  // namespace tagline::core
