#pragma once

#include <functional>
#include <optional>
#include <tagline/learn/optimise/trainers.hpp>

#include "python/crfsuite/dataset.hpp"

namespace tagline::python {

// One run of training. It copies what it needs, so the dataset may change meanwhile.
class CrfsuiteTraining {
 public:
  // Which features there are, by CRFsuite's parameters.
  struct FeatureChoice {
    double min_frequency = 0;
    bool all_states = false;
    bool all_transitions = false;
  };
  // For each label, how often it was right, predicted and gold; then the whole sequences right.
  struct HeldOutCounts {
    std::vector<std::array<std::size_t, 3>> labels;
    std::size_t right_sequences = 0;
    std::size_t sequences = 0;
  };
  struct Iteration {
    double loss = 0;
    double norm = 0;
    std::size_t active_features = 0;
    std::optional<learn::LbfgsSettings::Step> step;
    HeldOutCounts held_out;
  };
  using Report = std::function<void(const Iteration&)>;

  CrfsuiteTraining(const CrfsuiteDataset& data, int held_out_group);

  // Until this is called, every attribute and label has a feature for every label.
  void choose_features(const FeatureChoice& choice);
  std::size_t feature_count() const;
  const std::vector<std::string>& labels() const { return labels_; }

  // Each goes on from the weights so far. Without `is_tuned`, it minimises what L-BFGS does.
  void run_online(int max_passes, double l1, double l2, bool is_tuned, const Report& report);
  void run_lbfgs(int max_iterations, double l1, double l2, learn::LbfgsSettings settings,
                 std::uint32_t threads, const Report& report);

  // The bytes of a CRFsuite model.
  std::string model() const;

 private:
  // Some of the dataset's sequences.
  struct Part {
    learn::RowLists nonzero;
    learn::RowLists zeros;
    std::vector<learn::Label> gold;
    std::vector<std::uint32_t> starts{0};
    tagline_view view{};
    tagline_batch batch{};
    std::optional<learn::Examples> examples;
  };

  void fill(Part& part, const CrfsuiteDataset& data, const std::function<bool(int)>& takes) const;
  learn::Objective objective(const learn::Gold& gold, float margin) const;
  Iteration assess(double loss) const;
  HeldOutCounts count_held_out() const;
  std::uint32_t label_count() const { return static_cast<std::uint32_t>(labels_.size()); }

  std::vector<std::string> labels_;
  std::vector<std::string> attributes_;
  Part train_;
  Part held_out_;
  learn::Matrix trainable_;
  learn::Matrix weights_;
};

}  // namespace tagline::python
