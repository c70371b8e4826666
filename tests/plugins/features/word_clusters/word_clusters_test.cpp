#include <gmock/gmock.h>

#include <random>
#include <set>
#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace tagline::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

StageTester word_clusters(const std::string& options, const Sequences& text = {"a"},
                          const Settings& settings = {}) {
  StageTester stage(tests::plugin_path("word-clusters"), options, settings);
  stage.train({{"word", text}});
  return stage;
}

StageTester read_from(const std::string& paths, const std::string& options = "") {
  const tests::Folder folder;
  return word_clusters("{file: " + folder.write("paths", paths) + options + "}");
}

std::string paths_of(const StageTester& stage, const std::string& words) {
  return stage.run({{"word", {words}}})["stage.path"][0];
}

// Sentences such as "d3 n0 v7 p2", in which a word's letter is its class.
Sequences planted_text() {
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  Sequences text(500);
  for (std::string& sentence : text) {
    for (const char kind : std::string_view("dnvp")) {
      sentence += (sentence.empty() ? "" : " ") + (kind + std::to_string(random() % 8));
    }
  }
  return text;
}

TEST(WordClusters, RecoverPlantedClasses) {
  const StageTester stage = word_clusters("{clusters: 5}", planted_text());
  std::set<std::string> paths;
  for (const char kind : std::string_view("dnvp")) {
    const std::string path = paths_of(stage, kind + std::string("0"));
    paths.insert(path);
    for (int i = 1; i < 8; ++i) EXPECT_EQ(paths_of(stage, kind + std::to_string(i)), path);
  }
  EXPECT_EQ(paths.size(), 4);
}

TEST(WordClusters, LearnTheSameFromAFileAsFromTrainingTextOnAnyThreads) {
  const tests::Folder folder;
  const Sequences text = planted_text();
  std::string lines;
  for (const std::string& sentence : std::span(text).subspan(1)) lines += sentence + "\r\n\r\n";
  const std::string options =
      "{feature_names: true, text: [" + folder.write("text.txt", lines) + "]}";
  EXPECT_EQ(word_clusters(options, {text[0]}, {.threads = 3}).blob(),
            word_clusters("{feature_names: true}", text).blob());
}

TEST(WordClusters, CutFilesWithThePipelinesTokenizer) {
  const tests::Folder folder;
  const StageTester stage =
      word_clusters("{min_count: 1, text: [" + folder.write("text.txt", "I don’t.") + "]}", {"a"},
                    {.tokenizer = tests::plugin_path("icu-tokenizer")});
  EXPECT_NE(paths_of(stage, "n't"), "none");
}

TEST(WordClusters, LeaveOutWordsBelowTheThreshold) {
  const Sequences text{"a a a b b B"};
  EXPECT_THAT(paths_of(word_clusters("{}", text), "a b"), ::testing::MatchesRegex("[01]+ none"));
  EXPECT_NE(paths_of(word_clusters("{ignore_case: true}", text), "B"), "none");
}

TEST(WordClusters, GiveEachPrefixOnce) {
  const StageTester stage = read_from("0110\tcat\t5\n10\tran\t2\n", ", depths: [3, 1, 8]");
  EXPECT_EQ(stage.run({{"word", {"cat ran far"}}})["stage"][0], "0,011,0110 1,10 none");
}

TEST(WordClusters, FallBackOnLowerCaseAndThenOnTheCommonestCase) {
  const StageTester stage = read_from("00 PARIS 1\n01 Paris 9\n10 Bush 9\n11 bush 1\n");
  EXPECT_EQ(paths_of(stage, "PARIS paris Bush BUSH"), "00 01 10 11");
}

TEST(WordClusters, ReadPathsAsPeopleSaveThem) {
  const StageTester stage =
      read_from("\xEF\xBB\xBF 00\tcafe\u0301 \t5\t\r\n\r\n01\tNew York\t3\r\n10  7\r\n11 # 2");
  EXPECT_EQ(paths_of(stage, "café 7 # York"), "00 10 11 none");
}

TEST(WordClusters, NameTheLineOfAFaultInPaths) {
  for (const std::string line : {"cat\t01\t5", "01", "01\tcat\tNaN", "01 a b 3"}) {
    EXPECT_THAT([&] { read_from("0\ta\t1\n" + line); },
                ThrowsMessage<std::runtime_error>(HasSubstr("paths:2: expected a path")));
  }
  EXPECT_THAT([] { read_from("\n"); }, ThrowsMessage<std::runtime_error>(HasSubstr("no clusters")));
}

}  // namespace
}  // namespace tagline::testing
