#include "model.hpp"

#include "gold.hpp"

namespace tagline::span_tagger {

Model::Model(BlobReader& blob, bool has_hidden_layer)
    : types(blob.texts()), limits(blob.value<Limits>()) {
  BlobReader::require(!types.empty() && limits.longest <= GoldSpans::max_length);
  tokens = learn::LinearModel(blob, columns().size(), types.size() + 1);
  spans = learn::WeightTable(blob, learn::padded(columns().block_size()));
  if (has_hidden_layer) hidden.emplace(blob, columns().size());
}

Decoder::Decoder(const Templates& templates, const Model& model)
    : templates_(templates),
      model_(model),
      scorer_(templates.tokens, model.tokens),
      candidates_(model.columns(), model.limits) {
  if (model.hidden) hidden_.emplace(templates.hidden, *model.hidden);
}

void Decoder::start(const Batch& batch) {
  scorer_.start(batch);
  if (hidden_) hidden_->start(batch);
  extractor_.emplace(templates_.spans, batch);
}

std::span<const Decoder::Found> Decoder::find(Indices units, double threshold) {
  constexpr double min_chance = 0.01;
  found_.clear();
  possible_.clear();
  if (units.empty()) return found_;
  learn::Scores& scores = scorer_.score(units);
  if (hidden_) hidden_->add_scores(units, scores.emissions);
  candidates_.find(scores.emissions);
  add_whole_spans(units);
  tree_.solve(Tree::Mode::sum, candidates_.spans, candidates_.scores, &model_.tokens.transitions(),
              model_.columns());

  likely_.clear();
  gains_.clear();
  for (std::size_t i = 0; i < candidates_.spans.size(); ++i) {
    const double probability = tree_.marginals()[i];
    if (probability >= min_chance) possible_.push_back({candidates_.spans[i], probability});
    if (!(probability > threshold)) continue;
    found_.push_back({likely_.emplace_back(candidates_.spans[i]), probability});
    gains_.push_back(static_cast<float>(probability - threshold));
  }
  tree_.solve(Tree::Mode::max, likely_, gains_, nullptr, model_.columns());
  std::size_t kept = 0;
  for (std::size_t i = 0; i < likely_.size(); ++i) {
    if (tree_.marginals()[i] > 0) found_[kept++] = found_[i];
  }
  return std::span(found_).first(kept);
}

void Decoder::add_whole_spans(Indices units) {
  const std::size_t count = candidates_.ranges.size();
  if (count == 0) return;
  extractor_->start(units, candidates_.ranges);
  of_ranges_.reset(count, model_.columns().block_size());
  const std::span<const std::uint64_t> keys = extractor_->all_keys();
  for (const std::uint64_t key : keys) model_.spans.prefetch_key(key);
  for (std::size_t first_key = 0; first_key < keys.size(); first_key += count) {
    for (std::size_t range = 0; range < count; ++range) {
      const auto row = model_.spans.find(keys[first_key + range]);
      if (row != learn::WeightTable::no_row) model_.spans.add(row, 1, of_ranges_.data(range));
    }
  }
  candidates_.add_scores(of_ranges_);
}

}  // namespace tagline::span_tagger
