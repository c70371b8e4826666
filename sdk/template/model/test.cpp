#include <tagline/testing.hpp>

#include "expect.hpp"

int main(int /*count*/, char** arguments) {
  tagline::testing::StageTester tagger(arguments[1], "{features: ['word[0]']}");
  tagger.train({{"word", {"the cat sleeps", "a dog barks", "cats sleep"}},
                {"gold", {"DT NN VB", "DT NN VB", "NN VB"}}});
  auto layers = tagger.run({{"word", {"a cat barks"}}});
  expect_equal(layers["stage"][0], "DT NN VB");
}
