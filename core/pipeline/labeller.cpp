#include "core/pipeline/labeller.hpp"

#include <malloc.h>

#include <algorithm>
#include <optional>

#include "core/data/dataset.hpp"

namespace tagline::core {

class Labeller::Lease {
 public:
  explicit Lease(const Labeller& owner) : owner_(&owner) {
    const std::scoped_lock lock(owner.mutex_);
    // What this thread used last is still in its processor's cache. Another's is taken only when
    // there are enough for all the workers, as a caller may start threads without end.
    auto own = std::ranges::find(owner.idle_, std::this_thread::get_id(), &Idle::thread);
    if (own == owner.idle_.end() && owner.made_ >= owner.context_->workers().size())
      own = owner.idle_.begin();
    if (own == owner.idle_.end()) {
      scratches_ = std::make_unique<Scratches>(owner.pipeline_->stages().size());
      ++owner.made_;
      return;
    }
    scratches_ = std::move(own->scratches);
    owner.idle_.erase(own);
  }

  Scratches& operator*() const { return *scratches_; }

  // Not called after a failure, which may have left a scratch half-written.
  void give_back() {
    const std::scoped_lock lock(owner_->mutex_);
    owner_->idle_.push_back({std::this_thread::get_id(), std::move(scratches_)});
  }

 private:
  const Labeller* owner_;
  std::unique_ptr<Scratches> scratches_;
};

Labeller::Labeller(const Pipeline& pipeline, const Wants& wants, const Context& context,
                   LayerSet provided)
    : pipeline_(&pipeline), provided_(std::move(provided)), wants_(wants), context_(&context) {
  Names given;
  for (const auto& [name, layer] : provided_.layers) given.push_back(name);
  plan_ = pipeline.wiring().plan(wants, given);
}

LayerSet Labeller::label(Documents& documents) const {
  Lease lease(*this);
  const std::size_t tokenizer = pipeline_->wiring().find("word")->stage.value_or(0);
  std::optional<StageScratch> own;
  LayerSet result =
      take_columns(documents, pipeline_->tokenizer(),
                   is_huge(documents) ? own.emplace() : (*lease)[tokenizer], *context_);
  own.reset();
  LayerSet written = is_huge(documents) ? run_sparingly(result) : run(result, *lease);
  for (auto& [name, layer] : written.layers) {
    result.layers[name == "word" ? normal_words : name] = std::move(layer);
  }
  lease.give_back();
  return result;
}

LayerSet Labeller::label(const LayerSet& columns) const {
  Lease lease(*this);
  LayerSet result = run(columns, *lease);
  lease.give_back();
  return result;
}

LayerSet Labeller::inputs_of(const LayerSet& columns) const {
  // Other columns may be gold, which no stage may see.
  LayerSet layers = columns;
  std::erase_if(layers.layers, [&](const auto& column) {
    return column.first != "word" && !contains(pipeline_->inputs(), column.first);
  });
  layers.layers[written_words] = columns.find("word");
  layers.layers.insert(provided_.layers.begin(), provided_.layers.end());
  return layers;
}

LayerSet Labeller::run_sparingly(const LayerSet& columns) const {
  LayerSet layers = inputs_of(columns);
  for (auto step = plan_.begin(); step != plan_.end(); ++step) {
#ifdef __GLIBC__
    malloc_trim(0);  // the holes that the last stage left are too small for this one's arrays
#endif
    StageScratch scratch;
    pipeline_->stages()[step->stage].hosted->run(layers, step->wanted, scratch, *context_);
    std::erase_if(layers.layers, [&](const auto& layer) {
      const auto reads_it = [&](const Step& later) {
        const auto& reads = pipeline_->stages()[later.stage].hosted->reads();
        return std::ranges::count(reads, layer.first, &Read::layer) > 0;
      };
      return !wants_.contains(layer.first) && std::none_of(step + 1, plan_.end(), reads_it);
    });
  }
  return layers;
}

LayerSet Labeller::run(const LayerSet& columns, Scratches& scratches) const {
  LayerSet layers = inputs_of(columns);
  for (const Step& step : plan_) {
    pipeline_->stages()[step.stage].hosted->run(layers, step.wanted, scratches[step.stage],
                                                *context_);
  }
  return layers;
}

std::vector<Diagnostics> explain(const Pipeline& pipeline,
                                 std::span<const PipelineStage* const> stages,
                                 const LayerSet& columns, std::uint32_t top,
                                 const Context& context) {
  Wants wants;
  for (const PipelineStage* stage : stages)
    pipeline.wiring().add_reads(stage - pipeline.stages().data(), wants);
  const LayerSet layers = Labeller(pipeline, wants, context).label(columns);
  return transformed(stages, [&](const PipelineStage* stage) {
    return stage->hosted->explain(layers, columns.find("word")->get(), top, context);
  });
}

}  // namespace tagline::core
