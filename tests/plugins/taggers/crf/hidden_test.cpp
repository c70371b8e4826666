#include <array>
#include <random>

#include "trained.hpp"

namespace {

// Points of the plane, labelled by whether their coordinates agree in sign, which no line tells.
Layers quadrants(std::uint32_t number) {
  std::seed_seq seed{number};
  std::mt19937 random(seed);
  Layers layers;
  for (int i = 0; i < 400; ++i) {
    std::array<double, 2> point{};
    for (double& x : point) {
      x = std::uniform_real_distribution(0.3, 1.0)(random) * (random() % 2 == 0 ? 1 : -1);
    }
    layers["word"].emplace_back("w");
    layers["point:dense"].push_back(std::to_string(point[0]) + "," + std::to_string(point[1]));
    layers["gold"].push_back(point[0] * point[1] > 0 ? "same" : "other");
  }
  return layers;
}

double accuracy_on(const Layers& data, const StageTester& crf) {
  const auto found = crf.run(data)["stage"];
  double right = 0;
  for (std::size_t i = 0; i < found.size(); ++i) right += found[i] == data.at("gold")[i] ? 1 : 0;
  return right / static_cast<double>(found.size());
}

constexpr const char* linear = "features: [point]";
constexpr const char* deep = "features: [point], hidden: [point], hidden_units: 30";

TEST(HiddenLayer, LearnsWhatNoLineSeparates) {
  EXPECT_LT(accuracy_on(quadrants(2), trained(linear, quadrants(1))), 0.8);
  const StageTester crf = trained(deep, quadrants(1));
  EXPECT_GT(accuracy_on(quadrants(2), crf), 0.97);
  EXPECT_EQ(crf.inspect().numbers["hidden_units"], 32);
  EXPECT_TRUE(crf.blob() == trained(deep, quadrants(1)).blob());
}

TEST(HiddenLayer, JoinsTheStringsOfNeighbours) {
  Layers parity;
  for (int i = 0; i < 400; ++i) {
    parity["word"].push_back(std::to_string(i % 2) + " x " + std::to_string(i / 2 % 2));
    parity["gold"].emplace_back(i % 2 == i / 2 % 2 ? "n even n" : "n odd n");
  }
  const std::string options = "features: ['word[-1..1]']";
  EXPECT_LT(accuracy_on(parity, trained(options, parity)), 0.8);
  EXPECT_EQ(accuracy_on(parity, trained(options + ", hidden: ['word[-1..1]']", parity)), 1);
}

TEST(HiddenLayer, IsNamedInAnExplanation) {
  const Layers point{{"word", {"w"}}, {"point:dense", {"0.9,0.9"}}};
  EXPECT_THAT(trained(deep, quadrants(1)).explain(point, 1).text, HasSubstr("the hidden layer"));
}

TEST(HiddenLayer, IsKeptByAModelThatContinues) {
  const StageTester earlier = trained(deep, quadrants(1));
  const Layers few{
      {"word", {"w", "new"}}, {"point:dense", {"1,1", "0,0"}}, {"gold", {"same", "third"}}};
  StageTester later = crf_with(deep);
  later.continue_from(earlier);
  later.train(few);
  EXPECT_GT(accuracy_on(quadrants(2), later), 0.9);
  EXPECT_EQ(accuracy_on(few, later), 1);

  StageTester without = crf_with(linear);
  without.continue_from(earlier);
  EXPECT_THAT([&] { without.train(few); },
              ThrowsMessage<std::runtime_error>(HasSubstr("has another hidden layer")));
}

TEST(HiddenLayer, NeedsTheOnlineTrainer) {
  EXPECT_THAT([] { crf_with(std::string(deep) + ", algorithm: lbfgs"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("'hidden' needs 'algorithm: online'")));
}

}  // namespace
