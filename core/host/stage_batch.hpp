#pragma once

#include "core/host/hosted_stage.hpp"

namespace tagline::core {

// A stage's inputs, as the ABI shows them, but for those with a TAGLINE_READ_ flag in `left_out`.
class HostedStage::BatchOf {
 public:
  BatchOf(const HostedStage& stage, const LayerSet& layers, std::uint32_t left_out)
      : view_(stage.view_in(layers)) {
    for (const Read& read : stage.reads_) {
      const bool is_needed = !read.has(left_out);
      LayerPtr layer = is_needed ? layers.find(read.layer) : nullptr;
      if (!layer && is_needed && !read.has(TAGLINE_READ_OPTIONAL)) {
        throw Failure("{} reads '{}', which the input does not have", stage.title(), read.layer);
      }
      if (layer && layer->get().kind() == Kind::dense && (read.kinds & TAGLINE_DENSE) == 0) {
        layer = converted_.emplace_back(with_items(layer));
      }
      if (layer && (layer->get().raw().kind & read.kinds) == 0) {
        throw Failure("{} cannot read '{}', which holds {}", stage.title(), read.layer,
                      name_of(layer->get().kind()));
      }
      inputs_.push_back(layer ? &layer->get().raw() : nullptr);
    }
    raw_ = {sizeof raw_, static_cast<std::uint32_t>(inputs_.size()), inputs_.data(),
            &view_->get().raw()};
  }

  const tagline_batch* raw() const { return &raw_; }
  const ViewPtr& view() const { return view_; }

 private:
  ViewPtr view_;
  std::vector<LayerPtr> converted_;
  std::vector<const tagline_layer*> inputs_;
  tagline_batch raw_{};
};

}  // namespace tagline::core
