#include "core/experiment/records.hpp"

#include <nlohmann/json.hpp>

namespace tagline::core {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mark, begin, end, label, is_wrong)

}  // namespace tagline::core

namespace tagline::core::experiment {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Counts, names, row_starts, columns, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TrainingCurve, stage, measure, steps, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cost, training_seconds, labelling_seconds, labelled_tokens,
                                   model_bytes, sources)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mistake, words, gold, predicted)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SpanGroup, gold_spans, sums)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LayerOutcome, layer, source, sentences, counts,
                                   training_sentences, groups, wrong_sentences, mistakes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, layers, curves, cost)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Training, layout, seconds, curves)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outline, layers, metrics)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verdict, layer, metric, score)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Estimate, metric, mean, low, high, is_tested, p)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Grid, name, rows, columns, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GroupScores, name, gold_spans, metrics)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LayerSummary, layer, estimates, is_unpaired, training_sentences,
                                   test_sentences, grids, groups, wrong_sentences, mistakes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Summary, layers, curves, cost)

// CBOR keeps every bit of a number.
template <class Record>
SharedBytes encode(const Record& record) {
  std::string bytes;
  nlohmann::json::to_cbor(nlohmann::json(record), bytes);
  return aligned_copy({bytes});
}

template <class Record>
Record decode(const SharedBytes& bytes) {
  return nlohmann::json::from_cbor(bytes.bytes).get<Record>();
}

template SharedBytes encode(const Outcome&);
template SharedBytes encode(const Training&);
template SharedBytes encode(const Outline&);
template SharedBytes encode(const Verdict&);
template SharedBytes encode(const Summary&);
template Outcome decode(const SharedBytes&);
template Training decode(const SharedBytes&);
template Outline decode(const SharedBytes&);
template Verdict decode(const SharedBytes&);
template Summary decode(const SharedBytes&);

}  // namespace tagline::core::experiment
