#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

class Recipes : public Program {
 protected:
  // The labels that a recipe finds in a file of its own.
  nlohmann::json labels(const std::string& recipe, const std::string& text) const {
    folder.write("my.txt", text);
    return json("tagline check " + recipe +
                " --train my.txt --json")["data"]["main"]["train"]["columns"][recipe]["labels"];
  }
  std::string why_refused(const std::string& text) const {
    folder.write("my.txt", text);
    return refusal("tagline train ner --train my.txt -o m");
  }
};

TEST_F(Recipes, TrainByNameOnTheUsersFilesAlone) {
  write_pipeline();
  folder.write("test.txt", "Bo B-PER\nsaw O\n");
  run("mkdir ner && tagline train ner --train train.txt --test test.txt --language de -o m");
  const auto pipeline = json("tagline inspect m --pipeline --json");
  EXPECT_EQ(pipeline["language"], "de");
  EXPECT_EQ(pipeline["data"]["main"].size(), 2);
  EXPECT_EQ(json("tagline eval m --json")["ner"]["f1"], 1);
}

TEST_F(Recipes, TakeTheWordFirstAndTheLabelLastUnlessAHeaderSays) {
  const nlohmann::json expected{{"B-PER", 1}, {"O", 1}};
  EXPECT_EQ(labels("ner", "Ann B-PER\nleft O\n"), expected);
  EXPECT_EQ(labels("ner", "-DOCSTART- -X- O\n\nAnn NNP B-NP B-PER\nleft VBD B-VP O\n"), expected);
  EXPECT_EQ(labels("ner", "# text = Ann left\nAnn Lee\tNNP\tB-PER\nleft\tVBD\tO\n"), expected);
  const std::string table = "id\tTag\tToken\tPOS\r\n1\tB-PER\tAnn\tNNP\r\n2\tO\tleft\tVBD\r\n";
  EXPECT_EQ(labels("ner", table), expected);
  EXPECT_EQ(labels("pos", table), (nlohmann::json{{"NNP", 1}, {"VBD", 1}}));
  EXPECT_EQ(labels("chunk", "Ann NNP B-NP\nleft VBD O\n"), (nlohmann::json{{"B-NP", 1}, {"O", 1}}));
}

TEST_F(Recipes, RefuseToGuessWhereThatWouldBeWrong) {
  EXPECT_THAT(why_refused("1 Ann B-PER\n2 left O\n"), HasSubstr("the first holds numbers"));
  EXPECT_THAT(why_refused("Ann B-PER NNP\nleft O VBD\n"), HasSubstr("span tags are in column 2"));
  EXPECT_THAT(why_refused("Ann B-PER 0\nleft O 4\n"), HasSubstr("--columns word,ner"));
  EXPECT_THAT(why_refused("word pos\nAnn NNP\n"), HasSubstr("has no column 'ner'"));
  run("printf '1 Ann B-PER\\n' > my.txt && tagline check ner --train my.txt --columns _,word,ner");
}

TEST_F(Recipes, KeepTheFormatThatTheirStagesNeed) {
  folder.write("features.txt", "A\tx\n\nB\ty\n");
  EXPECT_THAT(run("tagline train crfsuite --train features.txt -o m && "
                  "tagline run m features.txt --from crfsuite --layers label"),
              ::testing::MatchesRegex("A\\s+B\\s+"));
  EXPECT_GT(
      json("tagline check translit-en-zh --json --train $SOURCE/corpora/starter/names-train.tsv")
          ["data"]["names"]["train"]["sentences"],
      200);
}

TEST_F(Recipes, SayHowToNameOneAndItsData) {
  write_pipeline();
  EXPECT_THAT(refusal("tagline check nerr"), HasSubstr("did you mean 'ner'?"));
  EXPECT_THAT(refusal("tagline check ner.yaml"), HasSubstr("for the ready recipe, say 'ner'"));
  EXPECT_THAT(refusal("tagline check ner --train absent"), HasSubstr("--train: cannot read"));
  EXPECT_THAT(refusal("tagline check ner --test train.txt", 2), HasSubstr("--test needs --train"));
  EXPECT_THAT(refusal("tagline check english --train train.txt"), HasSubstr("data are wsj, web"));
  EXPECT_THAT(refusal("tagline run ner train.txt"), HasSubstr("tagline train ner -o MODEL"));
}

}  // namespace
}  // namespace tagline::tests
