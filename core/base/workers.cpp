#include "core/base/workers.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <tuple>
#include <vector>

#ifdef TAGLINE_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace tagline::core {
namespace {

// What happened before `publish(x)` is visible after a later `observe(x)`. oneTBB sees to that; the
// calls only tell the thread sanitizer.
#ifdef TAGLINE_THREAD_SANITIZER
void publish(void* address) { __tsan_release(address); }
void observe(void* address) { __tsan_acquire(address); }
#else
void publish(void* /*address*/) {}
void observe(void* /*address*/) {}
#endif

// Runs one step in its turn on `order`, unless an earlier step has left a failure.
template <class Step>
void attempt(std::exception_ptr& failure, void* order, const Step& step) {
  observe(order);
  observe(&failure);
  try {
    if (!failure) step();
  } catch (...) {
    failure = std::current_exception();
  }
  publish(&failure);
}

std::uint32_t usable_threads(std::uint32_t asked) {
  if (asked == 1) return 1;
  const auto cores = static_cast<std::uint32_t>(tbb::info::default_concurrency());
  return asked == 0 ? cores : std::min(asked, cores);
}

// The first process to ask owns oneTBB's threads. One forked from it has none of them, and may have
// inherited a lock that one of them held.
bool owns_threads() {
  static const pid_t owner = getpid();
  return getpid() == owner;
}

}  // namespace

struct Workers::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

Workers::Workers(std::uint32_t threads)
    : size_(usable_threads(threads)),
      arena_(size_ > 1 ? std::make_unique<Arena>(static_cast<int>(size_)) : nullptr) {}

Workers::~Workers() {
  if (arena_ && arena_->is_active() && !owns_threads()) std::ignore = arena_.release();
}

void Workers::parallel_for(std::uint32_t count,
                           const std::function<void(std::uint32_t)>& task) const {
  if (!arena_ || count < 2 || !owns_threads()) {
    for (std::uint32_t i = 0; i < count; ++i) task(i);
    return;
  }
  std::vector<std::exception_ptr> failures(count);
  const auto body = [&](std::uint32_t i) { attempt(failures[i], &failures, [&] { task(i); }); };
  publish(&failures);
  arena_->execute([&] {
    // Isolated, so that a thread waiting for an inner loop does not begin a long outer task.
    tbb::this_task_arena::isolate(
        [&] { tbb::parallel_for(0U, count, body, tbb::simple_partitioner()); });
  });
  for (auto& failure : failures) observe(&failure);
  for (const auto& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

void Workers::run_in_order(std::size_t slots, const Steps& steps) const {
  if (!arena_ || !owns_threads()) {
    while (steps.read(0)) {
      steps.work(0);
      steps.write(0);
    }
    return;
  }
  // At most `slots` items are in flight and they leave in order, so item n can use slot n % slots.
  std::vector<std::exception_ptr> failures(slots);
  std::exception_ptr first_failure;
  std::atomic<bool> stopping = false;
  std::size_t read_count = 0;

  const auto read = [&](tbb::flow_control& flow) {
    const std::size_t slot = read_count++ % slots;
    bool has_item = !stopping;
    if (has_item) attempt(failures[slot], &read_count, [&] { has_item = steps.read(slot); });
    publish(&read_count);
    if (!has_item) {
      flow.stop();
    } else if (failures[slot]) {
      stopping = true;
    }
    return slot;
  };
  const auto work = [&](std::size_t slot) {
    attempt(failures[slot], &failures, [&] { steps.work(slot); });
    return slot;
  };
  const auto write = [&](std::size_t slot) {
    attempt(failures[slot], &first_failure, [&] {
      if (!first_failure) steps.write(slot);
    });
    if (!first_failure) first_failure = failures[slot];
    if (first_failure) stopping = true;
    publish(&first_failure);
  };

  publish(&read_count);
  arena_->execute([&] {
    using Mode = tbb::filter_mode;
    tbb::parallel_pipeline(slots,
                           tbb::make_filter<void, std::size_t>(Mode::serial_in_order, read) &
                               tbb::make_filter<std::size_t, std::size_t>(Mode::parallel, work) &
                               tbb::make_filter<std::size_t, void>(Mode::serial_in_order, write));
  });
  observe(&read_count);
  observe(&first_failure);
  if (first_failure) std::rethrow_exception(first_failure);
}

}  // namespace tagline::core
