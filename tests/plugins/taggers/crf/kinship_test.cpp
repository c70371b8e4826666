#include "trained.hpp"

namespace {

// Tolu is only ever the first word, where no I-PER may stand, so that weight has no slope of its
// own.
TEST(Kinship, CarriesAWordsTypeToAnotherPlaceInASpan) {
  const Layers data{{"word", {"Tolu Ade left", "we left New York"}},
                    {"gold", {"B-PER I-PER O", "O O B-LOC I-LOC"}}};
  const auto weight = [&](const std::string& options, const std::string& label) {
    return trained("features: [word], " + options, data)
        .inspect(20)
        .numbers["strongest/" + label + "/word[0]=Tolu"];
  };
  EXPECT_GT(weight("kinship: true", "I-PER"), 0);
  EXPECT_LE(weight("kinship: true", "I-LOC"), 0);
  EXPECT_EQ(weight("kinship: false", "I-PER"), 0);
}

TEST(Kinship, IsRefusedWhereItWouldChangeThePenalisedOptimum) {
  for (const std::string other : {"algorithm: lbfgs", "l2: 1", "pairs: seen"}) {
    EXPECT_THAT([&] { crf_with("features: [word], kinship: true, " + other); },
                ThrowsMessage<std::exception>(HasSubstr("'kinship' needs")));
  }
}

}  // namespace
