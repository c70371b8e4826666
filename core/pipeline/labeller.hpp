#pragma once

#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "core/pipeline/pipeline.hpp"

namespace tagline::core {

// Runs just the stages of a trained pipeline that some layers need. Any thread may use it.
class Labeller {
 public:
  // A name in `wants` that the pipeline does not know is passed over. To label one dataset, give
  // the layers that it has `provided`.
  Labeller(const Pipeline& pipeline, const Wants& wants, const Context& context,
           LayerSet provided = {});

  // Tokenizes `documents` if they are raw. The result has their columns, `word` as written, and the
  // wanted layers, which replace any columns of the same names.
  LayerSet label(Documents& documents) const;
  // `columns` has `word` as written. Returns all that the stages saw and wrote.
  LayerSet label(const LayerSet& columns) const;

 private:
  // One thread's scratch for every stage. It is kept for the next batch, as it holds caches.
  class Lease;
  using Scratches = std::vector<StageScratch>;
  struct Idle {
    std::thread::id thread;
    std::unique_ptr<Scratches> scratches;
  };

  // The layers that the first stage sees.
  LayerSet inputs_of(const LayerSet& columns) const;
  LayerSet run(const LayerSet& columns, Scratches& scratches) const;
  // For a huge batch: each stage's scratch, and each layer, is freed once it has served.
  LayerSet run_sparingly(const LayerSet& columns) const;

  const Pipeline* pipeline_;
  LayerSet provided_;
  Wants wants_;
  Plan plan_;
  const Context* context_;
  mutable std::mutex mutex_;
  mutable std::vector<Idle> idle_;
  mutable std::size_t made_ = 0;
};

// What each of the stages says of its labels for `columns`, with the `top` reasons for each.
std::vector<Diagnostics> explain(const Pipeline& pipeline,
                                 std::span<const PipelineStage* const> stages,
                                 const LayerSet& columns, std::uint32_t top,
                                 const Context& context);

}  // namespace tagline::core
