#include <algorithm>
#include <random>
#include <set>

#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

class Check : public Program {
 protected:
  // Sets up pipelines/ner.yaml on train.txt and test.txt, with further keys for the data entry.
  static std::string on_files(const std::string& keys = "") {
    return " $SOURCE/pipelines/ner.yaml --set 'data.main={train: train.txt, test: test.txt, "
           "columns: [word, ner], " +
           keys + "}'";
  }
  static std::string on_corpus(const std::string& name) {
    return " $SOURCE/pipelines/ner.yaml --set 'data.main={corpus: " + name + "}'";
  }
  void write_faulty_files() const {
    folder.write("train.txt", "Ann B-PER\nleft O\n\nto O\nOslo I-LOC\n\nBo -PER\nCy -PER\nlost\n");
    folder.write("test.txt", "Acme B-ORG\n\nAnn B-PER\nleft O\n\nDi B-PER\n");
  }
};

TEST_F(Check, FindsEachFaultWithItsLine) {
  write_faulty_files();
  auto data = json("tagline check --json" + on_files("malformed: skip"))["data"]["main"];
  auto& train = data["train"]["columns"]["ner"];
  EXPECT_EQ(train["labels"]["O"], 2);
  EXPECT_EQ(train["stray_labels"]["-PER"]["count"], 2);
  EXPECT_EQ(train["stray_labels"]["-PER"]["first"], folder.path("train.txt:7"));
  EXPECT_EQ(train["scheme"], "iob2");
  EXPECT_EQ(train["ill_formed_spans"]["first"], folder.path("train.txt:5"));
  EXPECT_EQ(data["train"]["skipped_lines"]["first"], folder.path("train.txt:9"));
  EXPECT_EQ(data["test"]["unknown_word_rate"], 0.5);
  EXPECT_EQ(data["test"]["also_in_train"]["first"][0], folder.path("test.txt:3"));
  EXPECT_EQ(data["test"]["columns"]["ner"]["missing_from_train"]["B-ORG"]["count"], 1);
}

TEST_F(Check, TheMapThatItOffersMendsTheStrays) {
  write_faulty_files();
  const std::string map = R"(relabel: {"-PER": O})";
  EXPECT_THAT(run("tagline check" + on_files("malformed: skip")), HasSubstr(map));
  EXPECT_THAT(run("tagline check" + on_files("malformed: skip, " + map)),
              testing::AllOf(HasSubstr("relabelled '-PER' as 'O': 2"), Not(HasSubstr("stray"))));
}

TEST_F(Check, TrainingWarnsInBriefAndOnlyOfFaults) {
  write_faulty_files();
  const std::string warnings = run("tagline train -q -o m" + on_files("malformed: skip") + " 2>&1");
  for (const char* fault : {"2 stray labels", "1 ill-formed span", "1 label missing from train",
                            "1 test sentence also in train", "1 malformed line"}) {
    EXPECT_THAT(warnings, HasSubstr(fault));
  }
  EXPECT_EQ(std::ranges::count(warnings, '\n'), 5);
  EXPECT_EQ(run("tagline train -q -o m $SOURCE/pipelines/starter.yaml 2>&1"), "");
}

TEST_F(Check, NoticesSwappedColumns) {
  std::string rows;
  for (int i = 0; i < 300; ++i) rows += "O w" + std::to_string(i) + "\n\n";
  folder.write("train.txt", rows);
  folder.write("test.txt", "O w\n");
  EXPECT_THAT(refusal("tagline check" + on_files()),
              HasSubstr("train.txt:1: the columns 'word' and 'ner' seem to be swapped"));

  rows.clear();
  for (int i = 0; i < 300; ++i) rows += "a w" + std::to_string(i) + "\n\n";
  folder.write("train.txt", rows);
  EXPECT_THAT(run("tagline check" + on_files()),
              HasSubstr("main.ner has 300 different labels, for only 1 different word;"));

  rows.clear();
  for (int i = 0; i < 600; ++i) {
    rows += "w" + std::to_string(i) + " t" + std::to_string(i / 2) + "\n\n";
  }
  folder.write("train.txt", rows);
  EXPECT_THAT(run("tagline check" + on_files()), Not(HasSubstr("different labels")));
}

