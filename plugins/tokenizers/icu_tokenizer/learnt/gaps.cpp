#include "gaps.hpp"

#include <algorithm>
#include <bit>

namespace tagline::tokenizer {
namespace {

using learn::Choice;

// Keys begin with these, and features with their order below: both are part of the model format.
enum Counted : std::uint8_t {
  as_token,
  inner_token,  // by its shape, where it does not begin a sentence
  pair_joined,
  pair_apart,
  ends_token,
  goes_on,
  begins_token,
  continues_token,
  token_gap,
  sentence_gap,
};

// How far the rules lead before anything is learnt.
constexpr float trust = 2;
// Of the words that are looked up around a gap.
constexpr int max_pieces = 4;

// Numbers the features of a question as they are added.
class Features {
 public:
  Features(Choice& choice, std::uint64_t condition) : choice_(choice), condition_(condition) {
    choice.clear();
    choice.end_candidate();
  }
  void add(auto... parts) { choice_.add(condition_, ++number_, parts...); }
  // Under the number of the last.
  void add_more(auto... parts) { choice_.add(condition_, number_, parts...); }
  void end() { choice_.end_candidate(-trust); }

 private:
  Choice& choice_;
  std::uint64_t condition_;
  std::uint64_t number_ = 0;
};

// 0, 1, 2 to 3, 4 to 7, or more.
std::uint32_t level_of(std::uint32_t count) {
  return std::min<std::uint32_t>(std::bit_width(count), 4);
}

// Which of two counts is the greater, by how much, and on how much evidence.
std::uint32_t balance_of(std::uint32_t yes, std::uint32_t no) {
  if (yes + no == 0) return 0;
  const std::uint32_t share = yes == 0 ? 0 : no == 0 ? 6 : 1 + 5 * yes / (yes + no);
  return 8 * level_of((yes + no + 1) / 2) + share;
}

// The level of the pieces from one offset to before another, as a token.
std::uint32_t known_level(const Gap& gap, std::ptrdiff_t from, std::ptrdiff_t past,
                          const Counts& counts) {
  std::uint64_t key = 0;
  for (std::ptrdiff_t offset = from; offset < past; ++offset) {
    if (gap[offset].shape == edge) return 0;
    key = with_piece(key, gap[offset]);
  }
  return level_of(counts[Choice::key_of(as_token, key)]);
}

std::uint64_t look_of(const Piece& piece) {
  return 2 * std::uint64_t{piece.shape} + (piece.is_spaced ? 1 : 0);
}

bool rules_end_token(const Gap& gap) { return gap[0].by_rules != Break::none; }

std::uint64_t kind_of_token_gap(const Gap& gap) {
  return Choice::key_of(token_gap, rules_end_token(gap), gap[-1].shape, look_of(gap[0]));
}

void describe_token_gap(const Gap& gap, const Counts& counts, Choice& choice) {
  const Piece& left = gap[-1];
  const Piece& right = gap[0];
  const auto so_far = static_cast<std::ptrdiff_t>(std::min<std::size_t>(gap.at - gap.first, 8));
  const std::uint64_t kind = kind_of_token_gap(gap);
  const bool are_words = left.shape <= unspaced && right.shape <= unspaced;
  Features out(choice, Choice::key_of(token_gap, rules_end_token(gap), right.is_spaced, are_words));
  out.add(kind);
  out.add(kind, so_far);
  out.add(kind, look_of(gap[1]));
  out.add(kind, look_of(left), gap[-2].shape);
  out.add(kind, look_of(gap[1]), look_of(left), gap[-2].shape);
  out.add(kind, look_of(gap[1]), look_of(gap[2]));
  out.add(kind, std::min(left.size, 5U), std::min(right.size, 5U));
  out.add(kind, look_of(gap[1]), std::min(left.size, 5U), gap[1].by_rules);
  out.add(left.form);
  out.add(right.form);
  out.add(left.form, right.shape);
  out.add(left.shape, right.form);
  out.add(left.form, right.form);
  out.add(left.form, so_far > 1);
  out.add(gap[-2].form);
  out.add(gap[1].form);
  out.add(gap[-2].form, left.form);
  out.add(right.form, gap[1].form);
  out.add(gap[-2].form, left.form, right.form);
  out.add(left.form, right.form, gap[1].form);

  const auto balance = [&](Counted yes, Counted no, auto... forms) {
    return balance_of(counts[Choice::key_of(yes, forms...)], counts[Choice::key_of(no, forms...)]);
  };
  const std::uint32_t pair = balance(pair_joined, pair_apart, left.form, right.form);
  const std::uint32_t next_pair = balance(pair_joined, pair_apart, right.form, gap[1].form);
  const std::uint32_t ending = balance(goes_on, ends_token, left.form);
  const std::uint32_t beginning = balance(continues_token, begins_token, right.form);
  const std::uint32_t built = known_level(gap, -so_far, 0, counts);
  const std::uint32_t longer = known_level(gap, -so_far, 1, counts);
  const std::uint32_t alone = known_level(gap, 0, 1, counts);
  const bool is_inside = so_far > 1;
  out.add(pair, is_inside);
  out.add(pair % 8, next_pair % 8, pair > 0, next_pair > 0);
  out.add(ending, pair > 0, is_inside);
  out.add(beginning, pair > 0, is_inside);
  out.add(ending % 8, beginning % 8, pair > 0, is_inside);
  out.add(balance(goes_on, ends_token, right.form), pair > 0);
  out.add(balance(continues_token, begins_token, gap[1].form) % 8, pair > 0);
  out.add(built, alone, longer > 0, is_inside);
  out.add(kind, built > 0, alone > 0, longer > 0, so_far);
  out.add(longer, so_far);
  out.add(left.form == right.form);
  for (std::ptrdiff_t past = 2; past <= max_pieces; ++past) {
    if (known_level(gap, 0, past, counts) > 0) out.add_more(1, past, longer > 0, is_inside);
    if (known_level(gap, -so_far, past, counts) > 0) out.add_more(2, past);
    if (known_level(gap, -past, 1, counts) > 0) out.add_more(3, past);
  }
  out.end();
}

bool rules_end_sentence(const Gap& gap) { return gap[0].by_rules == Break::sentence; }

std::uint64_t kind_of_sentence_gap(const Gap& gap) {
  return Choice::key_of(sentence_gap, rules_end_sentence(gap), gap[-1].shape, look_of(gap[0]));
}

// Whether the last few tokens of the sentence leave a bracket or a quotation open.
std::uint32_t open_marks(const Gap& gap) {
  constexpr std::size_t reach = 100;
  const auto mark = [](char32_t code) { return symbol + 1 + code; };
  int brackets = 0;
  std::uint32_t quotes = 0;
  for (const Piece& token : gap.pieces.first(gap.at).last(std::min(gap.at - gap.first, reach))) {
    brackets += token.shape == mark('(') ? 1 : token.shape == mark(')') ? -1 : 0;
    quotes +=
        token.shape == mark('"') || token.shape == mark(U'«') || token.shape == mark(U'»') ? 1 : 0;
  }
  return (brackets > 0 ? 2 : 0) + quotes % 2;
}

void describe_sentence_gap(const Gap& gap, const Counts& counts, Choice& choice) {
  const Piece& left = gap[-1];
  const Piece& right = gap[0];
  const std::uint64_t kind = kind_of_sentence_gap(gap);
  const auto length = std::min<std::size_t>(std::bit_width(gap.at - gap.first), 7);
  const std::uint32_t open = open_marks(gap);
  // A word that is small inside sentences has a capital only to begin one.
  const std::uint32_t smallness =
      balance_of(counts[Choice::key_of(inner_token, small, right.form)],
                 counts[Choice::key_of(inner_token, capitalised, right.form)]);
  Features out(choice, Choice::key_of(sentence_gap, rules_end_sentence(gap)));
  out.add();
  out.add(kind);
  out.add(left.shape);
  out.add(look_of(right));
  out.add(length);
  out.add(kind, length);
  out.add(kind, open);
  out.add(open, left.shape);
  out.add(kind, gap.pieces[gap.first].shape);
  out.add(kind, look_of(gap[1]));
  out.add(kind, look_of(left), gap[-2].shape);
  out.add(look_of(right), look_of(gap[1]));
  out.add(look_of(left), gap[-2].shape);
  out.add(look_of(left), look_of(gap[-2]), gap[-3].shape);
  out.add(left.shape, gap[-2].shape, std::min(gap[-2].size, 5U));
  out.add(right.shape, smallness);
  out.add(kind, smallness % 8, smallness > 0);
  out.add(left.form);
  out.add(left.form, right.shape);
  out.add(right.form, right.shape);
  out.add(left.shape, right.form, right.shape);
  out.add(gap[-2].form, left.shape);
  out.add(right.shape, gap[1].form);
  out.end();
}

}  // namespace

const Piece& Gap::operator[](std::ptrdiff_t offset) const {
  static constexpr Piece beyond{.form = 1, .is_spaced = true, .by_rules = Break::sentence};
  const std::size_t place = at + static_cast<std::size_t>(offset);
  return place < pieces.size() ? pieces[place] : beyond;
}

const Question token_question{rules_end_token, kind_of_token_gap, describe_token_gap};
const Question sentence_question{rules_end_sentence, kind_of_sentence_gap, describe_sentence_gap};

void keys_of_token(std::span<const Piece> pieces, const Piece* next, bool starts_sentence,
                   std::vector<std::uint64_t>& keys) {
  const Piece token = joined(pieces);
  keys.push_back(Choice::key_of(as_token, token.form));
  if (!starts_sentence) keys.push_back(Choice::key_of(inner_token, token.shape, token.form));
  for (const Piece& piece : pieces) {
    const bool is_last = &piece == &pieces.back();
    keys.push_back(
        Choice::key_of(&piece == pieces.data() ? begins_token : continues_token, piece.form));
    keys.push_back(Choice::key_of(is_last ? ends_token : goes_on, piece.form));
    if (const Piece* after = is_last ? next : &piece + 1)
      keys.push_back(Choice::key_of(is_last ? pair_apart : pair_joined, piece.form, after->form));
  }
}

}  // namespace tagline::tokenizer
