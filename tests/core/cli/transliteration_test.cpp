#include <algorithm>

#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

class Transliteration : public Program {
 protected:
  // Learns from the starter names.
  static std::string command(const std::string& verb, const std::string& pipeline = "en-zh") {
    return "tagline " + verb + " " + source_path("pipelines/translit-" + pipeline + ".yaml") +
           " --set data.names.corpus=starter-names ";
  }
  std::string transliterate(const std::string& names, const std::string& flags = "") const {
    folder.write("names.txt", names);
    return run("tagline run m.tagline names.txt --from lines --to lines --layers target " + flags);
  }
  std::string spelt(const std::string& line) const {
    std::string out = transliterate(line + "\n");
    out.pop_back();
    return out;
  }
};

TEST_F(Transliteration, SpellsEachNameAsIfAloneAndCopiesTheRest) {
  for (const std::string pipeline : {"en-zh", "en-hi", "zh-en"}) {
    run(command("train", pipeline) + "-o m.tagline");
    const std::string a = pipeline == "zh-en" ? "马林" : "Marlin";
    const std::string b = pipeline == "zh-en" ? "卡尔顿" : "Carlton";
    const auto lines = [](const std::string& first, const std::string& second) {
      std::string text;
      for (const char* other :
           {"!", "-", "'", "’", "·", "42", "Жук", "?", "👩\u200D🔬", "❤\uFE0F"}) {
        text += first + other + "\n" + other + first + "\n" + first + other + second + "\n";
      }
      for (const char* gap : {" ", "  ", "\u3000", ", ", " & "})
        text += first + gap + second + "\n";
      return text;
    };
    EXPECT_NE(spelt(a), a);
    EXPECT_EQ(transliterate(lines(a, b)), lines(spelt(a), spelt(b))) << pipeline;
  }
}

TEST_F(Transliteration, RanksALineByTheProductOfItsNames) {
  run(command("train") + "-o m.tagline");
  const auto ranked = [&](const std::string& line) {
    const auto all = json("echo '" + line + "' | tagline run m.tagline --to jsonl --nbest 4");
    EXPECT_EQ(all["values"]["target"].size(), 1);
    return all["values"]["target"][0];
  };
  const auto a = ranked("Marlington");
  const auto b = ranked("Halbert");
  std::vector<std::pair<double, std::string>> pairs;
  for (std::size_t i = 0; i < a["values"].size(); ++i) {
    for (std::size_t j = 0; j < b["values"].size(); ++j) {
      pairs.emplace_back(
          a["scores"][i].get<double>() * b["scores"][j].get<double>(),
          a["values"][i].get<std::string>() + " " + b["values"][j].get<std::string>() + "!");
    }
  }
  std::ranges::sort(pairs, std::greater());
  const auto both = ranked("Marlington Halbert!");
  ASSERT_EQ(both["values"].size(), 4);
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_EQ(both["values"][i], pairs[i].second);
    EXPECT_NEAR(both["scores"][i].get<double>(), pairs[i].first, 1e-6);
  }
}

TEST_F(Transliteration, LearnsFromRecordsWithSpacesAndPunctuation) {
  folder.write("train.tsv",
               "Zuzu Quaqua\t祖祖·夸夸\nO'Zu\t奥祖\nZu-Qua\t祖夸\nZuqua Jr.\t祖夸 小\n" +
                   contents(source_path("corpora/starter/names-train.tsv")));
  const Outcome trained =
      attempt(command("train") + "--set data.names.train=train.tsv -o m.tagline");
  EXPECT_THAT(trained.err, HasSubstr("sounds (sparse-crf): learnt from 261 "));
  EXPECT_EQ(transliterate("Zuzu\nZuzu Quaqua\nO'Zu\n'Zuzu-\nZuzu.Zuzu\n"),
            "祖祖\n祖祖 夸夸\n奥祖\n'祖祖-\n祖祖.祖祖\n");
}

TEST_F(Transliteration, GivesOneNameALineWhateverTheLine) {
  run(command("train") + "-o m.tagline");
  EXPECT_EQ(transliterate("Carlton\n\nc a r l t o n\n \nЖ\ncarlton"),
            "卡尔顿\n\n卡尔顿\n\nЖ\n卡尔顿\n");
  const std::string out = transliterate(std::string(5000, 'b') + "\nCarlton\n");
  EXPECT_EQ(std::ranges::count(out, '\n'), 2);
  EXPECT_THAT(out, Not(HasSubstr("\t")));
  EXPECT_THAT(out, ::testing::EndsWith("\n卡尔顿\n"));
}

