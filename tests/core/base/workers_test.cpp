#include "core/base/workers.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <thread>

namespace tagline::core {
namespace {

// Numbers go through in order; `failing` names the step that throws at 40.
std::vector<int> pass_numbers(std::uint32_t threads, const std::string& failing) {
  std::vector<int> slots(4);
  std::vector<int> written;
  int next = 0;
  const auto check = [&](const std::string& step, int number) {
    if (step == failing && number >= 40) throw std::runtime_error(std::to_string(number));
  };
  const Workers::Steps steps{
      .read =
          [&](std::size_t slot) {
            check("read", slots[slot] = next++);
            return next <= 100;
          },
      .work =
          [&](std::size_t slot) {
            std::this_thread::sleep_for(std::chrono::microseconds(slots[slot] % 3 * 100));
            check("work", slots[slot]);
          },
      .write =
          [&](std::size_t slot) {
            check("write", slots[slot]);
            written.push_back(slots[slot]);
          }};
  try {
    Workers(threads).run_in_order(slots.size(), steps);
  } catch (const std::runtime_error& error) {
    written.push_back(-std::stoi(error.what()));
  }
  return written;
}

TEST(Workers, WriteInOrderUpToTheFirstFailure) {
  std::vector<int> all(100);
  std::iota(all.begin(), all.end(), 0);
  std::vector<int> cut(all.begin(), all.begin() + 40);
  cut.push_back(-40);
  for (const std::uint32_t threads : {1, 2}) {
    EXPECT_EQ(pass_numbers(threads, ""), all);
    for (const char* step : {"read", "work", "write"})
      EXPECT_EQ(pass_numbers(threads, step), cut) << step;
  }
}

}  // namespace
}  // namespace tagline::core
