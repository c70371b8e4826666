// The steps after training: eval --errors, check --labels, select, and a grid's winner.
#include <fmt/core.h>

#include <set>
#include <sstream>

#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

class Review : public Program {
 protected:
  std::vector<nlohmann::json> records(const std::string& commands) const {
    std::vector<nlohmann::json> all;
    std::istringstream lines(run(commands));
    for (std::string line; std::getline(lines, line);) all.push_back(nlohmann::json::parse(line));
    return all;
  }

  // The model says PER for Ann, LOC for New York, and O for the rest.
  void write_disputed_gold() const {
    train_pipeline();
    folder.write("gold.txt",
                 "Ann NNP B-ORG\nsaw VBD B-X\nNew NNP O\nYork NNP B-LOC\n. . O\n\n"
                 "Bo NNP O\nsaw NN O\nNew NNP ?\nYork NNP ?\n. . O\n");
  }
};

TEST_F(Review, ErrorsHaveTheirKindAndPlace) {
  write_disputed_gold();
  const auto scores = json("tagline eval m.tagline gold.txt --errors --json");
  std::vector<std::string> found;
  for (const auto& error : scores["ner"]["errors"]) {
    EXPECT_EQ(error["file"].get<std::string>().substr(error["file"].get<std::string>().size() - 8),
              "gold.txt");
    EXPECT_GT(error["score"], 0.5);
    found.push_back(fmt::format("{} {} {}[{}] {}>{}", error["kind"].get<std::string>(),
                                error["line"].get<int>(), error["before"].get<std::string>(),
                                error["text"].get<std::string>(), error["gold"].get<std::string>(),
                                error["predicted"].get<std::string>()));
  }
  EXPECT_THAT(found, ::testing::ElementsAre("missed 2 Ann [saw] X>O", "spurious 7 [Bo] O>PER",
                                            "wrong_type 1 [Ann] ORG>PER",
                                            "wrong_boundary 3 Ann saw [New York] LOC>LOC"));
  ASSERT_EQ(scores["pos"]["errors"].size(), 1U);
  EXPECT_EQ(scores["pos"]["errors"][0]["line"], 8);
  EXPECT_THAT(run("tagline eval m.tagline gold.txt --errors"),
              HasSubstr("gold LOC [York], predicted LOC [New York]"));
}

TEST_F(Review, ErrorsAccountForTheEvaluatorsCounts) {
  run("tagline train starter -o s.tagline");
  const auto scores = json("tagline eval s.tagline --errors --json");
  for (const char* layer : {"chunk", "ner"}) {
    std::set<std::string> predicted;
    double last_score = 1;
    std::string last_kind;
    for (const auto& error : scores[layer]["errors"]) {
      if (std::exchange(last_kind, error["kind"]) == error["kind"].get<std::string>()) {
        EXPECT_LE(error["score"], last_score);
      }
      last_score = error["score"];
      if (error["predicted"] != "O") predicted.insert(error.dump());
    }
    const std::size_t wrong = scores[layer]["predicted_spans"].get<std::size_t>() -
                              scores[layer]["correct_spans"].get<std::size_t>();
    EXPECT_GT(wrong, 0U);
    EXPECT_GE(predicted.size(), wrong);
  }
  EXPECT_NEAR(scores["pos"]["errors"].size(),
              scores["pos"]["tokens"].get<double>() * (1 - scores["pos"]["accuracy"].get<double>()),
              0.01);
}

TEST_F(Review, APageKeepsTextAsTextAndReplacesOnlyAPage) {
  train_pipeline();
  folder.write("gold.txt", "<script>x NNP B-<b>\n");
  run("tagline eval m.tagline gold.txt --errors -o e.html && tagline eval m.tagline gold.txt "
      "--errors -o e.html");
  EXPECT_THAT(run("cat e.html"), HasSubstr("&lt;script&gt;x"));
  EXPECT_THAT(run("cat e.html"), Not(HasSubstr("<script>x")));
  folder.write("export.json", "[\n  {\"text\": \"a\"}\n]\n");
  EXPECT_THAT(refusal("tagline eval m.tagline gold.txt --errors -o export.json"),
              HasSubstr("export.json"));
  run("tagline eval m.tagline gold.txt -o e.json && tagline eval m.tagline gold.txt -o e.json");
  EXPECT_THAT(refusal("tagline eval m.tagline gold.txt -o e.html", 2), HasSubstr("--errors"));
}

TEST_F(Review, TheLabelThatWasSpoiltIsTheFirstSuspect) {
  std::string corpus;
  for (int i = 0; i < 60; ++i)
    corpus += fmt::format("w{} O\nflew O\nto O\nOslo B-{}\n\n", i, i == 20 ? "PER" : "LOC");
  folder.write("train.txt", corpus);
  const std::string command = "tagline check ner --train train.txt --labels --json";
  const auto report = json(command);
  ASSERT_EQ(report["suspects"].size(), 1U);
  const auto& suspect = report["suspects"][0];
  EXPECT_EQ(suspect["line"], 104);
  EXPECT_EQ(suspect["text"], "Oslo");
  EXPECT_EQ(suspect["gold"], "PER");
  EXPECT_EQ(suspect["predicted"], "LOC");
  const auto& uses = report["inconsistencies"][0]["uses"];
  EXPECT_EQ(uses[0]["count"], 59);
  EXPECT_EQ(uses[1]["places"][0]["line"], 104);
  EXPECT_EQ(report, json(command + " --threads 1"));
}

