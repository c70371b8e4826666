#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <random>
#include <sstream>
#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace tagline::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;
using ::testing::ThrowsMessage;

StageTester word_vectors(const std::string& lines, const std::string& options = "") {
  const tests::Folder folder;
  StageTester stage(tests::plugin_path("word-vectors"),
                    "{file: " + folder.write("vectors", lines) + options + "}");
  stage.train();
  return stage;
}

std::string numbers_of(const StageTester& stage, const std::string& word) {
  return stage.run({{"word", {word}}})["stage"][0];
}

std::vector<float> vector_of(const StageTester& stage, const std::string& word) {
  std::vector<float> vector;
  std::istringstream items(numbers_of(stage, word));
  for (std::string item; std::getline(items, item, ',');) {
    vector.push_back(std::stof(item));
  }
  return vector;
}

TEST(WordVectors, KeepTheDirectionAtAnyScale) {
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  for (const double scale : {1e-30, 1.0, 1e30}) {
    std::vector<float> expected(50);
    std::ostringstream line("w", std::ios::ate);
    float square = 0;
    for (float& value : expected) {
      value = std::normal_distribution<float>()(random);
      line << ' ' << value * scale;
      square += value * value;
    }
    for (float& value : expected) value *= 2 / std::sqrt(square);
    EXPECT_THAT(vector_of(word_vectors(line.str(), ", norm: 2"), "w"),
                Pointwise(FloatNear(0.01F), expected));
  }
}

// Twelve points round a circle, whose plane is oblique and far from the origin, with a little noise
// across it. Two components must find the plane, and so the angles between the points.
TEST(WordVectors, ReduceToThePlaneThatVariesMost) {
  const double step = std::numbers::pi / 6;
  std::ostringstream lines;
  for (int i = 0; i < 12; ++i) {
    const double x = std::cos(i * step);
    const double y = std::sin(i * step);
    const double noise = i % 2 == 0 ? 0.3 : -0.3;
    lines << 'w' << i << " 3 " << x + y + noise << ' ' << x - y - noise << ' ' << x + y - noise
          << ' ' << x - y + noise << '\n';
  }
  const StageTester stage = word_vectors(lines.str(), ", max_dimensions: 2, norm: 1");
  const std::vector<float> first = vector_of(stage, "w0");
  for (int i = 0; i < 12; ++i) {
    const std::vector<float> other = vector_of(stage, "w" + std::to_string(i));
    ASSERT_EQ(other.size(), 2);
    EXPECT_NEAR(first[0] * other[0] + first[1] * other[1], std::cos(i * step), 0.03);
  }
}

TEST(WordVectors, ReduceFewerWordsThanDimensions) {
  const StageTester stage = word_vectors("a 1 0 0 0\nb 0 1 0 0\n", ", max_dimensions: 3, norm: 2");
  const std::vector<float> a = vector_of(stage, "a");
  EXPECT_FLOAT_EQ(std::abs(a[0]), 2);
  EXPECT_THAT(vector_of(stage, "b"), ElementsAre(-a[0], 0, 0));
}

TEST(WordVectors, ReadEveryDialectAlike) {
  const std::string glove = word_vectors("1 3 4\nNew York -1 0\n. . . 0.5 1\ncafé 0 1\n").blob();
  for (const char* other :
       {"4 2\n1 3 4 \nNew York -1 0 \n. . . 0.5 1 \ncafé 0 1 \n",
        "\xEF\xBB\xBF\r\n4 2\r\n1\t3\t4\r\n\r\n New York  -1e0 0.0\r\n. . . .5 1\r\ncafe\u0301 0 1",
        "1 3 4\nNew York -1 0\n  7 7\n. . . 0.5 1\ncafé 0 1\n"}) {
    EXPECT_EQ(word_vectors(other).blob(), glove) << other;
  }
}

TEST(WordVectors, FallBackOnCaseAndThenOnZeros) {
  const StageTester stage = word_vectors("Bush 1 0\nbush 0 1\nOslo 0 -1\npad 0 0\n", ", norm: 2");
  EXPECT_THAT(vector_of(stage, "Bush"), ElementsAre(2, 0));
  EXPECT_THAT(vector_of(stage, "BUSH"), ElementsAre(0, 2));
  EXPECT_THAT(vector_of(stage, "oslo"), ElementsAre(0, -2));
  EXPECT_EQ(numbers_of(stage, "Bergen pad"), "0,0 0,0");
}

TEST(WordVectors, KeepEqualVectorsOnce) {
  const std::map<std::string, double> expected{{"words", 4}, {"vectors", 2}, {"dimensions", 2}};
  EXPECT_EQ(word_vectors("a 1 2\nb 1 2\nc 11 2\nd 1 2\n").inspect().numbers, expected);
}

TEST(WordVectors, ReadNoFurtherThanMaxWords) {
  const StageTester stage = word_vectors("3 2\na 1 2\nb 2 1\nc broken", ", max_words: 1");
  EXPECT_EQ(numbers_of(stage, "b"), "0,0");
  EXPECT_THAT(stage.warnings(), ElementsAre());
}

TEST(WordVectors, WarnOfFewerThanTheHeaderSays) {
  EXPECT_THAT(word_vectors("3 2\na 1 2\n").warnings(), ElementsAre(HasSubstr("cut short")));
}

