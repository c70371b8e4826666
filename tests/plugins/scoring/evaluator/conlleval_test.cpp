#include <gtest/gtest.h>

#include <random>
#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace tagline::testing {
namespace {

// conlleval's way, which builds no spans: it walks both columns at once and asks, between each two
// tags, whether a phrase ends and whether one starts.
class PhraseWalk {
 public:
  void step(const std::string& gold, const std::string& predicted) {
    const bool gold_ends = ends(gold_, gold);
    const bool predicted_ends = ends(predicted_, predicted);
    if (agrees_ && gold_ends && predicted_ends) ++counts["correct/" + type(gold_)];
    if (gold_ends || predicted_ends) agrees_ = false;

    const bool gold_starts = starts(gold_, gold);
    const bool predicted_starts = starts(predicted_, predicted);
    if (gold_starts) ++counts["gold/" + type(gold)];
    if (predicted_starts) ++counts["predicted/" + type(predicted)];
    if (gold_starts && predicted_starts && type(gold) == type(predicted)) agrees_ = true;
    gold_ = gold;
    predicted_ = predicted;
  }

  std::map<std::string, double> counts;

 private:
  static std::string type(const std::string& tag) { return tag == "O" ? "" : tag.substr(2); }
  static bool is_break(const std::string& before, const std::string& after) {
    return before[0] == 'E' || before[0] == 'S' || after[0] == 'B' || after[0] == 'S' ||
           type(before) != type(after);
  }
  static bool ends(const std::string& before, const std::string& after) {
    return before != "O" && is_break(before, after);
  }
  static bool starts(const std::string& before, const std::string& after) {
    return after != "O" && is_break(before, after);
  }

  std::string gold_ = "O";
  std::string predicted_ = "O";
  bool agrees_ = false;
};

void expect_agreement(const std::string& prefixes, std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto any_tag = [&] {
    const char prefix = prefixes[random() % prefixes.size()];
    return prefix == 'O' ? "O" : std::string{prefix, '-', "XYZ"[random() % 3]};
  };
  PhraseWalk walk;
  Layers data;
  double tokens = 0;
  double equal = 0;
  for (int sentence = 0; sentence < 100; ++sentence) {
    std::string& gold_line = data["gold"].emplace_back();
    std::string& predicted_line = data["predicted"].emplace_back();
    for (auto left = 1 + random() % 12; left > 0; --left, ++tokens) {
      const std::string gold = any_tag();
      const std::string predicted = random() % 4 < seed % 4 ? gold : any_tag();
      gold_line += gold + (left > 1 ? " " : "");
      predicted_line += predicted + (left > 1 ? " " : "");
      equal += gold == predicted;
      walk.step(gold, predicted);
    }
    walk.step("O", "O");
  }

  const auto found = StageTester(tests::plugin_path("evaluator")).evaluate(data).numbers;
  EXPECT_DOUBLE_EQ(found.at("accuracy"), equal / tokens);
  for (const std::string type : {"X", "Y", "Z"}) {
    const double gold = walk.counts["gold/" + type];
    EXPECT_EQ(found.at("types/" + type + "/gold"), gold);
    EXPECT_EQ(found.at("types/" + type + "/predicted"), walk.counts["predicted/" + type]);
    EXPECT_DOUBLE_EQ(found.at("types/" + type + "/recall"), walk.counts["correct/" + type] / gold);
  }
}

TEST(Evaluator, AgreesWithConllevalsRulesOnRandomTags) {
  for (const char* prefixes : {"IO", "BIO", "BIIIOO", "BBBIO", "BIOES"}) {
    for (std::uint32_t seed = 0; seed < 8; ++seed) {
      SCOPED_TRACE(prefixes + (" with seed " + std::to_string(seed)));
      expect_agreement(prefixes, seed);
    }
  }
}

}  // namespace
}  // namespace tagline::testing
