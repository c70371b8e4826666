#pragma once

#include <tagline/learn/tagger/tagger.hpp>

#include "lattice/constraints.hpp"

namespace tagline::learn {

// Decodes the sequences of one batch under a recall bias, and the stage's constraints if the batch
// has them.
class Tagger::Labeller {
 public:
  Labeller(const Tagger& tagger, const Batch& batch, Decoder& decoder, float bias)
      : tagger_(tagger), view_(batch.view()), decoder_(decoder), bias_(bias) {
    if (tagger.constraints_ && batch.has(*tagger.constraints_)) {
      constraints_.emplace(batch[*tagger.constraints_], tagger.labels_);
    }
    decoder.set_recall_bias(bias);
    decoder.start(batch);
  }

  // Constraints that no legal path can satisfy are dropped.
  std::span<const Label> decode(std::uint32_t sequence) {
    const Indices units = view_.sequence(sequence);
    if (units.empty()) return {};
    const bool is_constrained = constraints_ && constraints_->restrict(sequence, adjustments_);
    is_pinned_ = is_constrained && try_decode(units, true);
    if (is_pinned_) return path_;
    has_dropped_ = has_dropped_ || is_constrained;
    if (!try_decode(units, false)) throw Error(no_finite_score);
    return path_;
  }

  Decoder& decoder() const { return decoder_; }
  // Whether constraints hold in the sequence last decoded.
  bool is_pinned() const { return is_pinned_; }
  bool has_dropped_constraints() const { return has_dropped_; }

 private:
  bool try_decode(Indices units, bool is_constrained) {
    const Label outside = tagger_.labels_.outside();
    if (bias_ == 0 || outside == no_label) {
      return decoder_.decode(units, is_constrained ? &adjustments_ : nullptr, path_);
    }
    if (!is_constrained) adjustments_.reset(units.size(), tagger_.labels_.size());
    for (std::size_t t = 0; t < units.size(); ++t) adjustments_[t][outside] -= bias_;
    return decoder_.decode(units, &adjustments_, path_);
  }

  const Tagger& tagger_;
  View view_;
  Decoder& decoder_;
  float bias_;
  std::optional<Constraints> constraints_;
  Matrix adjustments_;
  std::vector<Label> path_;
  bool is_pinned_ = false;
  bool has_dropped_ = false;
};

}  // namespace tagline::learn
