#include <gmock/gmock.h>

#include <algorithm>
#include <iterator>
#include <random>
#include <set>
#include <sstream>
#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace tagline::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// A list is named for its file, up to the dot. The files are gone by the time that the stage runs.
StageTester gazetteer(const std::map<std::string, std::string>& files,
                      const std::string& options = "", const Settings& settings = {}) {
  const tests::Folder folder;
  std::string lists;
  for (const auto& [name, text] : files) {
    lists += name.substr(0, name.find('.')) + ": '" + folder.write(name, text) + "', ";
  }
  StageTester stage(tests::plugin_path("gazetteer"), "{lists: {" + lists + "}, " + options + "}",
                    settings);
  stage.train();
  return stage;
}

std::string spans_in(const StageTester& stage, const std::string& sentence) {
  return stage.run({{"word", {sentence}}})["stage.spans"][0];
}

std::string found(const std::string& entries, const std::string& sentence,
                  const std::string& options = "") {
  return spans_in(gazetteer({{"x.txt", entries}}, options), sentence);
}

TEST(Gazetteer, WritesOverlappingListsInThreeWays) {
  Layers layers = gazetteer({{"city", "Elm\nNew Elm\n"}, {"club", "Elm Park Rovers\nRovers\n"}})
                      .run({{"word", {"New Elm Park Rovers won", "Elm Park", "Rovers"}}});
  EXPECT_THAT(layers["stage"],
              ElementsAre("B-city L-city,B-club I-club L-club _", "U-city _", "U-club"));
  EXPECT_THAT(layers["stage.spans"], ElementsAre("city[0,2) club[1,4)", "city[0,1)", "club[0,1)"));
  EXPECT_THAT(layers["stage.tags"], ElementsAre("O B-club I-club L-club O", "U-city O", "U-club"));
}

TEST(Gazetteer, TakesTheLeftmostAndThenTheLongest) {
  EXPECT_EQ(found("Elm Rovers\nRovers\nElm", "Elm Rovers"), "x[0,2)");
  EXPECT_EQ(found("a b\nb c d\nc", "a b c d"), "x[0,2) x[2,3)");
}

TEST(Gazetteer, NormalisesUnicodeWithoutATokenizer) {
  EXPECT_EQ(found("\u095Bीरकपुर", "ज\u093Cीरकपुर"), "x[0,1)");
  EXPECT_EQ(found("Zu\u0308rich\nO’Neil\nक्\u200Dषमा", "Z\u00FCrich O'Neil क्षमा"),
            "x[0,1) x[1,2) x[2,3)");
}

TEST(Gazetteer, MindsCaseUnlessToldNotTo) {
  EXPECT_EQ(found("US", "tell us"), "");
  EXPECT_EQ(found("US\nSTRASSE\nÉze", "us Straße éZE", "ignore_case: true"),
            "x[0,1) x[1,2) x[2,3)");
}

TEST(Gazetteer, MatchesHoweverEachSideWasCut) {
  for (const std::string& tokenizer : {std::string(), tests::plugin_path("icu-tokenizer")}) {
    const StageTester stage =
        gazetteer({{"x", "st. elmo\nwell-known\nU . S .\n北京大学\ndon't go"}}, "ignore_case: true",
                  {.tokenizer = tokenizer});
    EXPECT_EQ(spans_in(stage, "St . Elmo St. Elmo St.Elmo"), "x[0,3) x[3,5) x[5,6)");
    EXPECT_EQ(spans_in(stage, "well - known well-known well known"), "x[0,3) x[3,4)");
    EXPECT_EQ(spans_in(stage, "U.S. 北京 大学 北 京 大 学 Don't go"),
              "x[0,1) x[1,3) x[3,7) x[7,9)");
  }
}

TEST(Gazetteer, MatchesWholeWordsOnly) {
  EXPECT_EQ(found("the rapist\nnotable\nYork", "therapist not able York-based Yorkshire"), "");
}

TEST(Gazetteer, AgreesWithTryingEveryRange) {
  std::mt19937 random(1);
  const auto phrase = [&](std::size_t words) {
    std::string text;
    while (words-- > 0) text += {"abc"[random() % 3], ' '};
    return text.substr(0, text.size() - 1);
  };
  std::map<std::string, std::string> files;
  std::map<std::string, std::set<std::string>> lists;
  for (int entry = 0; entry < 30; ++entry) {
    const std::string name(1, "xyz"[entry % 3]);
    files[name] += *lists[name].insert(phrase(1 + random() % 5)).first + "\n";
  }
  const std::size_t length = 500;
  const std::string sentence = phrase(length);

  std::multiset<std::string> expected;
  for (const auto& [name, entries] : lists) {
    for (std::size_t begin = 0; begin < length; ++begin) {
      for (std::size_t end = std::min(length, begin + 5); end > begin; --end) {
        if (!entries.contains(sentence.substr(2 * begin, 2 * (end - begin) - 1))) continue;
        expected.insert(name + "[" + std::to_string(begin) + "," + std::to_string(end) + ")");
        begin = end - 1;
        break;
      }
    }
  }
  std::istringstream spans(spans_in(gazetteer(files), sentence));
  EXPECT_EQ(std::multiset(std::istream_iterator<std::string>(spans), {}), expected);
}

