// The facts about a data entry that `tagline check` shows, and from which its warnings follow.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/data/dataset.hpp"
#include "core/data/label_survey.hpp"

namespace tagline::core {

// A sentence of dev or test whose words are those of a sentence of train.
struct Leak {
  Range tokens;
  std::uint32_t train_token;
};

struct SplitSurvey {
  const Dataset* dataset;
  std::map<std::string, LabelSurvey> columns;

  // These are for dev and test, beside a train split. The first two are by column.
  std::map<std::string, OccurrencesByName> labels_not_in_train;
  std::map<std::string, OccurrencesByName> types_not_in_train;
  std::vector<Leak> leaks;
};
using Survey = std::map<Split, SplitSurvey>;

// Of `columns`, those that hold labels are examined. The result points into `splits`.
Survey survey_splits(const std::map<Split, Dataset>& splits, const Names& columns);

std::size_t count_different_words(const Dataset& dataset);

// The share of tokens whose word is not in `train`.
double unknown_word_rate(const Dataset& dataset, const Dataset& train);

}  // namespace tagline::core