TEST_F(Transliteration, NbestOnlyLengthensTheSameRanking) {
  run(command("train") + "-o m.tagline");
  const auto ranked = [&](const char* count) {
    std::string line = transliterate("Marlington\n", std::string("--nbest ") + count);
    line.back() = '\t';
    return line;
  };
  EXPECT_EQ(std::ranges::count(ranked("3"), '\t'), 3);
  EXPECT_THAT(ranked("3"), StartsWith(ranked("1")));
  EXPECT_THAT(ranked("50"), StartsWith(ranked("3")));
  EXPECT_EQ(run("tagline run m.tagline names.txt --from lines --to lines"),
            "M a r l i n g t o n\t" + transliterate("Marlington\n"));
}

TEST_F(Transliteration, ScoresRepeatedSourcesAsOneCase) {
  run(command("train") + "-o m.tagline");
  const auto scores = json("tagline eval m.tagline --json");
  EXPECT_EQ(scores.size(), 1);
  EXPECT_GT(scores["target"]["accuracy"], 0.3);
  EXPECT_GT(scores["target"]["mrr"], scores["target"]["accuracy"]);
  folder.write("a.tsv", "Carlton\t卡\nMark\t卡\nc a r l t o n\t卡 尔 顿\n");
  const auto pooled = json("tagline eval m.tagline a.tsv --json")["target"];
  EXPECT_EQ(pooled["cases"], 2);
  EXPECT_EQ(pooled["accuracy"], 0.5);
}

TEST_F(Transliteration, AnUnalignablePairIsSkippedEvenInFolds) {
  folder.write("train.tsv",
               "x\t卡尔顿森\n" + contents(source_path("corpora/starter/names-train.tsv")));
  const std::string train = command("train") + "--set data.names.train=train.tsv ";
  const Outcome plain = attempt(train + "--set jackknife=5 -o m.tagline");
  EXPECT_THAT(plain.err, HasSubstr("skipped 1 of 258 pairs"));
  EXPECT_THAT(plain.err, HasSubstr("sounds (sparse-crf): learnt from 257 "));
  EXPECT_THAT(plain.err, Not(HasSubstr("jackknifed")));
  const Outcome folded =
      attempt(train + "--set jackknife=2 --set data.names.dev=train.tsv -o m.tagline");
  EXPECT_EQ(folded.status, 0) << folded.err;
  EXPECT_THAT(folded.err, HasSubstr("sounds (sparse-crf): jackknifed"));
}

TEST_F(Transliteration, TheThreadCountDoesNotChangeTheModel) {
  for (const char* pipeline : {"en-zh", "en-hi"}) {
    run(command("train", pipeline) + "-o a --threads 1");
    run(command("train", pipeline) + "-o b --threads 3 && cmp a b");
  }
}

TEST_F(Transliteration, WorksTheOtherWayRound) {
  run(command("train", "zh-en") + "-o m.tagline");
  EXPECT_EQ(transliterate("卡尔顿\n"), "carlton\n");
}

TEST_F(Transliteration, TrainingOnlyLayersStayInTraining) {
  const auto fault = [&](const std::string& change) {
    return refusal(command("check") + "--set 'stages." + change + "'");
  };
  EXPECT_THAT(fault("chunk.from=aligned.cuts"), HasSubstr("exists only in training"));
  EXPECT_THAT(fault("sounds.train_on={cuts.nbset: aligned.cuts}"), HasSubstr("mean 'cuts.nbest'"));
  EXPECT_THAT(fault("sounds.train_on={cuts.nbest: cuts}"), HasSubstr("of the stage 'aligned'"));
  EXPECT_THAT(fault("sounds.learn=names.target"), HasSubstr("there is no 'aligned' under 'data'"));
  EXPECT_THAT(fault("cuts.learn=names.target"), HasSubstr("labels sentences"));
  run(command("train") + "-o m.tagline");
  EXPECT_THAT(refusal("echo Ann | tagline run m.tagline --layers aligned"),
              HasSubstr("only in training"));
}

}  // namespace
}  // namespace tagline::tests
