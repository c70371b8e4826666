#include "lexicon.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tagline/text/unicode.hpp>
#include <vector>

namespace tagline::hmm {
namespace {

using text::Category;

// As in TnT: rare words stand in for the unknown.
constexpr std::uint32_t max_tokens_of_rare_word = 10;
constexpr int max_suffix_length = 10;
// The k of each step. TnT's is a fixed small share, which trusts a suffix seen once as much as one
// seen a thousand times, and costs 0.3 to 0.8 points of accuracy.
constexpr float suffix_smoothing = 5;
constexpr float word_smoothing = 0.5F;

// The kinds of group. Their numbers are part of the model format.
enum class Group : std::uint8_t { capitalisation, suffix, word, any_case };

std::uint64_t key_of(Group group, std::uint64_t member) {
  return join(join(0, static_cast<std::uint64_t>(group)), member);
}

std::uint64_t capitalisation_key(std::string_view word) {
  return key_of(Group::capitalisation, is_capitalised(word) ? 1 : 0);
}

// Calls visit(key, suffix) for the suffixes, from the empty one on, for as long as it returns true.
// Words of different shapes share no key.
template <class Visit>
void for_each_suffix(std::string_view word, const Visit& visit) {
  const text::Categories categories(word);
  const std::uint64_t shape = (is_capitalised(word) ? 1U : 0U) +
                              (categories.has(Category::digit) ? 2U : 0U) +
                              (categories.has(Category::hyphen) ? 4U : 0U);
  for (int length = 0; length <= max_suffix_length; ++length) {
    const std::string_view suffix = text::last_code_points(word, length);
    const std::uint64_t key = join(key_of(Group::suffix, shape), text::hash(suffix));
    if (!visit(key, suffix) || suffix.size() == word.size()) return;
  }
}

}  // namespace

bool is_capitalised(std::string_view word) {
  return (*text::CodePoints(word).begin()).category == Category::uppercase;
}

void Reading::emissions(std::span<float> out) const {
  std::ranges::transform(posterior(), prior(), out.begin(), [](float given_word, float alone) {
    return std::log(bounded(given_word) / bounded(alone));
  });
}

void Lexicon::learn(Layer words, const learn::Gold& gold, std::uint32_t label_count,
                    std::string_view language, BlobWriter& blob) {
  std::vector<std::uint32_t> frequencies(words.dictionary().size());
  for (const auto unit : words.view().units()) ++frequencies[words.label(unit)];

  Tally tally;
  std::string folded;
  for (const auto unit : words.view().units()) {
    const std::string_view word = words.text(unit);
    text::fold_case(word, language, folded);
    ++tally.at(tally.row_of(capitalisation_key(word)), gold[unit]);
    ++tally.at(tally.row_of(key_of(Group::word, words.hash(unit))), gold[unit]);
    ++tally.at(tally.row_of(key_of(Group::any_case, text::hash(folded))), gold[unit]);

    const std::uint32_t frequency = frequencies[words.label(unit)];
    if (frequency > max_tokens_of_rare_word) continue;
    for_each_suffix(word, [&](std::uint64_t key, std::string_view /*suffix*/) {
      tally.at(tally.row_of(key), gold[unit]) += 1.0 / frequency;  // each word counts once
      return true;
    });
  }
  tally.save(label_count, 0, blob);
}

void Lexicon::read(std::string_view word, Reading& out) const {
  out.rows.reset(3, label_count_);
  const std::span<float> estimate = out.rows[0];
  const std::span<float> counts = out.rows[2];
  // With no `smoothing`, the group weighs as much as all the wider ones together.
  const auto refine = [&](std::uint64_t key, std::optional<float> smoothing) {
    const float total = counts_.read(key, counts);
    if (!(total > 0)) return false;
    const float k = smoothing.value_or(total);
    std::ranges::transform(counts, estimate, estimate.begin(), [&](float count, float wider) {
      return (count + k * wider) / (total + k);
    });
    return true;
  };

  const auto labels = static_cast<float>(label_count_);
  std::ranges::fill(estimate, 1 / labels);
  refine(capitalisation_key(word), labels);
  std::ranges::copy(estimate, out.rows[1].begin());

  out.suffix = {};
  for_each_suffix(word, [&](std::uint64_t key, std::string_view suffix) {
    if (!refine(key, suffix_smoothing)) return false;
    out.suffix = suffix;
    return true;
  });

  out.is_known = refine(key_of(Group::word, text::hash(word)), word_smoothing);
  out.has_other_case = false;
  if (out.is_known) return;
  text::fold_case(word, language_, out.folded);
  out.has_other_case = refine(key_of(Group::any_case, text::hash(out.folded)), std::nullopt);
}

}  // namespace tagline::hmm
