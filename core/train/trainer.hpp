#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "core/train/continuation.hpp"
#include "core/train/corpora.hpp"
#include "core/train/jackknife.hpp"
#include "core/train/weighting.hpp"

namespace tagline::core {

// Takes the place of HostedStage::train, as a cache does. Several folds may call it at once.
using TrainStage = std::function<Blob(const HostedStage&, const TrainingJob&)>;

// Trains a pipeline's stages in order, each on what the earlier ones predict.
class Trainer {
 public:
  Trainer(const Pipeline& pipeline, const Corpora& corpora, const Context& context,
          TrainStage train_with = {});

  // Whether anybody but the pipeline's own stages will look at the scores of its results.
  enum class Scores : std::uint8_t { seen, unseen };

  // Leaves every stage loaded, and calibrated if its scores may be seen.
  void train(Scores scores = Scores::seen);
  // Trains just the stages that learn from files of their own, such as word lists.
  void compile_files();

 private:
  // A dataset, and the stages that have labelled it so far.
  struct Labelled {
    const Dataset* dataset;
    LayerSet layers;
    std::set<std::size_t> done;
  };

  void train_stage(std::size_t index);
  TrainingJob job_for(std::size_t index);
  TrainingSet set_for(std::size_t index, const std::string& data, Split split);
  // A split, labelled by the stages that `wants` needs, but for the layers that are replaced.
  LayerSet layers_for(const Wants& wants, const std::string& data, Split split,
                      const LayerSet& replacements);
  Labelled& labelled(const std::string& data, Split split);
  Tokenize tokenize() const;
  const Taught& derived_gold(std::size_t label_source, Split split);
  TrainingSet derived_set(std::size_t index, const Wants& wants, Split split);
  // Those of the sentences that a stage learns from.
  std::vector<std::uint64_t> learnt_hashes(const PipelineStage& stage);
  void label(Step step, Labelled& target);
  void label_by_folds(const Step& step, const std::vector<Fold>& folds, Labelled& target);

  // These are in calibration.cpp.
  void calibrate(Scores scores);
  void calibrate_stage(std::size_t index);
  std::optional<Blob> calibrate_stand_in(std::size_t index, TrainingJob held_out);
  std::optional<TrainingSet> unseen_dev(std::size_t index);
  // The sentences in `runs`, with the layers that a stage learns from.
  static TrainingSet select(const TrainingSet& set, const std::vector<Range>& runs, Names names);

  const Pipeline* pipeline_;
  const Corpora* corpora_;
  Continuation continuation_;
  const Context* context_;
  TrainStage train_with_;
  // Each stage labels a dataset once, so it writes all that any later stage will train on.
  std::map<std::size_t, Step> steps_;
  std::map<std::string, Repeated> weighted_;  // training sets whose sentences have weights
  std::map<std::pair<std::string, Split>, Labelled> labelled_;
  std::map<std::pair<std::size_t, Split>, Taught> derived_;
};

}  // namespace tagline::core
