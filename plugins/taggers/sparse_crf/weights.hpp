// The weights while they are learnt, and as a model keeps them.
#pragma once

#include <tagline/learn/math/key_table.hpp>
#include <tagline/learn/weights/weight_table.hpp>

#include "candidate_chain.hpp"

namespace tagline::sparse_crf {

// Learns by AdaGrad. A weight exists only once its gradient has mattered, so memory grows with the
// model's mistakes and not with features times labels.
class GrowingWeights final : public Weights {
 public:
  void prefetch(std::span<const Feature> features) const override;
  void add(std::span<const Feature> features, float* scores) const override;

  // Climbs `gradient`, which has an entry for each of `labels`.
  void update(std::span<const Feature> features, std::span<const Label> labels,
              std::span<const float> gradient);
  // Leaves out weights smaller than `prune`.
  void save(std::size_t label_count, float prune, BlobWriter& blob) const;

 private:
  struct Entry {
    Label label;
    float weight;
    float squares;  // the sum of its squared gradients
  };
  struct Row {
    std::uint64_t key;
    std::vector<Entry> entries;  // by label
  };

  Entry& entry(std::uint64_t key, Label label);

  learn::KeyTable numbers_;
  std::vector<Row> rows_;
};

class SavedWeights final : public Weights {
 public:
  SavedWeights(BlobReader& blob, std::size_t label_count)
      : table_(blob, learn::padded(label_count)) {}

  void prefetch(std::span<const Feature> features) const override;
  void add(std::span<const Feature> features, float* scores) const override;

 private:
  learn::WeightTable table_;
};

}  // namespace tagline::sparse_crf
