// The order in which sentences are worth labelling, by a person or by a teacher model.
//
// A sentence is worth, for each of its tokens, the model's doubts about its words; and a word's
// doubt is halved each time that the word is chosen, so that the chosen sentences differ. Worths
// only fall, so one need be worked out again only when it comes to the top (Minoux 1978).
#pragma once

#include <optional>
#include <queue>
#include <span>
#include <tagline/layer.hpp>
#include <unordered_map>
#include <vector>

namespace tagline::core {

// A word of which a model is unsure, and the chance that its label is wrong.
struct Doubt {
  std::uint32_t word;  // a part of its hash
  float weight;
};

// Appends those of one sentence, given some layers of labels or spans with their scores.
void add_doubts(Layer words, std::span<const Layer> guesses, std::uint32_t sentence,
                std::vector<Doubt>& out);

class Ranking {
 public:
  struct Entry {
    bool is_free = false;  // it costs nothing to label, and so comes before all others
    float worth = 0;
    std::uint32_t sentence = 0;  // the caller's number for it
    std::uint32_t tokens = 0;
    std::span<const Doubt> doubts;  // which must outlive the ranking
  };

  // Given what has been chosen so far.
  float worth_of(const Entry& entry) const;
  void add(Entry entry);
  std::optional<Entry> next();

 private:
  struct IsWorse {
    bool operator()(const Entry& a, const Entry& b) const {
      return std::tie(a.is_free, a.worth, b.sentence) < std::tie(b.is_free, b.worth, a.sentence);
    }
  };

  std::priority_queue<Entry, std::vector<Entry>, IsWorse> queue_;
  std::unordered_map<std::uint32_t, float> shares_;  // of a word's doubt that is left, if not 1
};

}  // namespace tagline::core
