// What every backend inherits, seen through the CRF.
#include <cmath>
#include <sstream>

#include "trained.hpp"

namespace {

std::vector<std::string> fields_of(const std::string& text) {
  std::istringstream in(text);
  return {std::istream_iterator<std::string>(in), {}};
}

TEST(Tagger, ConvertsToItsScheme) {
  auto layers = trained("features: ['word[-1..1]'], scheme: bilou", people)
                    .run({{"word", {"Ann Lee left Oslo", ""}}});
  EXPECT_THAT(layers["stage"], ElementsAre("B-PER L-PER O U-LOC", ""));
  EXPECT_THAT(layers["stage.spans"], ElementsAre("PER[0,2) LOC[3,4)", ""));
}

TEST(Tagger, KeepsTheCorpusLabelsWithNoScheme) {
  for (const std::string gold : {"BEGIN-X LAST-X OUT", "X X O", "NN IN DT", "I-X B-X O"}) {
    EXPECT_EQ(
        labels_of(trained("features: [word]", {{"word", {"a b c"}}, {"gold", {gold}}}), "a b c"),
        gold);
  }
  const Layers bare{{"word", {"a b c"}}, {"gold", {"X X O"}}};
  EXPECT_EQ(labels_of(trained("features: [word], scheme: iob2", bare), "a b c"), "B-X I-X O");
}

TEST(Tagger, DecodesOnlyLegalSequences) {
  const auto crf = trained("features: [word], nbest: 1000", people);
  auto layers = crf.run({{"word", {"Lee Oslo Lee"}}});
  for (const std::string& path : layers["stage.nbest"]) {
    EXPECT_THAT(path, testing::Not(testing::ContainsRegex("(^|O |LOC )I-PER")));
  }
}

TEST(Tagger, ScoresASpanAsAllThePathsThatHaveIt) {
  Layers data = people;
  data["word"].emplace_back("met Bob left");
  data["gold"].emplace_back("O B-PER O");
  // For each scheme, the paths of three tokens in which the middle one alone is a PER.
  for (const auto& [scheme, pattern] :
       std::map<std::string, std::string>{{"io", "(O|.-LOC) I-PER (O|.-LOC)"},
                                          {"iob1", "((O|.-LOC) I-PER|I-PER B-PER) (O|.-LOC|B-PER)"},
                                          {"iob2", ".* B-PER (O|B-.*)"},
                                          {"bilou", ".* U-PER .*"}}) {
    auto layers =
        trained("features: [word], nbest: 1000, algorithm: lbfgs, l2: 0.1, scheme: " + scheme, data)
            .run({{"word", {"met Bob left"}}}, true);
    double all = 0;
    double with_span = 0;
    for (std::size_t i = 0; i < layers["view"].size(); ++i) {
      const double probability = std::exp(std::stod(fields_of(layers["view"][i])[2]));
      all += probability;
      if (testing::Value(layers["stage.nbest"][i], testing::MatchesRegex(pattern)))
        with_span += probability;
    }
    EXPECT_NEAR(all, 1, 1e-4) << scheme;
    ASSERT_THAT(layers["stage.spans"][0], testing::StartsWith("PER[1,2):")) << scheme;
    EXPECT_NEAR(std::stod(layers["stage.spans"][0].substr(9)), with_span, 1e-4) << scheme;
  }
}

TEST(Tagger, ObeysPinsAndIgnoresImpossibleOnes) {
  Layers data = people;
  data["pins"] = data["word"];
  for (const std::string scheme : {"io", "iob1", "iob2", "bilou"}) {
    const auto crf = trained("features: [word], pin: pins, scheme: " + scheme, data);
    const auto spans = [&](const std::string& layer, const std::string& pins) {
      return crf.run({{"word", {"we met Ann Lee"}}, {layer, {pins}}})["stage.spans"][0];
    };
    EXPECT_EQ(spans("pins", "U-LOC O _ ?"), "LOC[0,1) PER[2,4)") << scheme;
    EXPECT_EQ(spans("pins", "B-ALIEN I-ALIEN O O"), "PER[2,4)") << scheme;
    EXPECT_THAT(spans("pins:spans", "PER[2,3) LOC[1,4)"), HasSubstr("PER[2,3)")) << scheme;
  }
}

TEST(Tagger, TradesPrecisionForRecall) {
  EXPECT_EQ(labels_of(trained("features: [word], recall_bias: -50", people), "met Bob"), "O O");
  EXPECT_THAT(labels_of(trained("features: [word], recall_bias: 50", people), "met"),
              HasSubstr("B-"));
}

TEST(Tagger, NamesEachTokensFeatures) {
  const auto features = [](const std::string& text) {
    const Layers data{{"word", {"to be"}}, {"v:attributes", {"x:2,y _"}}, {"gold", {"A B"}}};
    return trained("features: ['" + text + "']", data).run(data)["stage.features"][0];
  };
  EXPECT_EQ(features("word[-1]|word[1]"), "word[-1]|word[1]=<s>|be word[-1]|word[1]=to|</s>");
  EXPECT_EQ(features("word[-1]={to}|word"), "_ word[-1]={to}|word[0]=be");
  EXPECT_EQ(features("word[any -3..-1]"), "_ word[any -3..-1]=to");
  EXPECT_EQ(features("v|word"), "v[0]|word[0]=x|to:2,v[0]|word[0]=y|to _");
}

TEST(Tagger, PointsAtTheTemplateThatIsWrong) {
  EXPECT_THAT(
      [] { crf_with("features: [word,\n  'pos[1']"); },
      ThrowsMessage<std::runtime_error>(testing::AllOf(HasSubstr(":2:3"), HasSubstr("']'"))));
}

TEST(Tagger, ShowsAndExplainsItsWeights) {
  const auto crf = trained("features: [word], kinship: false", people);
  EXPECT_GT(crf.inspect(1).numbers["strongest/B-LOC/word[0]=Oslo"], 0);
  EXPECT_GT(crf.inspect().numbers["transitions/I-PER after B-PER"], 0);
  EXPECT_GT(crf.explain({{"word", {"left Oslo"}}}, 1).numbers["units/1/B-LOC/word[0]=Oslo"], 0);
  EXPECT_EQ(trained("features: [word], feature_names: false", people).blob().find("Oslo"),
            std::string::npos);
}

TEST(Tagger, RefusesOrSurvivesADamagedModel) {
  auto crf = trained("features: [word, 'label[-1]|word'], scheme: bilou, prune: 0.3", people);
  const std::string sound = crf.blob();
  int refusals = 0;
  for (std::size_t at = 0; at < sound.size(); at += 3) {
    std::string damaged = sound;
    damaged[at] = static_cast<char>(~damaged[at]);
    try {
      crf.load(damaged);
      crf.run(people, true);
      crf.inspect();
    } catch (const std::runtime_error&) {
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 0);
}

}  // namespace
