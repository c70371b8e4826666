#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <array>
#include <set>
#include <sstream>
#include <tagline/labels/tags.hpp>

namespace tagline::labels {
namespace {

constexpr std::array all_schemes{Scheme::io, Scheme::iob1, Scheme::iob2, Scheme::iobes,
                                 Scheme::bilou};
constexpr std::array<std::string_view, 2> two_types{"PER", "creative-work"};

std::vector<Tag> encoded(const std::vector<Span>& spans, Scheme scheme, std::size_t length) {
  std::vector<Tag> tags(length);
  encode(spans, scheme, tags);
  return tags;
}

std::vector<Span> decoded(const std::vector<Tag>& tags) {
  std::vector<Span> spans;
  decode(tags, spans);
  return spans;
}

std::string spelt(const std::vector<Tag>& tags, Scheme scheme) {
  std::string text;
  for (const Tag tag : tags) {
    text += (text.empty() ? "" : " ") + spell(tag.position, two_types[tag.type], scheme);
  }
  return text;
}

std::vector<Tag> parsed(const std::string& text) {
  std::istringstream words(text);
  std::vector<Tag> tags;
  for (std::string word; words >> word;) {
    const std::array<std::string_view, 1> label{word};
    const TagSet set = TagSet::each_alone(label);
    const bool is_second = !set.types().empty() && set.types()[0] == two_types[1];
    tags.push_back({set[0].position, is_second ? 1U : 0U});
  }
  return tags;
}

// Every way to lay spans of two types over the tokens from `at` to `length`.
std::vector<std::vector<Span>> all_layouts(std::uint32_t length, std::uint32_t at = 0) {
  if (at == length) return {{}};
  std::vector<std::vector<Span>> layouts = all_layouts(length, at + 1);
  for (std::uint32_t end = at + 1; end <= length; ++end) {
    for (const std::uint32_t type : {0, 1}) {
      for (std::vector<Span> rest : all_layouts(length, end)) {
        rest.insert(rest.begin(), {at, end, type});
        layouts.push_back(rest);
      }
    }
  }
  return layouts;
}

// Every sequence of tags of two types, well-formed or not.
std::vector<std::vector<Tag>> all_sequences(std::size_t length) {
  if (length == 0) return {{}};
  std::vector<std::vector<Tag>> sequences;
  for (const std::vector<Tag>& start : all_sequences(length - 1)) {
    sequences.emplace_back(start).emplace_back();
    for (const auto at : {Position::begin, Position::inside, Position::last, Position::unit}) {
      for (const std::uint32_t type : {0, 1}) sequences.emplace_back(start).push_back({at, type});
    }
  }
  return sequences;
}

std::vector<Span> with_neighbours_merged(const std::vector<Span>& spans) {
  std::vector<Span> merged;
  for (const Span span : spans) {
    if (!merged.empty() && merged.back().end == span.begin && merged.back().type == span.type) {
      merged.back().end = span.end;
    } else {
      merged.push_back(span);
    }
  }
  return merged;
}

TEST(Schemes, EachConvertsToEveryOther) {
  const std::array<std::string, 5> written{"I-PER I-PER I-PER I-PER O I-creative-work I-PER",
                                           "I-PER I-PER I-PER B-PER O I-creative-work I-PER",
                                           "B-PER I-PER I-PER B-PER O B-creative-work B-PER",
                                           "B-PER I-PER E-PER S-PER O S-creative-work S-PER",
                                           "B-PER I-PER L-PER U-PER O U-creative-work U-PER"};
  for (std::size_t from = 1; from < written.size(); ++from) {
    for (std::size_t to = 0; to < written.size(); ++to) {
      const Scheme scheme = all_schemes[to];
      EXPECT_EQ(spelt(encoded(decoded(parsed(written[from])), scheme, 7), scheme), written[to]);
    }
  }
  EXPECT_EQ(spelt(encoded(decoded(parsed(written[0])), Scheme::bilou, 7), Scheme::bilou),
            "B-PER I-PER I-PER L-PER O U-creative-work U-PER");
}

TEST(Schemes, NamesRoundTrip) {
  for (const Scheme scheme : all_schemes) EXPECT_EQ(parse_scheme(name_of(scheme)), scheme);
  EXPECT_EQ(parse_scheme("iob3"), std::nullopt);
}

TEST(Schemes, LegalSequencesAreExactlyThoseThatEncodeWrites) {
  constexpr std::uint32_t length = 4;
  const auto sequences = all_sequences(length);
  for (const Scheme scheme : all_schemes) {
    std::set<std::string> written;
    for (const auto& spans : all_layouts(length)) {
      written.insert(spelt(encoded(spans, scheme, length), scheme));
    }
    for (const std::vector<Tag>& tags : sequences) {
      bool is_legal = may_follow({}, tags.front(), scheme) && may_follow(tags.back(), {}, scheme);
      for (std::size_t i = 1; i < length; ++i) is_legal &= may_follow(tags[i - 1], tags[i], scheme);
      bool is_sound = true;
      for (const Span span : decoded(tags)) is_sound &= is_well_formed(tags, span, scheme);
      const std::string text = spelt(tags, scheme);
      ASSERT_EQ(is_legal, written.contains(text)) << text << " in " << name_of(scheme);
      ASSERT_EQ(is_sound, is_legal) << text << " in " << name_of(scheme);
    }
  }
}

TEST(Schemes, RepairDropsNoTaggedToken) {
  for (const std::vector<Tag>& tags : all_sequences(3)) {
    const std::vector<Tag> repaired = encoded(decoded(tags), Scheme::io, tags.size());
    for (std::size_t i = 0; i < tags.size(); ++i) {
      const Tag expected = tags[i] == Tag{} ? Tag{} : Tag{Position::inside, tags[i].type};
      ASSERT_EQ(repaired[i], expected) << spelt(tags, Scheme::bilou);
    }
  }
}

TEST(Schemes, RandomSpansSurviveAnyChainOfConversions) {
  const auto property = [] {
    std::vector<Span> spans;
    std::uint32_t length = 0;
    for (int left = *rc::gen::inRange(0, 20); left > 0; --left) {
      const std::uint32_t begin = length + *rc::gen::inRange(0U, 3U);
      length = begin + *rc::gen::inRange(1U, 6U);
      spans.push_back({begin, length, *rc::gen::inRange(0U, 2U)});
    }
    std::vector<Span> converted = spans;
    for (int step = 0; step < 3; ++step) {
      const Scheme scheme = all_schemes[*rc::gen::resize(100, rc::gen::inRange(0U, 5U))];
      converted = decoded(parsed(spelt(encoded(converted, scheme, length), scheme)));
      if (scheme == Scheme::io) spans = with_neighbours_merged(spans);
      RC_ASSERT(converted == spans);
    }
  };
  rc::detail::TestParams seeded;
  seeded.seed = 1;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, seeded);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

}  // namespace
}  // namespace tagline::labels
