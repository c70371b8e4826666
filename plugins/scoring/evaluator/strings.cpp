#include "strings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <tagline/text/unicode.hpp>
#include <utility>

#include "summary.hpp"

namespace tagline::evaluator {
namespace {

enum StringCount : std::uint8_t { cases, right_first, f_scores, reciprocal_ranks };
constexpr std::array<std::string_view, 4> string_count_names{"cases", "right_first", "f_scores",
                                                             "reciprocal_ranks"};
constexpr std::size_t ranks_scored = 10;

// Case, spacing and the encoding of accents make no difference.
std::vector<std::u32string> comparable_strings(Layer layer, std::uint32_t sequence) {
  std::vector<std::u32string> all;
  std::string folded;
  std::string composed;
  for (const auto item : layer.items(sequence)) {
    text::fold_case(layer.name(item), "und", folded);
    text::compose(folded, composed);
    std::u32string& letters = all.emplace_back();
    for (const text::CodePoint& c : text::CodePoints(composed)) {
      if (c.category != text::Category::space && c.category != text::Category::invisible) {
        letters += c.value;
      }
    }
  }
  return all;
}

std::size_t longest_common_subsequence(std::u32string_view a, std::u32string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  for (const char32_t letter : a) {
    std::size_t diagonal = 0;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t length = letter == b[j - 1] ? diagonal + 1 : std::max(row[j], row[j - 1]);
      diagonal = std::exchange(row[j], length);
    }
  }
  return row.back();
}

// F = 2 LCS / (the sum of the two lengths), with the reference that the fewest insertions and
// deletions reach; of those, the one that scores best.
double f_score(std::u32string_view answer, const std::vector<std::u32string>& references) {
  std::pair best(std::numeric_limits<double>::lowest(), 0.0);
  for (const auto& reference : references) {
    const auto shared = static_cast<double>(2 * longest_common_subsequence(answer, reference));
    const auto lengths = static_cast<double>(answer.size() + reference.size());
    best = std::max(best, {shared - lengths, lengths > 0 ? shared / lengths : 1});
  }
  return best.second;
}

}  // namespace

void count_strings(const Comparison& comparison, Values& out) {
  for (const auto name : string_count_names) out.symbol(name);
  for (const auto sequence : comparison.gold.view().sequences()) {
    const auto references = comparable_strings(comparison.gold, sequence);
    auto answers = comparable_strings(comparison.predicted, sequence);
    answers.resize(std::min(answers.size(), ranks_scored));
    out.add(Symbol{cases}, references.empty() ? 0 : 1);
    if (!references.empty() && !answers.empty()) {
      out.add(Symbol{f_scores}, static_cast<float>(f_score(answers[0], references)));
    }
    const auto right = std::ranges::find_first_of(answers, references);
    if (right != answers.end()) {
      out.add(Symbol{right_first}, right == answers.begin() ? 1 : 0);
      out.add(Symbol{reciprocal_ranks}, 1 / static_cast<float>(right - answers.begin() + 1));
    }
    out.end_sequence();
  }
}

bool summarise_strings(Dictionary names, std::span<const double> sums, bool brief, Report& report) {
  std::array<std::optional<double>, string_count_names.size()> totals;
  for (const Symbol name : names.symbols()) {
    const auto* found = std::ranges::find(string_count_names, names[name]);
    if (found != string_count_names.end()) totals[found - string_count_names.begin()] = sums[name];
  }
  if (!totals[cases]) return false;
  const auto mean = [&](StringCount count) {
    return fraction(totals[count].value_or(0), *totals[cases]);
  };
  report.number({"accuracy"}, mean(right_first));
  report.number({"mean_f_score"}, mean(f_scores));
  report.number({"mrr"}, mean(reciprocal_ranks));
  if (brief) return true;
  report.number({"cases"}, *totals[cases]);
  report.text(fmt::format("{} cases; accuracy: {:.2f}%; mean F-score: {:.2f}%; MRR: {:.2f}%\n",
                          *totals[cases], 100 * mean(right_first), 100 * mean(f_scores),
                          100 * mean(reciprocal_ranks)));
  return true;
}

}  // namespace tagline::evaluator
