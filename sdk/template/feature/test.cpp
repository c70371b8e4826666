#include <tagline/testing.hpp>

#include "expect.hpp"

int main(int /*count*/, char** arguments) {
  const tagline::testing::StageTester feature(arguments[1], "{longest: 4}");
  auto layers = feature.run({{"word", {"I saw Lisbon"}}});
  expect_equal(layers["stage"][0], "length=1 length=3 length=long");
}
