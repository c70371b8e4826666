// What every tagger shares: its labels and their scheme, constraints, and the layers that it
// writes.
//   STAGE            labels, each with its marginal if scores are wanted
//   STAGE.spans      the spans of those labels, each with the probability of the whole span
//   STAGE.marginals  attributes: each unit's likely labels, with their probabilities
//   STAGE.nbest      labels on a new view, with a ranked sequence for each of the best paths
// The scores of the first two are calibrated. The others are the model's own, as later stages learn
// from them.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <tagline/abilities.hpp>
#include <tagline/learn/tagger/calibration.hpp>
#include <tagline/learn/tagger/decoder.hpp>
#include <tuple>
#include <vector>

namespace tagline::learn {

// What a backend learns from.
struct Lesson {
  const Training& training;
  const LabelSet& labels;
  const Gold& gold;
  // When continuing: the earlier model's number of labels, which are the first of `labels`, and its
  // blob, at the point where `restore` would read it.
  std::uint32_t earlier_label_count = 0;
  std::optional<BlobReader> earlier;
};

class Tagger : public Stage, public LearnsFromGold, public Calibratable, public Inspectable {
 public:
  static constexpr auto scheme =
      Option<std::optional<std::string>>{"scheme",
                                         "The span scheme to tag in; by default the corpus's own"}
          .one_of(labels::scheme_names);
  static constexpr Option<std::optional<std::string>> pin{
      "pin", "A layer of labels or spans that the result must agree with"};
  static constexpr auto nbest =
      Option<int>{"nbest", "How many paths the layer STAGE.nbest holds", 10}
          .between(1, 10000)
          .at_run_time();
  static constexpr auto recall_bias =
      Option<double>{"recall_bias", "Taken from the score of O: above 0 finds more spans", 0}
          .between(-100, 100)
          .at_run_time();
  static constexpr Option<bool> plain_labels{
      "plain_labels", "Label each token with its span's type alone, without B- or I-", false};
  static constexpr Option<bool> calibrated{
      "calibrate", "Fit the scores to how often they are right on held-out sentences", true};
  // A backend joins its own to these with std::tuple_cat.
  static constexpr auto options =
      std::tuple{scheme, pin, nbest, recall_bias, plain_labels, calibrated};

  explicit Tagger(const Config& config);

  void train(const Training& training, BlobWriter& blob) const final;
  void load(BlobReader& blob) final;
  bool wants_calibration() const final { return wants_calibration_; }
  void calibrate(const Training& held_out, BlobWriter& blob) const final;
  void load_calibration(BlobReader& blob) final;
  void run(const Batch& batch, Output& out) const override;

 protected:
  // Whether the gold may have `?` in it.
  virtual bool learns_from_partial_labels() const { return false; }
  virtual void learn(const Lesson& lesson, BlobWriter& blob) const = 0;
  // Reads what `learn` wrote. From here on there is a label_set().
  virtual void restore(BlobReader& blob) = 0;
  virtual std::unique_ptr<Decoder> make_decoder() const = 0;

  // Begins a blob, as `train` does before it calls `learn`.
  static void save_labels(const LabelSet& labels, BlobWriter& blob);

  const LabelSet& label_set() const { return labels_; }
  // The label of each unit, as `run` gives it.
  std::vector<Label> best_labels(const Batch& batch) const;

 private:
  class Labeller;
  class Results;
  class Trial;

  std::optional<labels::Scheme> scheme_;
  std::optional<Reads> constraints_;
  std::size_t nbest_;
  float recall_bias_;
  bool writes_types_;
  bool wants_calibration_;
  Writes best_;
  Writes spans_;
  Writes marginals_;
  Writes paths_;
  LabelSet labels_;
  std::optional<Calibration> calibration_;
};

}  // namespace tagline::learn
