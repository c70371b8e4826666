#include <gmock/gmock.h>

#include <cmath>
#include <sstream>
#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace {

using tagline::testing::Layers;
using tagline::testing::StageTester;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

StageTester hmm(const std::string& options = "{}") {
  return StageTester(tagline::tests::plugin_path("hmm"), options);
}

StageTester trained(const Layers& data, const std::string& options = "{}") {
  StageTester stage = hmm(options);
  stage.train(data);
  return stage;
}

std::string tags(const StageTester& stage, const std::string& words) {
  return stage.run({{"word", {words}}})["stage"][0];
}

std::string repeated(const std::string& text, int count) {
  std::string all = text;
  for (int i = 1; i < count; ++i) all += " " + text;
  return all;
}

Layers animals() {
  return {{"word", {"the dog runs", "a cat sleeps", "the runs end", "the cat runs", "a dog barks"}},
          {"gold", {"D N V", "D N V", "D N V", "D N V", "D N V"}}};
}

// Each word is a sentence, so that only its spelling can tell its label.
Layers word_list(std::vector<std::string> words, std::vector<std::string> labels) {
  return {{"word", std::move(words)}, {"gold", std::move(labels)}};
}

TEST(Hmm, TagsTheWordsAfterAnUnseenOne) {
  for (const char* options : {"{order: 1}", "{order: 2}"}) {
    const StageTester stage = trained(animals(), options);
    EXPECT_EQ(tags(stage, "Ж7 dog runs"), "D N V");
    EXPECT_EQ(tags(stage, "the zebra runs"), "D N V");
  }
}

TEST(Hmm, OnlyOrderTwoSeesTwoLabelsBack) {
  const Layers data{{"word", {"a m x", "b m x", "a m x", "b m x", "a m x"}},
                    {"gold", {"A M P", "B M Q", "A M P", "B M Q", "A M P"}}};
  EXPECT_EQ(tags(trained(data), "b m x"), "B M Q");
  EXPECT_EQ(tags(trained(data, "{order: 1}"), "b m x"), "B M P");
}

TEST(Hmm, ReadsSuffixesInAnyScript) {
  const StageTester stage = trained(word_list({"लड़कों", "घरों", "चलता", "खाता", "читать", "писать"},
                                              {"N", "N", "V", "V", "I", "I"}));
  EXPECT_EQ(tags(stage, "शहरों"), "N");
  EXPECT_EQ(tags(stage, "सोता"), "V");
  EXPECT_EQ(tags(stage, "думать"), "I");
}

TEST(Hmm, SuffixesAreWholeCharacters) {
  // U+0430 and U+0930 end in the same byte.
  const StageTester stage =
      trained(word_list({"ка", "ма", "x", "y", "z"}, {"A", "A", "B", "B", "B"}));
  EXPECT_EQ(tags(stage, "घर"), "B");
  EXPECT_THAT(stage.explain({{"word", {"ра"}}}).text, HasSubstr("unseen, suffix=а\n"));
}

TEST(Hmm, KeepsCapitalisedWordsApart) {
  const StageTester stage =
      trained(word_list({"Élan", "Oman", "ran", "began"}, {"P", "P", "V", "V"}));
  EXPECT_EQ(tags(stage, "Ürgan"), "P");
  EXPECT_EQ(tags(stage, "ürgan"), "V");
}

TEST(Hmm, KnowsAWordInAnotherCase) {
  const StageTester stage =
      trained(word_list({"Al", "Bo", "Cy", "Go", "éat"}, {"P", "P", "P", "V", "V"}));
  EXPECT_EQ(tags(stage, "Éat"), "V");
  EXPECT_EQ(tags(stage, "Ébt"), "P");
}

TEST(Hmm, ChunksFromAnotherLayer) {
  const StageTester stage = trained(
      {{"pos", {"DT NN VB", "NN VB DT NN"}}, {"gold", {"B-NP I-NP B-VP", "B-NP B-VP B-NP I-NP"}}},
      "{from: pos}");
  EXPECT_THAT(stage.run({{"pos", {"DT NN VB DT NN"}}})["stage.spans"],
              ElementsAre("NP[0,2) VP[2,3) NP[3,5)"));
}

TEST(Hmm, WarnsOfFeaturesOnlyWhenTrainingAndReadsNoneOfTheirLayers) {
  const std::string options = "{features: ['absent[0]']}";
  const StageTester stage = trained(animals(), options);
  EXPECT_THAT(stage.warnings(), ElementsAre(HasSubstr("ignores 'features'")));
  EXPECT_THAT(trained(animals()).warnings(), IsEmpty());

  StageTester loaded = hmm(options);
  loaded.load(stage.blob());
  EXPECT_EQ(tags(loaded, "a dog runs"), "D N V");
  EXPECT_THAT(loaded.warnings(), IsEmpty());
}

