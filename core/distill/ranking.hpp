// The order in which sentences are worth asking a teacher about.
//
// A sentence is worth, for each of its tokens, the student's doubts about its words; and a word's
// doubt is halved each time that the word is chosen. Worths only fall, so one need be worked out
// again only when it comes to the top (Minoux 1978).
#pragma once

#include <functional>
#include <optional>
#include <queue>
#include <unordered_map>

#include "core/distill/pool.hpp"

namespace tagline::core::distill {

class Ranking {
 public:
  // Sentences that are `free`, as the teacher has labelled them before, come before all others.
  Ranking(const Pool& pool, Pool::Numbers candidates,
          const std::function<bool(const Pool::Sentence&)>& is_free);

  std::optional<std::uint32_t> next();

 private:
  struct Entry {
    bool is_free;
    float worth;
    std::uint32_t sentence;
    auto operator<=>(const Entry&) const = default;
  };

  float worth_of(std::uint32_t sentence) const;

  const Pool& pool_;
  std::priority_queue<Entry> queue_;
  std::unordered_map<std::uint32_t, float> shares_;  // of a word's doubt that is left, if not 1
};

}  // namespace tagline::core::distill
