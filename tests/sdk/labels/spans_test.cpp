#include <gtest/gtest.h>

#include <sstream>
#include <tagline/labels/spans.hpp>

#include "core/batch/layers.hpp"

namespace tagline::labels {
namespace {

// Of one sentence: `usual` 50 times, and then `stray`.
std::string_view scheme_with_stray(const std::string& usual, const std::string& stray) {
  std::string text;
  for (int i = 0; i < 50; ++i) text += usual + " ";
  std::istringstream words(text + stray);
  core::LayerData data;
  for (std::string word; words >> word;) data.symbols.push_back(data.dictionary.intern(word));
  core::ViewData view;
  view.sequence_starts.push_back(data.symbols.size());
  view.document_starts.push_back(1);
  const core::LayerPtr column = core::seal(std::move(data), core::seal(std::move(view)));
  return name_of(recognise(TagSet(column->get()), column->get()));
}

TEST(Recognise, IsNotDecidedByAFewStrayTags) {
  for (const std::string stray : {"", "E-X", "U-X", "S-X", "B-X L-X", "I-X", "B-X"}) {
    EXPECT_EQ(scheme_with_stray("B-X I-X O B-X O", stray), "iob2") << stray;
    EXPECT_EQ(scheme_with_stray("I-X B-X O I-X O", stray), "iob1") << stray;
    EXPECT_EQ(scheme_with_stray("B-X E-X O S-X O", stray), "iobes") << stray;
    EXPECT_EQ(scheme_with_stray("B-X L-X O U-X O", stray), "bilou") << stray;
  }
  EXPECT_EQ(scheme_with_stray("I-X I-X O", ""), "io");
}

TEST(MatchSpans, PairsEachSpanAtMostOnce) {
  const std::string gold = "abbe";
  const std::string predicted = "bceef";
  std::string pairs;
  match_spans(gold, predicted, std::identity(), [&](const char* expected, const char* found) {
    pairs += {expected != nullptr ? *expected : '-', found != nullptr ? *found : '-', ' '};
  });
  EXPECT_EQ(pairs, "a- bb b- -c ee -e -f ");
}

}  // namespace
}  // namespace tagline::labels
