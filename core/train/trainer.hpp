#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "core/train/corpora.hpp"
#include "core/train/jackknife.hpp"

namespace tagline::core {

// Takes the place of HostedStage::train, as a cache does. Several folds may call it at once.
using TrainStage = std::function<Blob(const HostedStage&, const TrainingJob&)>;

// Trains a pipeline's stages in order, each on what the earlier ones predict.
class Trainer {
 public:
  Trainer(const Pipeline& pipeline, const Corpora& corpora, const Context& context,
          TrainStage train_with = {});

  // Leaves every stage loaded.
  void train();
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
  Labelled& labelled(const std::string& data, Split split);
  Tokenize tokenize() const;
  const Taught& derived_gold(std::size_t label_source, Split split);
  TrainingSet derived_set(std::size_t index, const Wants& wants, Split split);
  // Those of the sentences that a stage learns from.
  std::vector<std::uint64_t> learnt_hashes(const PipelineStage& stage);
  void label(Step step, Labelled& target);
  void label_by_folds(const Step& step, const std::vector<Fold>& folds, Labelled& target);

  const Pipeline* pipeline_;
  const Corpora* corpora_;
  std::map<std::string, Blob> previous_;  // for each stage that says `continue`
  const Context* context_;
  TrainStage train_with_;
  // Each stage labels a dataset once, so it writes all that any later stage will train on.
  std::map<std::size_t, Step> steps_;
  std::map<std::string, Dataset> weighted_;  // training sets whose sentences have weights
  std::map<std::pair<std::string, Split>, Labelled> labelled_;
  std::map<std::pair<std::size_t, Split>, Taught> derived_;
};

}  // namespace tagline::core