TEST_F(Check, OneSlipNeitherChangesTheSchemeNorHides) {
  std::string rows;
  for (int i = 0; i < 60; ++i) rows += "New B-LOC\nYork I-LOC\n\n";
  folder.write("train.txt", rows + "Oslo S-LOC\n\nRome B-LCO\n\nSan ?\nJose I-LOC\n");
  folder.write("test.txt", "Bern B-LOC\n");
  auto report = json("tagline check --json" + on_files());
  auto& column = report["data"]["main"]["train"]["columns"]["ner"];
  EXPECT_EQ(column["scheme"], "iob2");
  EXPECT_EQ(column["ill_formed_spans"]["count"], 1);
  EXPECT_THAT(report["warnings"].dump(), HasSubstr("rare span type in train (LCO 1)"));
}

TEST_F(Check, CountsMatchBruteForceOnRandomData) {
  std::mt19937 random(7);
  const std::vector<std::string> labels{"O", "O", "B-A", "B-A", "B-B", "B-B", "I-A", "I-B", "-A"};
  std::set<std::string> in_train;
  int leaks = 0;
  int ill_formed = 0;
  for (const std::string split : {"train", "test"}) {
    std::string rows;
    for (int sentence = 0; sentence < 200; ++sentence) {
      std::string words;
      std::string previous = "O";
      for (auto length = 1 + random() % 5; length > 0; --length) {
        words += static_cast<char>('a' + random() % 4);
        const std::string& label = labels[random() % labels.size()];
        rows += words.back() + (" " + label) + "\n";
        ill_formed += split == "test" && label[0] == 'I' && previous.substr(1) != label.substr(1);
        previous = label;
      }
      rows += "\n";
      if (split == "train") in_train.insert(words);
      leaks += split == "test" && in_train.contains(words);
    }
    folder.write(split + ".txt", rows);
  }
  auto test = json("tagline check --json" + on_files())["data"]["main"]["test"];
  EXPECT_EQ(test["also_in_train"]["count"], leaks);
  EXPECT_EQ(test["columns"]["ner"]["ill_formed_spans"]["count"], ill_formed);
}

TEST_F(Check, CompilesWordLists) {
  folder.write("list.txt", "Oslo\nTroms\xF8\n");
  EXPECT_THAT(refusal("tagline check $SOURCE/pipelines/ner.yaml --set 'stages.places={use: "
                      "gazetteer, lists: {city: list.txt}}'"),
              HasSubstr("list.txt:2"));
}

TEST_F(Check, FindsTheKnownFaultsOfHiIlner) {
  SKIP_WITHOUT_CORPORA();
  const std::string report = run("tagline check" + on_corpus("hi-ilner"));
  for (const char* fault : {"196 stray labels", "train.txt:213885", "235 test sentences"}) {
    EXPECT_THAT(report, HasSubstr(fault));
  }
}

TEST_F(Check, EveryCatalogueCorpusLoadsWithItsKnownSize) {
  SKIP_WITHOUT_CORPORA();
  const std::map<std::string, std::vector<int>> sentences{
      {"conll2000", {8936, 2012}},
      {"conll2002-es", {8323, 1915, 1517}},
      {"en-ewt", {12544, 2001, 2077}},
      {"hu-szeged", {910, 441, 449}},
      {"ru-taiga", {1435, 945, 884}},
      {"tr-imst", {3664, 988, 983}},
      {"vi-vtb", {1400, 800, 800}},
      {"uner-en-ewt", {12543, 2001, 2077}},
      {"wnut17", {3394, 1009, 1287}},
      {"hi-ilner", {11076, 1389, 1388}},
      {"hi-hdtb", {1659, 1684}},
      {"hi-shallow", {10454, 1866, 1910}},
      {"hi-gazetteer", {8726}},
      {"translit-en-zh", {46620, 5828, 5828}},
      {"translit-en-hi-dakshina", {44204, 4358, 4502}},
      {"reldesc-nyt", {536}}};
  folder.write("p.yaml", "stages: {word: {use: icu-tokenizer}}");
  const auto catalogue = json("TAGLINE_CATALOG= tagline corpus list --json");
  for (const auto& [name, entry] : catalogue.items()) {
    if (entry["state"] == "bundled") continue;
    auto data =
        json("tagline check p.yaml --json --set 'data.d={corpus: " + name + "}'")["data"]["d"];
    std::vector<int> found;
    for (const char* split : {"train", "dev", "test"}) {
      if (data.contains(split)) found.push_back(data[split]["sentences"]);
    }
    EXPECT_EQ(found, sentences.at(name)) << name;
    EXPECT_EQ(run("tagline corpus verify " + name), name + ": ok\n");
  }
}

}  // namespace
}  // namespace tagline::tests
