#include <tagline/testing.hpp>

#include "expect.hpp"

int main(int /*count*/, char** arguments) {
  const tagline::testing::StageTester stage(arguments[1]);
  auto layers = stage.run({{"word", {"I saw Lisbon .", "Really"}}});
  expect_equal(layers["stage"][0], "first middle last last");
  expect_equal(layers["stage"][1], "first");
}
