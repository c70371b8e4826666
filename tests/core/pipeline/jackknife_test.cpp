#include "core/pipeline/jackknife.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "core/batch/layers.hpp"

namespace tagline::core {
namespace {

TEST(Jackknife, EachFoldIsWholeDocumentsAndItsTeachersAreExactlyTheOtherSentences) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    ViewData data;
    std::vector<std::uint64_t> hashes;
    for (auto documents = 1 + random() % 12; documents > 0; --documents) {
      for (auto sentences = 1 + random() % 9; sentences > 0; --sentences) {
        hashes.push_back(random() % 60);
        data.sequence_starts.push_back(data.sequence_starts.back() + 1);
      }
      data.document_starts.push_back(static_cast<std::uint32_t>(hashes.size()));
    }
    std::vector<std::uint64_t> teacher{hashes[0]};
    for (int i = 0; i < 30; ++i) teacher.push_back(random() % 90);

    const auto folds = plan_folds(seal(data)->get(), hashes, teacher, 5);
    ASSERT_EQ(folds.size(), std::min<std::size_t>(5, hashes.size()));
    std::uint32_t reached = 0;
    for (const Fold& fold : folds) {
      EXPECT_EQ(fold.sentences.begin, reached);
      EXPECT_GT(fold.sentences.end, reached);
      reached = fold.sentences.end;
      if (data.document_starts.size() > 5) {
        EXPECT_TRUE(std::ranges::binary_search(data.document_starts, reached));
      }
      for (std::uint32_t i = 0; i < teacher.size(); ++i) {
        const bool is_held_out = std::count(hashes.begin() + fold.sentences.begin,
                                            hashes.begin() + reached, teacher[i]) > 0;
        const auto holds = [&](Range run) { return run.begin <= i && i < run.end; };
        EXPECT_EQ(std::ranges::any_of(fold.teachers, holds), !is_held_out);
      }
    }
    EXPECT_EQ(reached, hashes.size());
  }
}

TEST(Jackknife, PlansNothingForUnrelatedData) {
  const std::vector<std::uint64_t> data{1, 2};
  const std::vector<std::uint64_t> teacher{3, 4};
  EXPECT_TRUE(plan_folds(seal(ViewData{{0, 1, 2}, {0, 1, 2}})->get(), data, teacher, 2).empty());
}

}  // namespace
}  // namespace tagline::core
