// What the steps of an experiment find out, in the form that the cache keeps.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/base/files.hpp"
#include "core/base/suggest.hpp"
#include "core/eval/marks.hpp"

namespace tagline::core::experiment {

// An evaluator's counts: a sparse table with a row for each sentence and a column for each name.
struct Counts {
  Names names;
  std::vector<std::uint32_t> row_starts{0};
  std::vector<std::uint32_t> columns;
  std::vector<float> values;

  std::size_t rows() const { return row_starts.size() - 1; }
};

// The values that a stage reported as it trained.
struct TrainingCurve {
  std::string stage;
  std::string measure;
  std::vector<double> steps;
  std::vector<double> values;
};

struct Cost {
  double training_seconds = 0;  // added up over stages and their jackknife folds
  double labelling_seconds = 0;
  double labelled_tokens = 0;
  double model_bytes = 0;
  Names sources;  // the cache entries that these were measured for
};

struct Mistake {
  Names words;
  std::vector<Mark> gold;
  std::vector<Mark> predicted;
};

// The spans that training has seen, or those that it has not.
struct SpanGroup {
  double gold_spans = 0;
  std::map<std::string, double> sums;  // of the evaluator's counts
};

// One layer of one trained pipeline, scored.
struct LayerOutcome {
  std::string layer;
  std::string source;                    // a hash of the split that the sentences are from
  std::vector<std::uint32_t> sentences;  // for each row of `counts`, its number in that split
  Counts counts;
  double training_sentences = 0;
  std::map<std::string, SpanGroup> groups;
  std::uint32_t wrong_sentences = 0;
  std::vector<Mistake> mistakes;  // a sample
};

struct Outcome {
  std::vector<LayerOutcome> layers;
  std::vector<TrainingCurve> curves;
  Cost cost;
};

// A stage's training, besides its blob.
struct Training {
  std::uint32_t layout = 0;
  double seconds = 0;
  std::vector<TrainingCurve> curves;
};

// What a setting can report, as far as can be told before training.
struct Outline {
  Names layers;
  Names metrics;
};

// A setting's score on development data.
struct Verdict {
  std::string layer;
  std::string metric;
  double score = 0;
};

struct Estimate {
  std::string metric;
  double mean = 0;
  double low = 0;
  double high = 0;
  bool is_tested = false;
  double p = 0;
};

// Numbers that an evaluator reports three deep, as in types.PER.f1.
struct Grid {
  std::string name;
  Names rows;
  Names columns;
  std::map<std::string, std::map<std::string, double>> values;
};

struct GroupScores {
  std::string name;
  double gold_spans = 0;
  std::map<std::string, double> metrics;
};

// One layer over all seeds and folds.
struct LayerSummary {
  std::string layer;
  std::vector<Estimate> estimates;  // the evaluator's headline first
  bool is_unpaired = false;         // the baseline's is scored on other sentences
  double training_sentences = 0;
  std::uint32_t test_sentences = 0;
  std::vector<Grid> grids;
  std::vector<GroupScores> groups;
  std::uint32_t wrong_sentences = 0;  // under the first seed, as are the mistakes
  std::vector<Mistake> mistakes;
};

struct Summary {
  std::vector<LayerSummary> layers;
  std::vector<TrainingCurve> curves;  // of the first seed and fold
  Cost cost;                          // the mean of its cells
};

// For Outcome, Training, Outline, Verdict and Summary.
template <class Record>
SharedBytes encode(const Record& record);
template <class Record>
Record decode(const SharedBytes& bytes);

}  // namespace tagline::core::experiment
