#include "core/eval/conll18.hpp"

#include <algorithm>
#include <array>

#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

// Sorted. The shared task ignores the others, `NounClass` and `Number[psor]` among them.
std::string universal_features(std::string_view features) {
  static const Names universal{"Abbr",    "Animacy",  "Aspect", "Case", "Definite", "Degree",
                               "Evident", "Foreign",  "Gender", "Mood", "NumType",  "Number",
                               "Person",  "Polarity", "Polite", "Poss", "PronType", "Reflex",
                               "Tense",   "VerbForm", "Voice"};
  Names kept;
  while (!features.empty()) {
    const std::string_view feature = take_until(features, '|');
    if (contains(universal, feature.substr(0, feature.find('=')))) kept.emplace_back(feature);
  }
  std::ranges::sort(kept);
  return join(kept, "|");
}

std::size_t count_shared(const std::vector<Range>& gold, const std::vector<Range>& predicted) {
  return std::ranges::count_if(gold, [&](Range range) {
    const auto same = std::ranges::lower_bound(predicted, range.begin, {}, &Range::begin);
    return same != predicted.end() && same->begin == range.begin && same->end == range.end;
  });
}

class Table {
 public:
  Diagnostics diagnostics{
      fmt::format("{:<10}{:>10}{:>10}{:>10}{:>10}\n", "", "precision", "recall", "F1", "aligned")};

  // `aligned` is the number of pairs of words, for a measure of their labels.
  void add(const std::string& measure, std::size_t correct, std::size_t gold, std::size_t predicted,
           std::optional<std::size_t> aligned = {}) {
    diagnostics.text += fmt::format("{:<10}", measure);
    const auto add_share = [&](const char* key, std::size_t part, std::size_t whole) {
      const double share = whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
      diagnostics.numbers.push_back({{measure, key}, share});
      diagnostics.text += fmt::format("{:10.2f}", 100 * share);
    };
    add_share("precision", correct, predicted);
    add_share("recall", correct, gold);
    add_share("f1", 2 * correct, gold + predicted);
    if (aligned) add_share("aligned_accuracy", correct, *aligned);
    diagnostics.text += '\n';
  }

  void add(const std::string& measure, const std::vector<Range>& gold,
           const std::vector<Range>& predicted) {
    add(measure, count_shared(gold, predicted), gold.size(), predicted.size());
  }
};

// For each pair, whether it is right in one column. With no layer, every prediction is `_`.
std::vector<bool> judge(const std::string& column, const LayerPtr& gold, const LayerPtr& predicted,
                        const std::vector<WordPair>& pairs) {
  std::vector<bool> are_right;
  for (const WordPair pair : pairs) {
    const std::string_view expected = gold ? gold->get().text(pair.gold) : "_";
    const std::string_view found = predicted ? predicted->get().text(pair.predicted) : "_";
    are_right.push_back(
        expected == found || (column == "lemma" && expected == "_") ||
        (column == "feats" && universal_features(expected) == universal_features(found)));
  }
  return are_right;
}

}  // namespace

Diagnostics conll18_measures(const Side& gold, const Side& predicted,
                             std::span<const Target> targets) {
  const std::uint32_t gold_words = gold.layers.root->get().unit_count();
  const std::uint32_t predicted_words = predicted.layers.root->get().unit_count();
  Table table;
  std::vector<WordPair> pairs;
  if (gold.tokens.empty()) {
    for (const auto word : Indices(0, gold_words)) pairs.push_back({word, word});
  } else {
    pairs = align_words(gold, predicted);
    table.add("Tokens", gold.surface_tokens(), predicted.surface_tokens());
    table.add("Sentences", gold.sentences(), predicted.sentences());
    table.add("Words", pairs.size(), gold_words, predicted_words);
  }

  const auto layer_of = [&](const std::string& column) {
    LayerPtr last;
    for (const Target& target : targets) {
      if (target.gold.column == column) last = predicted.layers.find(target.layer);
    }
    return last && last->get().kind() == Kind::labels ? last : nullptr;
  };
  const auto add = [&](const std::string& measure, const Names& columns) {
    std::vector<bool> are_right(pairs.size(), true);
    for (const auto& column : columns) {
      const auto own = judge(column, gold.layers.find(column), layer_of(column), pairs);
      for (std::size_t i = 0; i < own.size(); ++i) are_right[i] = are_right[i] && own[i];
    }
    table.add(measure, std::ranges::count(are_right, true), gold_words, predicted_words,
              pairs.size());
  };
  if (layer_of("pos")) add("UPOS", {"pos"});
  if (layer_of("xpos")) add("XPOS", {"xpos"});
  if (layer_of("feats")) add("UFeats", {"feats"});
  if (layer_of("pos") && (layer_of("xpos") || layer_of("feats")))
    add("AllTags", {"pos", "xpos", "feats"});
  if (layer_of("lemma")) add("Lemmas", {"lemma"});
  return table.diagnostics;
}

}  // namespace tagline::core
