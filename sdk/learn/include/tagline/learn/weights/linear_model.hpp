// Trained weights: how they are saved, and how they score new text.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <tagline/blob.hpp>
#include <tagline/learn/features/examples.hpp>
#include <tagline/learn/weights/crfsuite_model.hpp>
#include <tagline/learn/weights/rare_rows.hpp>
#include <tagline/learn/weights/weight_table.hpp>
#include <vector>

namespace tagline::learn {

struct Storage {
  float prune = 0;  // a weight is dropped if it never changed a score in training by this much
  bool keeps_names = false;      // which hold training text
  bool keeps_templates = false;  // which one each feature is of, even with no names
  bool quantises = false;        // to short keys, and to steps of about half of `prune`
};

// The weights of one kind of feature, with the names that labelling never touches.
class NamedWeights {
 public:
  NamedWeights() = default;
  NamedWeights(BlobReader& blob, std::size_t rows_each, std::size_t labels);

  const WeightTable& table() const { return table_; }
  // Makes `out` the weights of a feature.
  void read(WeightTable::Row row, Matrix& out) const;
  // Those that the model was trained with, even if the names were left out.
  const std::vector<std::string_view>& template_texts() const { return template_texts_; }

  // A name is a template's text followed by `strings`. Either may have been left out, and then
  // `name` gives the key as a hashed_name.
  struct Feature {
    std::uint64_t key;
    const Matrix& weights;  // one row, or pair_rows(L)
    std::string_view template_text;
    std::optional<std::string_view> strings;

    std::string name() const;
  };
  void for_each(const std::function<void(const Feature&)>& visit) const;

 private:
  std::size_t labels_ = 0;
  WeightTable table_;
  std::vector<std::string_view> template_texts_;
  std::span<const std::uint16_t> template_numbers_;
  std::string_view strings_;
};

class LinearModel {
 public:
  // Features of `earlier` that the examples lack are carried over; its labels are the first ones.
  static void save(const Examples& examples, const Matrix& weights, const Storage& storage,
                   BlobWriter& blob, const LinearModel* earlier = nullptr,
                   const RareRows* rare = nullptr);
  // With its names. The first of the `templates` is to give a unit's own attributes.
  static void save(const Features& templates, const CrfsuiteModel& model, BlobWriter& blob);

  LinearModel() = default;
  LinearModel(BlobReader& blob, std::uint32_t label_count, std::size_t transition_rows);

  // The rows that no observation conditions.
  const Matrix& transitions() const { return transitions_; }
  const NamedWeights& observations() const { return observations_; }
  const NamedWeights& pairs() const { return pairs_; }

  // Sets a chain's transitions and the examples' features to this model's. Its labels come first.
  void copy_weights(const Examples& examples, Matrix& weights) const;

 private:
  Matrix transitions_;
  NamedWeights observations_;
  NamedWeights pairs_;
};

// Sums a model's weights over each sequence. It remembers the sums of words, so keep one for each
// thread. The features and the model must outlive it.
class Scorer {
 public:
  static constexpr std::size_t usual_cache_bytes = 16 << 20;

  Scorer(const Features& features, const LinearModel& model,
         std::size_t cache_bytes = usual_cache_bytes);
  Scorer(Scorer&&) noexcept;
  ~Scorer();

  void start(const Batch& batch);
  // For a sequence of that batch. The caller's to change, until the next call.
  Scores& score(Indices units);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tagline::learn
