#include "core/pipeline/labeller.hpp"

#include "core/data/dataset.hpp"

namespace tagline::core {

class Labeller::Lease {
 public:
  explicit Lease(const Labeller& owner) : owner_(&owner) {
    const std::scoped_lock lock(owner.mutex_);
    if (owner.idle_.empty()) {
      scratches_ = std::make_unique<Scratches>(owner.pipeline_->stages().size());
    } else {
      scratches_ = std::move(owner.idle_.back());
      owner.idle_.pop_back();
    }
  }

  Scratches& operator*() const { return *scratches_; }

  // Not called after a failure, which may have left a scratch half-written.
  void give_back() {
    const std::scoped_lock lock(owner_->mutex_);
    owner_->idle_.push_back(std::move(scratches_));
  }

 private:
  const Labeller* owner_;
  std::unique_ptr<Scratches> scratches_;
};

Labeller::Labeller(const Pipeline& pipeline, const Wants& wants, const Context& context,
                   LayerSet provided)
    : pipeline_(&pipeline), provided_(std::move(provided)), context_(&context) {
  Names given;
  for (const auto& [name, layer] : provided_.layers) given.push_back(name);
  plan_ = pipeline.wiring().plan(wants, given);
}

LayerSet Labeller::label(Documents& documents) const {
  Lease lease(*this);
  const std::size_t tokenizer = pipeline_->wiring().find("word")->stage.value_or(0);
  LayerSet result = take_columns(documents, pipeline_->tokenizer(), (*lease)[tokenizer], *context_);
  for (auto& [name, layer] : run(result, *lease).layers) {
    if (name != "word") result.layers[name] = std::move(layer);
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

LayerSet Labeller::run(const LayerSet& columns, Scratches& scratches) const {
  // Other columns may be gold, which no stage may see.
  LayerSet layers = columns;
  std::erase_if(layers.layers, [&](const auto& column) {
    return column.first != "word" && !contains(pipeline_->inputs(), column.first);
  });
  layers.layers[written_words] = columns.find("word");
  layers.layers.insert(provided_.layers.begin(), provided_.layers.end());
  for (const Step& step : plan_) {
    pipeline_->stages()[step.stage].hosted->run(layers, step.wanted, scratches[step.stage],
                                                *context_);
  }
  return layers;
}

}  // namespace tagline::core
