// What a word says about its label, by successive abstraction. The estimate starts from all the
// words that are capitalised as this one is, or is not, and each narrower group refines it:
//   P(y | group) = (count(y, group) + k P(y | wider group)) / (count(group) + k).
// The groups are the rare words of its shape, then those that also share its last 1, 2, ... code
// points, and then the word itself; or, if it is unknown, the word in other capitalisations.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tagline/learn/lattice/label_set.hpp>

#include "counts.hpp"

namespace tagline::hmm {

bool is_capitalised(std::string_view word);

// A word's probabilities. It holds working memory, so use one for many words.
struct Reading {
  // For each label y: P(y | the word), and P(y | its capitalisation alone).
  std::span<const float> posterior() const { return rows[0]; }
  std::span<const float> prior() const { return rows[1]; }
  // By Bayes's rule, log P(word | y, capitalisation), up to a term that all labels share.
  void emissions(std::span<float> out) const;

  bool is_known = false;
  bool has_other_case = false;  // of an unknown word
  std::string_view suffix;      // the longest that it shares with a rare word
  std::string folded;
  learn::Matrix rows;
};

class Lexicon {
 public:
  static void learn(Layer words, const learn::Gold& gold, std::uint32_t label_count,
                    std::string_view language, BlobWriter& blob);
  Lexicon(BlobReader& blob, std::uint32_t label_count, std::string_view language)
      : label_count_(label_count), language_(language), counts_(blob, label_count) {}

  void read(std::string_view word, Reading& out) const;

 private:
  std::uint32_t label_count_;
  std::string language_;
  Counts counts_;
};

}  // namespace tagline::hmm
