// Fits a tagger's calibration to its answers on held-out sentences.
#include <algorithm>
#include <tagline/labels/spans.hpp>

#include "tagger/labeller.hpp"
#include "tagger/probabilities.hpp"

namespace tagline::learn {

// Tallies how often the answers on held-out sentences are right, by their probability.
class Tagger::Trial {
 public:
  Trial(const Tagger& tagger, const Training& held_out)
      : tagger_(tagger),
        labels_(tagger.labels_),
        column_(held_out.gold()),
        gold_(column_, labels_),
        decoder_(tagger.make_decoder()) {
    Labeller labeller(tagger, held_out.batch(), *decoder_, tagger.recall_bias_);
    for (const auto sequence : gold_.view().sequences()) {
      const Indices units = gold_.view().sequence(sequence);
      const std::span<const Label> path = labeller.decode(sequence);
      is_partial_ = false;
      for (const auto unit : units)
        is_partial_ = is_partial_ || column_.text(unit) == labels::unknown_label;
      add_tokens(path, gold_[units]);
      if (labels_.has_spans()) add_spans(path, gold_[units]);
      if (is_partial_ || path.empty()) continue;
      outcomes_[Calibration::sequence].add(as_probability(decoder_->probability(0, path)),
                                           units.size(), std::ranges::equal(path, gold_[units]));
    }
  }

  const Outcomes& outcomes(std::size_t subject) const { return outcomes_[subject]; }

 private:
  // Elsewhere, no_label stands for a label that the model lacks, and so gets wrong.
  bool is_unknown(Label gold) const { return is_partial_ && gold == no_label; }

  void add_tokens(std::span<const Label> path, std::span<const Label> gold) {
    const bool by_type = tagger_.writes_types_;
    for (std::size_t t = 0; t < path.size(); ++t) {
      if (is_unknown(gold[t])) continue;
      const bool is_right = gold[t] == path[t] || (by_type && gold[t] != no_label &&
                                                   share_a_type(labels_, gold[t], path[t]));
      outcomes_[Calibration::subject_of(labels_.tag(path[t]))].add(
          as_probability(token_probability(*decoder_, labels_, path, t, by_type)), 1, is_right);
    }
  }

  void add_spans(std::span<const Label> path, std::span<const Label> gold) {
    find_spans(labels_, path, tags_, found_);
    find_spans(labels_, gold, tags_, right_);
    const auto key = [](labels::Span span) { return std::tuple(span.begin, span.end, span.type); };
    labels::match_spans(right_, found_, key, [&](const auto* right, const auto* found) {
      if (found == nullptr) return;
      const std::size_t first = std::max(found->begin, 1U) - 1;
      const std::size_t past = std::min<std::size_t>(found->end + 1, gold.size());
      if (std::ranges::any_of(gold.subspan(first, past - first),
                              [&](Label y) { return is_unknown(y); }))
        return;
      outcomes_[Calibration::span].add(
          as_probability(span_probability(*decoder_, labels_, path, *found, run_)),
          found->end - found->begin, right != nullptr);
    });
  }

  const Tagger& tagger_;
  const LabelSet& labels_;
  Layer column_;
  Gold gold_;
  std::unique_ptr<Decoder> decoder_;
  std::array<Outcomes, Calibration::subject_count> outcomes_;
  bool is_partial_ = false;
  std::vector<labels::Tag> tags_;
  std::vector<labels::Span> found_;
  std::vector<labels::Span> right_;
  std::vector<Label> run_;
};

void Tagger::calibrate(const Training& held_out, BlobWriter& blob) const {
  std::optional<BlobReader> earlier = held_out.previous();
  Calibration calibration = earlier ? Calibration(*earlier) : Calibration();
  // What held for fewer types is only a first guess.
  if (labels_.has_spans() && labels_.types().size() > calibration.type_count) {
    for (CalibrationCurve& curve : calibration.curves) curve = {curve.weights};
  }
  calibration.type_count = static_cast<std::uint32_t>(labels_.types().size());
  calibration.recall_bias = recall_bias_;
  const Trial trial(*this, held_out);
  for (std::size_t subject = 0; subject < Calibration::subject_count; ++subject) {
    calibration.curves[subject] = trial.outcomes(subject).fit(calibration.curves[subject]);
  }
  calibration.save(blob);
}

}  // namespace tagline::learn
