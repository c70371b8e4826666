#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstring>
#include <fstream>
#include <limits>
#include <random>
#include <tagline/error.hpp>
#include <tagline/learn/weights/crfsuite_model.hpp>

namespace tagline::learn {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::string written_by_crfsuite() {
  std::ifstream file(CRFSUITE_MODEL, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void expect_refusal(const std::string& file, const std::string& reason) {
  EXPECT_THAT([&] { CrfsuiteModel::read(file); }, ThrowsMessage<Error>(HasSubstr(reason)));
}

// The figures are those of `crfsuite dump`.
TEST(CrfsuiteModel, ReadsWhatCrfsuiteWrote) {
  const std::string file = written_by_crfsuite();
  const CrfsuiteModel model = CrfsuiteModel::read(file);
  EXPECT_THAT(model.labels, ElementsAre("B-PER", "I-PER", "O", "B-LOC"));
  EXPECT_EQ(model.attributes.at(model.states[0].source), "w=Ann");
  EXPECT_NEAR(model.states[0].value, 1.325201, 1e-6);
  EXPECT_NEAR(model.transition_matrix()[0][1], 1.132941, 1e-6);
}

TEST(CrfsuiteModel, WritesTheTablesOfNamesAsCrfsuiteDoes) {
  const std::string file = written_by_crfsuite();
  const std::string again = CrfsuiteModel::read(file).write();
  EXPECT_EQ(CrfsuiteModel::read(again), CrfsuiteModel::read(file));
  for (const std::size_t at : {file.find("CQDB"), file.rfind("CQDB")}) {
    std::uint32_t size = 0;
    std::memcpy(&size, &file[at + 4], sizeof size);
    EXPECT_NE(again.find(file.substr(at, size)), std::string::npos);
  }
}

TEST(CrfsuiteModel, RefusesEveryTruncation) {
  const std::string file = written_by_crfsuite();
  for (std::size_t size = 4; size < file.size(); ++size) {
    expect_refusal(file.substr(0, size), "cut short");
  }
}

TEST(CrfsuiteModel, RefusesWhatCannotBeUsed) {
  const auto refuses = [](const CrfsuiteModel& model, const std::string& reason) {
    expect_refusal(model.write(), reason);
  };
  refuses({{"A", "A"}}, "occurs twice");
  refuses({{"A"}, {"x"}, {{0, 1, 1}}}, "no such label");
  refuses({{"A"}, {"x"}, {}, {{1, 0, 1}}}, "no such label");
  refuses({{"A"}, {"x"}, {{0, 0, std::numeric_limits<double>::quiet_NaN()}}}, "finite");
}

TEST(CrfsuiteModel, DamageIsRefusedOrLeavesEveryIndexInRange) {
  std::mt19937 random(1);
  const std::string whole = written_by_crfsuite();
  int refused = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string file = whole;
    for (int i = 0; i < 4; ++i) file[random() % file.size()] = static_cast<char>(random());
    try {
      const CrfsuiteModel model = CrfsuiteModel::read(file);
      for (const auto& weight : model.states) {
        ASSERT_TRUE(weight.source < model.attributes.size() && weight.label < model.labels.size());
      }
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 500);
}

}  // namespace
}  // namespace tagline::learn