TEST_F(Review, APhraseThatWasLeftUnlabelledIsInconsistent) {
  folder.write("train.txt",
               "New B-LOC\nYork I-LOC\na O\n\nNew B-LOC\nYork I-LOC\nb O\n\nc O\nNew O\nYork "
               "O\n\nNew B-ORG\nYork I-ORG\nTimes I-ORG\n");
  const auto phrases =
      json("tagline check ner --train train.txt --labels --json")["inconsistencies"];
  ASSERT_EQ(phrases.size(), 1U);
  EXPECT_EQ(phrases[0]["text"], "New York");
  EXPECT_EQ(phrases[0]["uses"][1]["label"], "O");
  EXPECT_EQ(phrases[0]["uses"][1]["places"][0]["line"], 10);
}

TEST_F(Review, OtherRecipesCanBeChecked) {
  for (const char* recipe : {"pos", "nested", "ud"})
    EXPECT_FALSE(json(fmt::format("tagline check {} --labels --json", recipe))["suspects"].empty())
        << recipe;
  folder.write("one.txt", "Ann B-PER\nleft O\n");
  EXPECT_THAT(refusal("tagline check ner --train one.txt --labels"), HasSubstr("too few"));
}

TEST_F(Review, SelectPrefersWhatIsNewAndUnlikeTheRest) {
  train_pipeline();
  folder.write("pool.txt",
               "Ann saw New York.\nQux zed wug.\nQux zed wug.\nQux zed wug!\nBo saw New York\nFlim "
               "flam jib.\n");
  const auto chosen = records("tagline select m.tagline pool.txt --from lines -n 2 --to jsonl");
  ASSERT_EQ(chosen.size(), 2U);
  EXPECT_THAT((std::set<char>{chosen[0]["text"].get<std::string>()[0],
                              chosen[1]["text"].get<std::string>()[0]}),
              ::testing::ElementsAre('F', 'Q'));
  const Outcome all =
      attempt("tagline select m.tagline pool.txt --from lines -n 9 --to doccano --layers word,ner");
  EXPECT_THAT(all.err, HasSubstr("only 4 sentences"));
  EXPECT_THAT(
      all.out,
      HasSubstr(
          R"({"text":"Bo saw New York","label":[[0,2,"PER"],[7,15,"LOC"]],"meta":{"file":"pool.txt","line":5}})"));
  EXPECT_EQ(run(": | tagline select m.tagline -n 3 --to jsonl"), "");
}

TEST_F(Review, SelectFindsTheBestOfALongStreamWhateverTheThreads) {
  train_pipeline();
  std::string pool;
  for (int i = 0; i < 40'000; ++i)
    pool += i == 31'000 ? "Qux zed wug flim flam jib blip blop.\n"
                        : fmt::format("Ann saw New York. {}\n", i);
  folder.write("pool.txt", pool);
  const std::string command = "tagline select m.tagline --from lines -n 20 --to jsonl";
  const auto chosen = records("cat pool.txt | " + command);
  ASSERT_EQ(chosen.size(), 20U);
  EXPECT_EQ(chosen[0]["meta"]["line"], 31'001);
  EXPECT_EQ(chosen, records(command + " --threads 1 < pool.txt"));
}

TEST_F(Review, SelectedSentencesComeBackAsGold) {
  train_pipeline();
  run("echo 'Zoë saw New York. Émile saw New York.' | tagline select m.tagline -n 2 --to doccano "
      "-o next.jsonl");
  EXPECT_EQ(json("tagline eval m.tagline next.jsonl --json")["ner"]["f1"], 1);
}

TEST_F(Review, ASentencesScoreIsItsBestPathsProbability) {
  write_pipeline();
  run("tagline train p.yaml -o m.tagline --set 'stages.*.calibrate=false'");
  const auto record =
      json("echo 'Zed saw York. Wug saw Ann.' | tagline run m.tagline --nbest 1 --to jsonl");
  for (const int sentence : {0, 1}) {
    const double path =
        std::exp(record["sequences"]["tags.nbest"][sentence]["score"].get<double>());
    EXPECT_NEAR(record["sentence_scores"]["ner"][sentence], path, 1e-4);
    EXPECT_LT(path, 0.99);
  }
}

TEST_F(Review, AGridsWinnerIsReadyToTrain) {
  folder.write("grid.yaml",
               "tagline: 1\npipeline: ner\ngrid: {stages.ner_tags.recall_bias: [-50, 0, 50]}\n");
  const std::string command = "tagline experiment grid.yaml -o out --set resamples=100";
  EXPECT_THAT(run(command), HasSubstr("stages.ner_tags.recall_bias=0 "));
  run(command + " && mv out moved && tagline train moved/best.yaml -o a.tagline");
  run("tagline train ner --set stages.ner_tags.recall_bias=0 -o b.tagline");
  EXPECT_EQ(json("tagline eval a.tagline --json"), json("tagline eval b.tagline --json"));
  run("mkdir out && echo 'mine: 1' > out/best.yaml");
  EXPECT_THAT(refusal(command), HasSubstr("best.yaml"));
}

}  // namespace
}  // namespace tagline::tests
