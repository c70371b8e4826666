// What one column of labels holds in one split.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tagline/labels/tags.hpp>

namespace tagline::core {

// How often something occurs, and the token at which it first does.
struct Occurrences {
  std::uint64_t count = 0;
  std::uint32_t first = 0;

  void add(std::uint32_t token) {
    if (count++ == 0) first = token;
  }
};
using OccurrencesByName = std::map<std::string, Occurrences, std::less<>>;

struct LabelSurvey {
  OccurrencesByName labels;
  // The rest is for span tags; plain labels, such as parts of speech, have no scheme.
  std::optional<labels::Scheme> scheme;
  OccurrencesByName span_types;
  OccurrencesByName strays;        // labels that are no tags, such as `-NEL`
  OccurrencesByName foreign_tags;  // those of another scheme, such as `E-LOC` in IOB2
  Occurrences ill_formed_spans;
};

LabelSurvey survey_labels(Layer column);

}  // namespace tagline::core
