#include "core/experiment/division.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

namespace tagline::core::experiment {
namespace {

// 30 documents of 4 sentences. The last sentence is a copy of the first.
class Groups : public ::testing::Test {
 protected:
  Groups() {
    ViewData data;
    for (std::uint32_t sentence = 1; sentence <= 120; ++sentence) {
      data.sequence_starts.push_back(sentence);
      if (sentence % 4 == 0) data.document_starts.push_back(sentence);
      hashes.push_back(sentence % 119);
    }
    view = seal(std::move(data));
  }

  std::vector<Sentences> groups(std::size_t enough, std::uint64_t seed = 1) const {
    return shuffled_groups(view->get(), hashes, enough, seed);
  }

  ViewPtr view;
  std::vector<std::uint64_t> hashes;
};

TEST_F(Groups, FoldsKeepDocumentsAndCopiesTogether) {
  const auto folds = deal(groups(25), 5);
  std::map<std::uint32_t, std::size_t> fold_of;
  for (std::size_t fold = 0; fold < folds.size(); ++fold) {
    EXPECT_NEAR(folds[fold].size(), 24, 3);
    for (const auto sentence : folds[fold]) EXPECT_TRUE(fold_of.emplace(sentence, fold).second);
  }
  ASSERT_EQ(fold_of.size(), 120);
  for (std::uint32_t at = 0; at < 119; ++at) EXPECT_EQ(fold_of[at], fold_of[at / 4 * 4]);
  EXPECT_EQ(fold_of[119], fold_of[0]);
}

TEST_F(Groups, AreSentencesIfDocumentsAreTooFew) { EXPECT_EQ(groups(31).size(), 119); }

TEST_F(Groups, AreShuffledByTheSeed) { EXPECT_NE(groups(25, 1), groups(25, 2)); }

TEST_F(Groups, SharesAreNested) {
  const Sentences quarter = take_share(groups(50), 0.25);
  EXPECT_NEAR(quarter.size(), 30, 1);
  EXPECT_TRUE(std::ranges::includes(take_share(groups(50), 0.5), quarter));
  EXPECT_FALSE(take_share(groups(50), 1e-9).empty());
}

}  // namespace
}  // namespace tagline::core::experiment
