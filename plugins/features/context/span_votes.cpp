#include "span_votes.hpp"

#include <algorithm>
#include <utility>

namespace tagline::context {
namespace {

// Longer spans are not compared as phrases, so that a unit's cost is bounded.
constexpr std::uint32_t max_phrase_units = 16;

// The attributes that each type of span has.
enum Vote : std::uint8_t { mostly, some, longer, begins, inside, ends, whole };
constexpr std::array vote_names{
    "mostly=", "some=", "longer=", "begins=", "inside=", "ends=", "whole="};

class Poll {
 public:
  Poll(Layer words, Layer spans)
      : words_(words),
        outside_(spans.dictionary().size()),
        covers_(words.view().unit_count(), {outside_, {0, 0}}),
        tallies_(outside_ + 1) {
    for (const Symbol type : Indices(0, outside_ + 1)) {
      for (const char* vote : vote_names) {
        votes_.symbol(vote, type == outside_ ? "O" : spans.dictionary()[type]);
      }
    }
    for (const auto sentence : spans.view().sequences()) {
      for (const auto item : spans.items(sentence)) {
        const Range range = spans.range(item);
        std::fill(covers_.begin() + range.begin, covers_.begin() + range.end,
                  Cover{spans.symbol(item), range});
      }
    }
  }

  // Votes follow the order of `others`, since that of the symbols depends on the batch.
  void add_unit(std::uint32_t unit, Indices sentence, std::span<const std::uint32_t> others) {
    for (const auto other : others) ++tallies_[covers_[other].type];
    for (const auto other : others) {
      const Symbol type = covers_[other].type;
      if (tallies_[type] > 0) add(2 * tallies_[type] > others.size() ? mostly : some, type);
      tallies_[type] = 0;
    }
    bool has_phrase = false;
    bool has_longer = false;
    for (const auto other : others) {
      const auto [type, range] = covers_[other];
      if (type == outside_) continue;
      if (recurs(range, other, unit, sentence)) {
        if (!std::exchange(has_phrase, true)) add(place_in(range, other), type);
      } else if (!std::exchange(has_longer, true)) {
        add(longer, type);
      }
    }
    votes_.end_unit();
  }

  Attributes take() { return std::move(votes_); }

 private:
  struct Cover {
    Symbol type;
    Range range;
  };

  static Vote place_in(Range span, std::uint32_t unit) {
    if (unit + 1 == span.end) return unit == span.begin ? whole : ends;
    return unit == span.begin ? begins : inside;
  }

  // Whether all the words of the span around `other` stand around `unit` too.
  bool recurs(Range span, std::uint32_t other, std::uint32_t unit, Indices sentence) const {
    if (span.end - span.begin > max_phrase_units) return false;
    for (const auto there : Indices(span.begin, span.end)) {
      const std::uint32_t here = there - other + unit;
      if (!sentence.contains(here) || words_.label(here) != words_.label(there)) return false;
    }
    return true;
  }

  void add(Vote vote, Symbol type) {
    votes_.add(static_cast<Symbol>(type * vote_names.size() + vote));
  }

  Layer words_;
  Symbol outside_;                    // stands for the type of what is in no span
  std::vector<Cover> covers_;         // for each unit
  std::vector<std::size_t> tallies_;  // for each type; zero between units
  Attributes votes_;
};

}  // namespace

Attributes span_votes(Layer words, Layer spans, const Casing& casing,
                      const Recurrences& recurrences) {
  Poll poll(words, spans);
  Recurrences::Buffer buffer;
  for (const auto sentence : words.view().sequences()) {
    const Indices units = words.view().sequence(sentence);
    for (const auto unit : units) {
      poll.add_unit(unit, units,
                    casing.has_letters(unit) ? recurrences.of(unit, buffer)
                                             : std::span<const std::uint32_t>());
    }
  }
  return poll.take();
}

}  // namespace tagline::context