TEST(WordVectors, NameTheLineOfAFault) {
  const std::map<std::string, std::string> faults{
      {"b 0.1", "found fewer"},   {"0.1 0.2", "found fewer"},   {"b 0.1 0.2 0.3", "found more"},
      {"b nan 1", "found 'nan'"}, {"b 1 1e99", "found '1e99'"}, {"b 0,1 0,2", "found '0,2'"}};
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { word_vectors("a 1 2\n" + fault.first); },
                ThrowsMessage<std::runtime_error>(
                    ::testing::AllOf(HasSubstr("vectors:2: "), HasSubstr(fault.second))));
  }
  EXPECT_THAT([] { word_vectors("a,1,2\n"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("vectors:1: expected a word and then")));
  EXPECT_THAT([] { word_vectors("5 2\n"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("has no vectors")));
}

TEST(WordVectors, FindWordsByTheirNormalForm) {
  const StageTester stage = word_vectors("-LRB- 1 0\nl’eau 0 1\n");
  EXPECT_THAT(vector_of(stage, "("), ElementsAre(3, 0));
  EXPECT_THAT(vector_of(stage, "l'eau"), ElementsAre(0, 3));
}

std::string entry(const std::string& word, std::vector<float> vector) {
  return word + ' ' + std::string(reinterpret_cast<char*>(vector.data()), 4 * vector.size());
}

TEST(WordVectors, ReadBinaryAsText) {
  // It is longer than one stretch of bytes, and its numbers hold spaces and line feeds.
  constexpr int count = 20'000;
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  std::ostringstream text;
  text.precision(9);
  std::string packed = std::to_string(count) + " 3\n";
  std::string lined = packed;
  for (int i = 0; i < count; ++i) {
    std::vector<float> vector(3);
    text << "é" << i;
    for (float& number : vector)
      text << ' ' << (number = std::normal_distribution<float>()(random));
    text << '\n';
    packed += entry("é" + std::to_string(i), vector);
    lined += entry("é" + std::to_string(i), vector) + '\n';
  }
  const std::string expected = word_vectors(text.str()).blob();
  EXPECT_TRUE(word_vectors(packed).blob() == expected);
  EXPECT_TRUE(word_vectors(lined).blob() == expected);
  EXPECT_TRUE(word_vectors(lined, ", max_words: 5").blob() ==
              word_vectors(text.str(), ", max_words: 5").blob());
}

TEST(WordVectors, LeaveOutABinaryWordThatIsCutOff) {
  const StageTester stage = word_vectors("2 2\n" + entry("a\xC3", {1, 0}) + entry("b", {0, 1}));
  EXPECT_THAT(stage.warnings(), ElementsAre(HasSubstr("left out 1 word that is not valid UTF-8")));
  EXPECT_THAT(vector_of(stage, "b"), ElementsAre(0, 3));
}

TEST(WordVectors, NameTheFaultOfABinaryFile) {
  const std::string first = entry("a", {1, 0});
  const std::map<std::string, std::string> faults{
      {"2 2\n" + first, "vector 2 of 2: the file ends too soon"},
      {"2 2\n" + first + "b \1", "vector 2 of 2: the file ends too soon"},
      {"1 2\n" + first + first, "no more"},
      {"2 2\n" + first + entry("b", {NAN, 0}), "vector 2 of 2: its numbers are not finite"},
      {"2 2\n" + first + std::string(20'000, 'b'), "its word has no end"},
      {"1 99999999999\n" + first, "2 to 4096 dimensions"},
      {"\xBA\x16\x4F\x2F\x0C", "is a fastText model; give the .vec file"}};
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { word_vectors(fault.first); },
                ThrowsMessage<std::runtime_error>(HasSubstr(fault.second)));
  }
}

TEST(WordVectors, AverageTheFewestPiecesOfAWord) {
  const StageTester stage = word_vectors(
      "▁a 1 0 0 0\nb 0 1 0 0\n▁ab 0 0 1 0\ncd 0 0 0 1\nc -1 0 0 0\nd 0 -1 0 0\n", ", norm: 1");
  const auto near = [](const std::vector<float>& expected) {
    return Pointwise(FloatNear(1e-3F), expected);
  };
  const float half = 0.5F;
  EXPECT_THAT(vector_of(stage, "ab"), near({0, 0, 1, 0}));
  EXPECT_THAT(vector_of(stage, "abcd"), near({0, 0, half, half}));
  EXPECT_THAT(vector_of(stage, "ABCD"), near({0, 0, half, half}));  // the table has no capitals
  EXPECT_THAT(vector_of(stage, "ab€cd"), near({0, 0, half, half}));
  EXPECT_THAT(vector_of(stage, "cd"), near({0, 0, 0, 1}));
  EXPECT_THAT(vector_of(stage, "€"), near({0, 0, 0, 0}));
  EXPECT_EQ(vector_of(stage, std::string(5000, 'b')), vector_of(stage, std::string(50, 'b')));
}

TEST(WordVectors, TakeAWholeWordInAnotherCaseBeforeItsPieces) {
  const StageTester stage = word_vectors("▁a 1 0 0\n▁A 0 1 0\n▁Ab 0 0 1\nb -1 0 0\n");
  EXPECT_THAT(vector_of(stage, "a"), ElementsAre(3, 0, 0));
  EXPECT_THAT(vector_of(stage, "A"), ElementsAre(0, 3, 0));
  EXPECT_THAT(vector_of(stage, "ab"), ElementsAre(0, 0, 3));
  EXPECT_THAT(vector_of(stage, "AB"), ElementsAre(0, 0, 3));
  EXPECT_EQ(vector_of(stage, "ABB"), vector_of(stage, "abb"));
}

TEST(WordVectors, SayThatAnEncoderNeedsPython) {
  StageTester stage(tests::plugin_path("word-vectors"), "{model: some/encoder}");
  EXPECT_THAT([&] { stage.train(); },
              ThrowsMessage<std::runtime_error>(HasSubstr("'tagline' command that pip installs")));
}

}  // namespace
}  // namespace tagline::testing
