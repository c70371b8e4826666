#include "core/distill/choice.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/base/stopwatch.hpp"

namespace tagline::core::distill {

Numbers hold_out(const Pool& pool) {
  constexpr std::uint64_t max_tokens = 20'000;
  const std::uint64_t wanted = std::min(max_tokens, pool.tokens() / 20);
  const std::vector<Pool::Sentence>& all = pool.sentences();
  Numbers held_out;
  std::uint64_t seen = 0;
  std::uint64_t taken = 0;
  for (std::uint32_t first = 0, past = 0; first < all.size(); first = past) {
    std::uint64_t size = 0;
    for (; past < all.size() && all[past].document == all[first].document; ++past) {
      size += all[past].tokens;
    }
    seen += size;
    if (taken + size > wanted || taken * pool.tokens() > wanted * (seen - size)) continue;
    taken += size;
    for (const auto sentence : Indices(first, past)) held_out.push_back(sentence);
  }
  return held_out;
}

Numbers candidates_in(const Pool& pool, const Numbers& held_out, const Corpora& corpora) {
  std::unordered_set<std::uint64_t> seen;
  for (const auto sentence : held_out) seen.insert(pool.sentences()[sentence].hash);
  for (const auto& [name, corpus] : corpora) {
    if (corpus.gold_columns.empty()) continue;
    for (const auto& [split, dataset] : corpus.splits) {
      for (const auto hash : hash_sentences(dataset.columns().find("word")->get()))
        seen.insert(hash);
    }
  }
  Numbers candidates;
  for (const auto i : Indices(0, pool.sentences().size())) {
    const Pool::Sentence& sentence = pool.sentences()[i];
    if (sentence.tokens > 0 && seen.insert(sentence.hash).second) candidates.push_back(i);
  }
  return candidates;
}

Numbers ask(Teacher& teacher, const Pool& pool, const Numbers& candidates, const Request& request,
            const Context& context) {
  constexpr double round_seconds = 5;
  constexpr std::uint64_t max_round = 1 << 16;
  Ranking ranking;
  for (const auto number : candidates) {
    const Pool::Sentence& sentence = pool.sentences()[number];
    ranking.add({teacher.has_labelled(sentence), 0, number, sentence.tokens, pool.doubts(number)});
  }
  const std::uint64_t total = std::min(request.max_tokens, pool.tokens());
  const Stopwatch whole;
  Numbers chosen;
  std::uint64_t tokens = 0;
  std::uint64_t asked = 0;
  for (std::uint64_t round = 1024, before = ~tokens; tokens != before;) {
    before = tokens;
    Numbers fresh;
    for (const std::uint64_t past = asked + round; asked < past && tokens < total;) {
      const auto best = ranking.next();
      if (!best) break;
      const Pool::Sentence& sentence = pool.sentences()[best->sentence];
      if (tokens + sentence.tokens > total) continue;
      chosen.push_back(best->sentence);
      tokens += sentence.tokens;
      if (teacher.has_labelled(sentence)) continue;
      fresh.push_back(best->sentence);
      asked += sentence.tokens;
    }
    const Stopwatch stopwatch;
    if (!fresh.empty()) teacher.label_and_keep(pool, fresh);
    if (stopwatch.seconds() < round_seconds) round = std::min(2 * round, max_round);
    const double minutes = whole.seconds() / 60;
    context.progress({"the teacher labels", tokens, total, "minutes", minutes});
    if (request.max_minutes && minutes >= *request.max_minutes) break;
  }
  context.note(fmt::format("the teacher labelled {} tokens in {:.1f} s; {} more were in {}", asked,
                           whole.seconds(), tokens - asked, request.cache));
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace tagline::core::distill
