#include "program.hpp"

namespace tagline::tests {
namespace {

class Relations : public Program {
 protected:
  static std::string train(const std::string& changes = "") {
    return "tagline train " + source_path("pipelines/relations.yaml") +
           " -o m.tagline --set data.wsj.corpus=starter --set data.web.corpus=starter"
           " --set data.nyt.corpus=starter-relations --set jackknife=0 " +
           changes;
  }

  // Returns the number of spans.
  std::size_t expect_triple() const {
    const auto spans = json(
        "echo 'Maria Okafor, the president of Norvik Bank, thanked Tom Berg.' |"
        "tagline run m.tagline --to jsonl --layers relation")["spans"]["relation"];
    const auto argument = [&](const char* role) {
      return spans.at(spans.at(1).at("links").at(role).at(0).get<std::size_t>())["text"];
    };
    EXPECT_EQ(spans.at(1)["text"], "the president");
    EXPECT_EQ(argument("person"), "Maria Okafor");
    EXPECT_EQ(argument("organisation"), "Norvik Bank");
    return spans.size();
  }
};

TEST_F(Relations, GoFromRawTextToLinkedSpans) {
  run(train());
  EXPECT_EQ(expect_triple(), 3);
  const auto shown = json("echo 'Tom Berg left.' | tagline run m.tagline --to jsonl")["spans"];
  EXPECT_TRUE(shown.contains("relation") && !shown.contains("descriptor"));
  const auto scores = json("tagline eval m.tagline --json");
  EXPECT_EQ(scores["descriptor"]["gold_spans"], 10);
  EXPECT_GT(scores["descriptor"]["f1"], 0.7);
  EXPECT_FALSE(scores.contains("relation"));
}

TEST_F(Relations, AreFoundByAChainToo) {
  run(
      train("--set 'stages.descriptor={use: bilou, from: tags}' --set 'stages.tags={use: crf, "
            "learn: nyt.relation, scheme: bilou, features: [\"pairs[-2..2]\"]}'"));
  expect_triple();
}

TEST_F(Relations, NeedDataThatProvidesTheWholeView) {
  EXPECT_THAT(refusal(train("--set 'data.nyt.provides={pairs: word}'")),
              HasSubstr("under the data's 'provides'"));
  EXPECT_THAT(refusal(train("--set data.nyt.provides.pears=word")),
              HasSubstr("cannot provide 'pears'"));
  EXPECT_THAT(refusal(train("--set data.nyt.provides.pairs=words")),
              HasSubstr("no column 'words'"));
}

}  // namespace
}  // namespace tagline::tests
