#include "running_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <tagline/text/unicode.hpp>

namespace tagline::word_clusters {

Word RunningText::number_of(std::string_view word) {
  std::string spelling(word);
  if (folding_) text::fold_case(word, *folding_, spelling);
  const auto [entry, is_new] = numbers_.try_emplace(text::hash(spelling), spellings_.size());
  if (is_new) spellings_.push_back(std::move(spelling));
  return entry->second;
}

void RunningText::add(Layer words) {
  const Dictionary dictionary = words.dictionary();
  std::vector<Word> numbers;
  for (const Symbol word : dictionary.symbols()) numbers.push_back(number_of(dictionary[word]));
  for (const auto sequence : words.view().sequences()) {
    for (const auto unit : words.view().sequence(sequence)) {
      tokens_.push_back(numbers[words.label(unit)]);
    }
    if (tokens_.back() != gap) tokens_.push_back(gap);
  }
  if (tokens_.size() > std::numeric_limits<Count>::max()) {
    throw Error("the text has over 4 billion tokens; give 'text' a sample of it");
  }
}

void RunningText::add_file(const Path& path, const Host& host) {
  constexpr std::size_t lines_at_a_time = 8192;
  const std::size_t size_before = tokens_.size();
  std::vector<std::string> lines;
  const auto add_lines = [&] {
    add(host.tokenize(std::vector<std::string_view>(lines.begin(), lines.end())));
    lines.clear();
  };
  host.read_lines(path, [&](std::string_view line, std::uint64_t /*number*/) {
    if (lines.size() == lines_at_a_time) add_lines();
    lines.emplace_back(line);
  });
  if (!lines.empty()) add_lines();
  if (tokens_.size() == size_before) host.warn(fmt::format("{} has no words", path.name));
}

NumberedText RunningText::numbered(Count min_count) && {
  std::vector<Count> counts(spellings_.size());
  for (const Word word : tokens_) ++counts[word];
  const auto is_rare = [&](Word word) { return word > rare && counts[word] < min_count; };
  for (Word word = 0; word < counts.size(); ++word) {
    if (is_rare(word)) counts[rare] += counts[word];
  }

  std::vector<Word> kept;
  for (Word word = 0; word < counts.size(); ++word) {
    if (counts[word] > 0 && !is_rare(word)) kept.push_back(word);
  }
  std::ranges::stable_sort(kept, [&](Word a, Word b) {
    return counts[a] != counts[b] ? counts[a] > counts[b] : spellings_[a] < spellings_[b];
  });

  NumberedText text{std::move(tokens_), {}, {}};
  std::vector<Word> ranks(counts.size());
  for (const Word word : kept) {
    ranks[word] = static_cast<Word>(text.counts.size());
    text.spellings.push_back(std::move(spellings_[word]));
    text.counts.push_back(counts[word]);
  }
  for (Word& word : text.tokens) word = ranks[is_rare(word) ? rare : word];
  return text;
}

}  // namespace tagline::word_clusters
