#include <algorithm>
#include <tagline/learn/weights/hidden_layer.hpp>

#include "math/kernels.hpp"

namespace tagline::learn {

void HiddenLayer::save(const HiddenWeights& weights, BlobWriter& blob, const HiddenLayer* earlier) {
  blob.array(weights.output.cells());
  LinearModel::save(weights.examples, weights.input, {}, blob,
                    earlier != nullptr ? &earlier->input_ : nullptr);
}

HiddenLayer::HiddenLayer(BlobReader& blob, std::uint32_t label_count) : output_(0, label_count) {
  const auto cells = blob.array<float>();
  BlobReader::require(label_count > 0 && !cells.empty() && cells.size() % output_.stride() == 0);
  output_.resize(cells.size() / output_.stride());
  std::ranges::copy(cells, output_.data());
  input_ = LinearModel(blob, units(), 0);
}

void HiddenLayer::copy_weights(HiddenWeights& weights) const {
  input_.copy_weights(weights.examples, weights.input);
  for (std::size_t unit = 0; unit < units(); ++unit) {
    std::ranges::copy(output_[unit], weights.output.data(unit));
  }
}

// A word's sums are many times as large as a tagger's, and cost a product to find again.
HiddenScorer::HiddenScorer(const Features& features, const HiddenLayer& layer)
    : output_(layer.output()), sums_(features, layer.input(), 4 * Scorer::usual_cache_bytes) {}

void HiddenScorer::add_scores(Indices units, Matrix& emissions) {
  add_hidden_scores(sums_.score(units).emissions, output_, emissions);
}

void add_hidden_scores(Matrix& sums, const Matrix& output, Matrix& emissions) {
  for (float& sum : sums.cells()) sum = std::max(sum, 0.0F);
  kernels().add_product(emissions.data(), {sums.data(), sums.stride(), 1}, output.data(),
                        sums.rows(), output.rows(), output.stride());
}

}  // namespace tagline::learn
