#include "core/train/jackknife.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <set>

#include "core/batch/layers.hpp"

namespace tagline::core {
namespace {

TEST(Jackknife, EachFoldIsWholeDocumentsAndItsModelLearnsExactlyTheOtherSentences) {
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
    std::vector<std::uint64_t> learnt{hashes[0]};
    for (int i = 0; i < 30; ++i) learnt.push_back(random() % 90);

    const auto folds = plan_folds(seal(data)->get(), hashes, learnt, 5);
    ASSERT_EQ(folds.size(), std::min<std::size_t>(5, hashes.size()));
    std::vector<int> times_held_out(hashes.size());
    for (const Fold& fold : folds) {
      std::set<std::uint64_t> held_out;
      for (const Range stretch : fold.stretches) {
        if (data.document_starts.size() > 5) {
          EXPECT_TRUE(std::ranges::binary_search(data.document_starts, stretch.end));
        }
        for (const auto sentence : Indices(stretch.begin, stretch.end)) {
          ++times_held_out[sentence];
          held_out.insert(hashes[sentence]);
        }
      }
      EXPECT_FALSE(held_out.empty());
      for (std::uint32_t i = 0; i < learnt.size(); ++i) {
        const auto holds = [&](Range run) { return run.begin <= i && i < run.end; };
        EXPECT_EQ(std::ranges::any_of(fold.remaining, holds), !held_out.contains(learnt[i]));
      }
    }
    EXPECT_EQ(times_held_out, std::vector(hashes.size(), 1));
  }
}

// Each sentence is a document, and its own hash.
std::vector<Fold> three_folds(std::uint32_t sentences) {
  ViewData data;
  std::vector<std::uint64_t> hashes;
  for (const auto sentence : Indices(0, sentences)) {
    hashes.push_back(sentence);
    data.sequence_starts.push_back(sentence + 1);
    data.document_starts.push_back(sentence + 1);
  }
  return plan_folds(seal(data)->get(), hashes, hashes, 3);
}

TEST(Jackknife, EachFoldDrawsAlikeOnBothHalvesOfASortedCorpus) {
  for (const Fold& fold : three_folds(600)) {
    std::array<std::uint32_t, 2> from_half{};
    for (const Range stretch : fold.stretches) {
      for (const auto sentence : Indices(stretch.begin, stretch.end)) ++from_half[sentence / 300];
    }
    EXPECT_EQ(from_half, (std::array{100U, 100U}));
  }
}

TEST(Jackknife, PutsTheFoldsBackInTheOrderOfTheData) {
  for (const std::uint32_t sentences : {2, 7, 100}) {
    const auto folds = three_folds(sentences);
    std::vector<std::vector<std::uint32_t>> dealt;
    for (const Fold& fold : folds) {
      dealt.emplace_back();
      for (const Range stretch : fold.stretches) {
        for (const auto each : Indices(stretch.begin, stretch.end)) dealt.back().push_back(each);
      }
    }
    const std::vector<LayerSet> parts(folds.size());
    std::uint32_t next = 0;
    for (const Slice& slice : in_original_order(folds, parts)) {
      for (const auto place : Indices(slice.sentences.begin, slice.sentences.end)) {
        EXPECT_EQ(dealt[slice.from - parts.data()].at(place), next++);
      }
    }
    EXPECT_EQ(next, sentences);
  }
}

TEST(Jackknife, PlansNothingForUnrelatedData) {
  const std::vector<std::uint64_t> data{1, 2};
  const std::vector<std::uint64_t> learnt{3, 4};
  EXPECT_TRUE(plan_folds(seal(ViewData{{0, 1, 2}, {0, 1, 2}})->get(), data, learnt, 2).empty());
}

}  // namespace
}  // namespace tagline::core