TEST(Hmm, WarnsOfATemplateFile) {
  const tagline::tests::Folder folder;
  const std::string options = "{template_file: '" + folder.write("t", "U0:%x[0,5]\n") + "'}";
  EXPECT_THAT(trained(animals(), options).warnings(),
              ElementsAre(HasSubstr("ignores 'template_file'")));
}

TEST(Hmm, TheNarrowestBeamLeavesALegalPath) {
  const StageTester stage =
      trained({{"word", {repeated("in New York", 50)}}, {"gold", {repeated("O B-LOC I-LOC", 50)}}},
              "{scheme: bilou, beam: 1}");
  EXPECT_THAT(tags(stage, "New"), testing::AnyOf("O", "U-LOC"));
  EXPECT_THAT(tags(stage, "York"), testing::AnyOf("O", "U-LOC"));
}

TEST(Hmm, APinOverrulesEveryCount) {
  const StageTester stage = trained({{"word", {repeated("the dog runs", 2000)}},
                                     {"given", {repeated("_ _ _", 2000)}},
                                     {"gold", {repeated("D N V", 2000)}}},
                                    "{pin: given}");
  EXPECT_THAT(stage.run({{"word", {"the dog runs"}}, {"given", {"V _ _"}}})["stage"],
              ElementsAre("V N V"));
}

TEST(Hmm, LabelsASentenceOf200000Tokens) {
  const StageTester stage = trained(animals(), "{nbest: 1}");
  std::istringstream labels(
      stage.run({{"word", {repeated("the dog barks", 66667)}}}, true)["stage"][0]);
  int sure_and_right = 0;
  int t = 0;
  for (std::string label; labels >> label; ++t) {
    if (label[0] == "DNV"[t % 3] && std::stod(label.substr(2)) > 0.9) ++sure_and_right;
  }
  EXPECT_EQ(sure_and_right, 200001);
}

// So many that both of the decoder's caches overflow.
TEST(Hmm, StoresThousandsOfLabelsSparsely) {
  constexpr int label_count = 3000;
  Layers data;
  for (int i = 0; i < label_count; i += 2) {
    data["word"].push_back("w" + std::to_string(i) + " w" + std::to_string(i + 1));
    data["gold"].push_back("t" + std::to_string(i) + " t" + std::to_string(i + 1));
  }
  const StageTester stage = trained(data, "{beam: 2, nbest: 1}");
  EXPECT_LT(stage.blob().size(), label_count * label_count * sizeof(float) / 10);
  EXPECT_EQ(stage.run({{"word", data["word"]}})["stage"], data["gold"]);
}

TEST(Hmm, InspectGivesRelativeFrequencies) {
  auto numbers = trained(animals()).inspect().numbers;
  EXPECT_EQ(numbers["transitions/N after D"], 1);
  EXPECT_NEAR(numbers["strongest/D/the"], 0.6, 1e-6);
}

TEST(Hmm, ExplanationAddsUpToTheOddsOfTheLabel) {
  const StageTester stage = trained(
      {{"word", {"a b a", "b b a a", "a"}}, {"gold", {"X Y X", "Y X Y X", "Y"}}}, "{beam: 0}");
  const Layers input{{"word", {"b"}}};
  double margin = 0;
  for (const auto& [name, value] : stage.explain(input).numbers) margin += value;
  const double best = std::stod(stage.run(input, true)["stage"][0].substr(2));
  EXPECT_NEAR(margin, std::log(best / (1 - best)), 1e-2);
}

TEST(Hmm, ADamagedModelIsRefusedOrStillLabelsEveryWord) {
  const std::string blob = trained(word_list({"a", "Bb"}, {"X", "Y"})).blob();
  const Layers input{{"word", {"a Bb cb A"}}};
  int refused = 0;
  const auto use = [&](const std::string& damaged) {
    StageTester stage = hmm();
    try {
      stage.load(damaged);
      EXPECT_EQ(stage.run(input, true)["stage"].size(), 1);
      stage.inspect();
      stage.explain(input);
    } catch (const std::runtime_error&) {
      ++refused;
    }
  };
  for (std::size_t size = 0; size < blob.size(); ++size) use(blob.substr(0, size));
  EXPECT_EQ(refused, blob.size());
  for (std::size_t at = 0; at < blob.size(); ++at) {
    for (const char byte : {'\x00', '\x7f', '\xff'}) use(std::string(blob).replace(at, 1, 1, byte));
  }
}

}  // namespace
