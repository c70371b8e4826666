#include "core/data/survey.hpp"

#include <unordered_map>
#include <unordered_set>

#include "core/data/joint_columns.hpp"
#include "core/data/label_columns.hpp"

namespace tagline::core {
namespace {

OccurrencesByName absent_from(const OccurrencesByName& known, OccurrencesByName found) {
  std::erase_if(found, [&](const auto& entry) {
    return known.contains(entry.first) || entry.first == labels::unknown_label;
  });
  return found;
}

// By its hash, the first token of the first copy of each sentence.
using SentenceIndex = std::unordered_map<std::uint64_t, std::uint32_t>;

SentenceIndex index_sentences(const Dataset& dataset) {
  const auto hashes = dataset.sentence_hashes();
  SentenceIndex index(hashes.size());
  for (const auto sentence : dataset.view().sequences()) {
    index.try_emplace(hashes[sentence], dataset.view().sequence(sentence).first());
  }
  return index;
}

std::vector<Leak> find_leaks(const Dataset& dataset, const SentenceIndex& train) {
  const auto hashes = dataset.sentence_hashes();
  std::vector<Leak> leaks;
  for (const auto sentence : dataset.view().sequences()) {
    const Indices tokens = dataset.view().sequence(sentence);
    if (const auto copy = train.find(hashes[sentence]); copy != train.end() && !tokens.empty()) {
      leaks.push_back({{tokens.first(), tokens.past()}, copy->second});
    }
  }
  return leaks;
}

std::unordered_set<std::uint64_t> word_hashes(const Dataset& dataset) {
  const Layer words = dataset.words()->get();
  std::unordered_set<std::uint64_t> hashes;
  for (const auto token : dataset.view().units()) hashes.insert(words.hash(token));
  return hashes;
}

}  // namespace

Survey survey_splits(const std::map<Split, Dataset>& splits, const Names& columns) {
  Survey survey;
  for (const auto& [split, dataset] : splits) {
    SplitSurvey& part = survey[split] = {&dataset};
    for (const auto& name : columns) {
      const Layer column = dataset.columns().find(name)->get();
      if (is_text_column(name) || is_joint(name)) continue;
      if (column.kind() != Kind::labels) continue;
      LabelSurvey& labels = part.columns[name] = survey_labels(column);
      for (const auto& [units, type] : dataset.columns().find(name)->data().inner)
        labels.span_types[type].add(units.begin);
    }
  }
  if (!survey.contains(Split::train) || survey.size() == 1) return survey;

  const SplitSurvey& train = survey.at(Split::train);
  const SentenceIndex sentences = index_sentences(*train.dataset);
  for (auto& [split, part] : survey) {
    if (split == Split::train) continue;
    part.leaks = find_leaks(*part.dataset, sentences);
    for (const auto& [name, column] : part.columns) {
      const auto known = train.columns.find(name);
      if (known == train.columns.end()) continue;
      part.labels_not_in_train[name] =
          absent_from(column.strays, absent_from(known->second.labels, column.labels));
      part.types_not_in_train[name] = absent_from(known->second.span_types, column.span_types);
    }
  }
  return survey;
}

std::size_t count_different_words(const Dataset& dataset) { return word_hashes(dataset).size(); }

double unknown_word_rate(const Dataset& dataset, const Dataset& train) {
  const auto known = word_hashes(train);
  double unknown = 0;
  for (const auto token : dataset.view().units()) {
    if (!known.contains(dataset.words()->get().hash(token))) ++unknown;
  }
  return unknown > 0 ? unknown / dataset.view().unit_count() : 0;
}

}  // namespace tagline::core
