#include "core/eval/word_alignment.hpp"

#include <algorithm>
#include <string>
#include <tagline/text/unicode.hpp>

#include "core/formats/multiword.hpp"

namespace tagline::core {
namespace {

// Walks one side's words. Each word of a multiword token has the whole token's bytes.
class Cursor {
 public:
  explicit Cursor(const Side& side)
      : forms_(side.layers.find("word")->get()), bytes_(side.tokens), is_part_(bytes_.size()) {
    for (const auto [first, past] : side.multiword_tokens) {
      for (const auto word : Indices(first, past)) {
        bytes_[word] = side.bytes(first, past);
        is_part_[word] = true;
      }
    }
  }

  std::uint32_t at = 0;

  bool is_done() const { return at == bytes_.size(); }
  Range bytes() const { return bytes_[at]; }
  bool is_part() const { return is_part_[at]; }
  // A multiword token belongs to a stretch if it begins there; another word, if it ends there.
  bool is_within(std::uint32_t end) const {
    return !is_done() && (is_part() ? bytes().begin < end : bytes().end <= end);
  }
  std::vector<std::string> forms_from(std::uint32_t first) const {
    std::vector<std::string> forms(at - first);
    for (const auto word : Indices(first, at)) {
      std::string form(forms_.text(word));
      if (!is_part_[word]) std::erase(form, ' ');
      text::to_lower(form, false, forms[word - first]);
    }
    return forms;
  }

 private:
  Layer forms_;
  std::vector<Range> bytes_;
  std::vector<bool> is_part_;
};

// length[g][p] is that of the longest common subsequence of gold[g..] and predicted[p..].
void pair_forms(const std::vector<std::string>& gold, const std::vector<std::string>& predicted,
                WordPair first, std::vector<WordPair>& pairs) {
  std::vector length(gold.size() + 1, std::vector<std::uint32_t>(predicted.size() + 1));
  for (std::size_t g = gold.size(); g-- > 0;) {
    for (std::size_t p = predicted.size(); p-- > 0;) {
      length[g][p] = gold[g] == predicted[p] ? length[g + 1][p + 1] + 1
                                             : std::max(length[g + 1][p], length[g][p + 1]);
    }
  }
  for (std::uint32_t g = 0, p = 0; g < gold.size() && p < predicted.size();) {
    if (gold[g] == predicted[p]) {
      pairs.push_back({first.gold + g++, first.predicted + p++});
    } else {
      ++(length[g][p] == length[g + 1][p] ? g : p);
    }
  }
}

// From a multiword token on one side, to the first place that no such token crosses.
void align_stretch(Cursor& gold, Cursor& predicted, std::vector<WordPair>& pairs) {
  const Cursor& leader = gold.is_part() ? gold : predicted;
  Cursor& other = gold.is_part() ? predicted : gold;
  std::uint32_t end = std::max(leader.bytes().end, leader.bytes().begin + 1);
  if (!other.is_part() && other.bytes().begin < leader.bytes().begin) ++other.at;
  const WordPair first{gold.at, predicted.at};
  while (gold.is_within(end) || predicted.is_within(end)) {
    const bool is_gold_next =
        predicted.is_done() || (!gold.is_done() && gold.bytes().begin <= predicted.bytes().begin);
    Cursor& next = is_gold_next ? gold : predicted;
    if (next.is_part()) end = std::max(end, next.bytes().end);
    ++next.at;
  }
  pair_forms(gold.forms_from(first.gold), predicted.forms_from(first.predicted), first, pairs);
}

}  // namespace

std::vector<Range> Side::surface_tokens() const {
  std::vector<Range> all;
  for_each_token({0, static_cast<std::uint32_t>(tokens.size())}, multiword_tokens,
                 [&](auto first, auto past) { all.push_back(bytes(first, past)); });
  return all;
}

std::vector<Range> Side::sentences() const {
  std::vector<Range> all;
  const View view = layers.root->get();
  for (const auto sentence : view.sequences()) {
    const Indices words = view.sequence(sentence);
    if (!words.empty()) all.push_back(bytes(words.first(), words.past()));
  }
  return all;
}

std::vector<WordPair> align_words(const Side& gold_side, const Side& predicted_side) {
  Cursor gold(gold_side);
  Cursor predicted(predicted_side);
  std::vector<WordPair> pairs;
  while (!gold.is_done() && !predicted.is_done()) {
    const Range expected = gold.bytes();
    const Range found = predicted.bytes();
    if (gold.is_part() || predicted.is_part()) {
      align_stretch(gold, predicted, pairs);
    } else if (expected.begin == found.begin && expected.end == found.end) {
      pairs.push_back({gold.at++, predicted.at++});
    } else {
      ++(expected.begin <= found.begin ? gold : predicted).at;
    }
  }
  return pairs;
}

}  // namespace tagline::core