TEST(Gazetteer, HoldsMoreEntriesThanAreTokenizedAtOnce) {
  std::string entries;
  for (int number = 0; number < 20'000; ++number) entries += "No " + std::to_string(number) + "\n";
  EXPECT_EQ(found(entries, "No 0 No 8192 No 19999 No 20000"), "x[0,2) x[2,4) x[4,6)");
}

TEST(GazetteerList, IsReadAsPeopleSaveIt) {
  const StageTester stage =
      gazetteer({{"x",
                  "\uFEFFOslo \r\n\r\n \u00A0\r\nOslo\r\nNew\u00A0Delhi\t\t\r\n"
                  "\"Washington, D.C.\",,\r\nRome;\r\n;;\r\n\tBonn\r\n"
                  "\"The \"\"Hub\"\"\"\r\n\"Weird Al\" Bay\r\nParis, Texas"}});
  EXPECT_EQ(stage.inspect().numbers.at("entries/x"), 8);
  EXPECT_EQ(spans_in(stage, "Oslo New Delhi Washington , D.C. Rome Bonn Paris , Texas"),
            "x[0,1) x[1,3) x[3,6) x[6,7) x[7,8) x[8,11)");
  EXPECT_EQ(spans_in(stage, "The \" Hub \" \" Weird Al \" Bay"), "x[0,4) x[4,9)");
}

TEST(GazetteerList, MayBeAColumnOfATable) {
  for (const char* table : {"en\thi\nRam\tराम\nSita\n", "en,hi\n\"Ram, Jr\",राम\n",
                            "\"en\";\"hi\"\n\"Ram\";\"राम\";\n"}) {
    EXPECT_EQ(found(table, "hi Ram राम", "column: 2, header: true"), "x[2,3)") << table;
    EXPECT_EQ(found(table, "hi Ram राम", "column: 2"), "x[0,1) x[2,3)") << table;
    EXPECT_EQ(found("Names, 2020\n\n" + std::string(table), "hi राम", "column: Hi"), "x[1,2)");
  }
}

TEST(GazetteerList, MayHaveLineBreaksInCsvCells) {
  const StageTester stage = gazetteer(
      {{"x.csv", "Oslo,\"big,\n\nRome, too\"\n5\" Rock,\n\"New\nDelhi\",\n"}}, "column: 1");
  EXPECT_EQ(spans_in(stage, "Oslo Rome New Delhi 5\" Rock"), "x[0,1) x[2,4) x[4,6)");
}

TEST(GazetteerList, IsRefusedWhereItIsUnclear) {
  const auto refused = [](const char* why) {
    return ThrowsMessage<std::runtime_error>(HasSubstr(why));
  };
  EXPECT_THAT([] { gazetteer({{"x.txt", "Oslo\nRam\t12"}}); },
              refused("x.txt:2: expected one entry but found 2 columns; set 'column'"));
  EXPECT_THAT([] { gazetteer({{"x.csv", "Oslo,Norway"}}); }, refused("x.csv:1: expected one"));
  EXPECT_THAT([] { gazetteer({{"x", "a\tb"}}, "column: c"); }, refused("names a column 'c'"));
  EXPECT_THAT([] { gazetteer({{"x", std::string(2000, 'a')}}); }, refused("x:1: an entry of 2000"));
  EXPECT_THAT([] { gazetteer({{"x.csv", "a\n\"b\nc"}}); }, refused("x.csv:2: a quoted cell never"));
  EXPECT_THAT([] { gazetteer({{"O", "a"}}); }, refused("choose another name"));
}

TEST(GazetteerList, WarnsIfEmpty) {
  const StageTester stage = gazetteer({{"x.txt", "\n \n"}});
  EXPECT_THAT(stage.warnings(), ElementsAre(HasSubstr("x.txt has no entries")));
  EXPECT_EQ(spans_in(stage, "a"), "");
  EXPECT_EQ(spans_in(gazetteer({}), "a"), "");
}

TEST(GazetteerList, MayComeFromCldr) {
  EXPECT_EQ(spans_in(gazetteer({{"at", "Elm"}}, "cldr_places: at"),
                     "Elm Myanmar South America Oslo Trinidad and Tobago table"),
            "at[0,1) at[1,2) at[2,4) at[4,5) at[5,8)");
  EXPECT_EQ(spans_in(gazetteer({}, "cldr_places: at", {.language = "hi"}), "भारत कोलकाता India"),
            "at[0,1) at[1,2)");
  EXPECT_THAT(gazetteer({}, "cldr_places: at", {.language = "tlh"}).warnings(),
              ElementsAre(HasSubstr("no place names in the language 'tlh'")));
}

TEST(Gazetteer, RefusesOrSurvivesADamagedBlob) {
  const std::string blob = gazetteer({}, "cldr_places: at", {.language = "tlh"}).blob();
  int refusals = 0;
  for (std::size_t at = 0; at < blob.size(); ++at) {
    std::string damaged = blob;
    damaged[at] = static_cast<char>(~damaged[at]);
    StageTester stage(tests::plugin_path("gazetteer"), "{cldr_places: at}");
    try {
      stage.load(damaged);
    } catch (const std::runtime_error&) {
      ++refusals;
      continue;
    }
    EXPECT_EQ(spans_in(stage, "a b c d e f"), "");
  }
  EXPECT_GT(refusals, 0);
}

}  // namespace
}  // namespace tagline::testing
