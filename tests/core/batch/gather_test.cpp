#include "core/batch/gather.hpp"

#include <gtest/gtest.h>

#include <random>

#include "core/base/failure.hpp"

namespace tagline::core {
namespace {

// Words, attributes shared by word, and linked spans on a view of some pairs of words.
LayerSet random_set(std::mt19937& random) {
  ViewData root;
  LayerData words;
  for (std::uint32_t sentence = 0; sentence < 12; ++sentence) {
    for (auto length = 2 + random() % 4; length > 0; --length) {
      words.symbols.push_back(words.dictionary.intern(std::to_string(random() % 9)));
    }
    root.sequence_starts.push_back(static_cast<std::uint32_t>(words.symbols.size()));
    if (sentence % 3 == 2) root.document_starts.push_back(sentence + 1);
  }
  LayerData shared{.kind = Kind::attributes, .rows = words.symbols};
  for (Symbol word = 0; word < words.dictionary.size(); ++word) {
    shared.symbols.push_back(shared.dictionary.intern(fmt::format("is{}", words.dictionary[word])));
    shared.values.push_back(static_cast<float>(random() % 5));
    shared.end_row();
  }
  ViewData pairs;
  LayerData spans{.kind = Kind::spans};
  for (std::uint32_t sentence = 0; sentence < 12; ++sentence) {
    for (auto count = random() % 3; count > 0; --count) {
      const auto unit = static_cast<std::uint32_t>(pairs.extents.size());
      const std::uint32_t first = root.sequence_starts[sentence];
      pairs.extents.insert(pairs.extents.end(), {{first, first + 1}, {first + 1, first + 2}});
      pairs.sequence_starts.push_back(unit + 2);
      pairs.parents.push_back(sentence);
      spans.symbols.insert(spans.symbols.end(), 2,
                           spans.dictionary.intern(std::to_string(random())));
      spans.ranges.insert(spans.ranges.end(), {{unit, unit + 1}, {unit + 1, unit + 2}});
      spans.links.push_back({unit, unit + 1, spans.dictionary.intern("next")});
      spans.end_row();
    }
  }
  LayerSet set{seal(root)};
  set.layers["word"] = seal(words, set.root);
  set.layers["shared"] = seal(shared, set.root, set.find("word"));
  set.layers["spans"] = seal(spans, seal(pairs, set.root));
  return set;
}

// All that the set says of one sentence, with no number that depends on its place in the set.
std::string describe(const LayerSet& set, std::uint32_t sentence) {
  const Layer words = set.find("word")->get();
  const Layer shared = set.find("shared")->get();
  const Layer spans = set.find("spans")->get();
  std::string text;
  for (const auto token : words.view().sequence(sentence)) {
    const auto item = shared.items(token).first();
    text += fmt::format("{}/{}:{} ", words.text(token), shared.name(item), shared.value(item));
  }
  for (const Link link : spans.links()) {
    for (const auto sequence : spans.view().sequences()) {
      if (root_sequence(spans.view(), sequence) != sentence ||
          !spans.items(sequence).contains(link.to))
        continue;
      text += fmt::format("{} {} {} {} ", spans.name(link.from), spans.dictionary()[link.role],
                          words.text(root_range(spans.view(), spans.range(link.from)).begin),
                          words.text(root_range(spans.view(), spans.range(link.to)).begin));
    }
  }
  return text;
}

TEST(Gatherer, KeepsAllThatIsSaidOfEachSentence) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 50; ++trial) {
    const std::vector sets{random_set(random), random_set(random)};
    std::vector<Slice> slices;
    Names expected;
    for (int i = 0; i < 4; ++i) {
      const auto first = static_cast<std::uint32_t>(random() % 9);
      slices.push_back(
          {&sets[random() % 2], {first, first + static_cast<std::uint32_t>(random() % 4)}});
      for (const auto sentence : Indices(first, slices.back().sentences.end)) {
        expected.push_back(describe(*slices.back().from, sentence));
      }
    }
    const LayerSet gathered = Gatherer(slices).gather({"word", "shared", "spans"});
    Names actual;
    for (const auto sentence : gathered.root->get().sequences())
      actual.push_back(describe(gathered, sentence));
    EXPECT_EQ(actual, expected);
  }
}

TEST(Gatherer, KeepsDocumentsAndKeysWithinOneSource) {
  std::mt19937 random(2);
  const std::vector sets{random_set(random), random_set(random)};
  const LayerSet one =
      Gatherer({{sets.data(), {0, 1}}, {sets.data(), {2, 5}}}).gather({"word", "shared"});
  EXPECT_EQ(one.root->data().document_starts, (std::vector<std::uint32_t>{0, 2, 4}));
  EXPECT_TRUE(one.find("shared")->get().depends_only_on(one.find("word")->get()));

  const LayerSet two = Gatherer(wholes(sets)).gather({"word", "shared"});
  EXPECT_EQ(two.root->get().documents().size(), 8U);
  EXPECT_FALSE(two.find("shared")->get().depends_only_on(two.find("word")->get()));
}

}  // namespace
}  // namespace tagline::core
