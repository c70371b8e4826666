// Turns a survey into warnings, each of which says where, what, and the way out.
#pragma once

#include <string>
#include <vector>

#include "core/data/survey.hpp"

namespace tagline::core {

struct DataProblem {
  std::string message;
  bool is_slight = false;  // sound corpora have it too, so training does not mention it
};

// At most a few for each column. `data` is the entry's name.
std::vector<DataProblem> diagnose(const Survey& survey, const std::string& data);

// "NN 120, DT 80, and 3 more": the `most` commonest.
std::string describe_counts(const OccurrencesByName& counts, std::size_t most);

}  // namespace tagline::core
