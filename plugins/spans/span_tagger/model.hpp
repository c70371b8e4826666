// A trained span tagger, and how it finds spans.
#pragma once

#include <optional>
#include <tagline/learn/features/span_features.hpp>
#include <tagline/learn/weights/hidden_layer.hpp>
#include <tagline/learn/weights/linear_model.hpp>

#include "candidates.hpp"

namespace tagline::span_tagger {

struct Templates {
  learn::Features tokens;
  learn::Features hidden;
  learn::SpanFeatures spans;
};

struct Model {
  Model() = default;
  Model(BlobReader& blob, bool has_hidden_layer);

  Columns columns() const { return {static_cast<std::uint32_t>(types.size())}; }

  std::vector<std::string_view> types;
  Limits limits;
  learn::LinearModel tokens;  // whose transitions are the weights of nesting
  learn::WeightTable spans;
  std::optional<learn::HiddenLayer> hidden;
};

// One thread's. The templates and the model must outlive it.
class Decoder {
 public:
  struct Found {
    Span span;
    double probability;
  };

  Decoder(const Templates& templates, const Model& model);

  void start(const Batch& batch);
  // Of the sets that do not cross, the one whose spans' probabilities most exceed `threshold` in
  // sum. They come outside in, count from the sequence's start, and last until the next call.
  std::span<const Found> find(Indices units, double threshold);
  // Those of the last sequence; and those of them that have any real chance.
  const Candidates& candidates() const { return candidates_; }
  std::span<const Found> possible() const { return possible_; }
  learn::SpanExtractor& extractor() { return *extractor_; }

 private:
  void add_whole_spans(Indices units);

  const Templates& templates_;
  const Model& model_;
  learn::Scorer scorer_;
  std::optional<learn::HiddenScorer> hidden_;
  std::optional<learn::SpanExtractor> extractor_;
  Candidates candidates_;
  learn::Matrix of_ranges_;
  Tree tree_;
  std::vector<Span> likely_;
  std::vector<float> gains_;
  std::vector<Found> found_;
  std::vector<Found> possible_;
};

}  // namespace tagline::span_tagger
