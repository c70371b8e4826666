#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "core/experiment/cache.hpp"
#include "core/experiment/provenance.hpp"
#include "core/experiment/records.hpp"
#include "core/host/hosted_stage.hpp"

namespace tagline::core::experiment {

// A hash of all that a stage can see of a layer.
std::string fingerprint_of(const LayerPtr& layer);

// Trains the stages of one pipeline, unless the cache has them. A stage is known by the very layers
// that it is given, so it matters not which stages, folds or files they came from.
class StageCache {
 public:
  // `tokenizer` may be null.
  StageCache(Cache& cache, const Provenance& provenance, const HostedStage* tokenizer,
             const Context& context)
      : cache_(&cache), provenance_(&provenance), tokenizer_(tokenizer), context_(&context) {}

  // Several threads may call it at once.
  Blob train(const HostedStage& stage, const TrainingJob& job);

  // What training took when it was done, now or before.
  const Cost& cost() const { return cost_; }
  const std::vector<TrainingCurve>& curves() const { return curves_; }

 private:
  Node describe(const HostedStage& stage) const;
  std::string key_of(const HostedStage& stage, const TrainingJob& job) const;

  Cache* cache_;
  const Provenance* provenance_;
  const HostedStage* tokenizer_;
  const Context* context_;
  std::mutex mutex_;
  Cost cost_;
  std::vector<TrainingCurve> curves_;
};

}  // namespace tagline::core::experiment
