// A tagger whose scores are sums of weights of template features. It also writes
//   STAGE.features  attributes: the names of each unit's observation features
#pragma once

#include <string>
#include <tagline/learn/lattice/pruned_lattice.hpp>
#include <tagline/learn/tagger/tagger.hpp>
#include <tagline/learn/weights/hidden_layer.hpp>
#include <tuple>
#include <vector>

namespace tagline::learn {

// As it stands it runs a first-order chain, so a backend need only supply `learn`, which ends with
// LinearModel::save. Another kind of model also overrides transition_rows, transition_name and
// make_decoder.
class FeatureTagger : public Tagger {
 public:
  static constexpr Option<std::vector<std::string>> features{
      "features", "Feature templates, such as word[-2..2] and pos[-1]|pos[0]"};
  static constexpr Option<std::optional<FileText>> template_file{
      "template_file", "A template file of CRF++, in place of 'features'"};
  static constexpr auto prune =
      Option<double>{"prune", "Leave smaller weights out of the model", 0.03}.at_least(0);
  static constexpr Option<bool> quantise{
      "quantise", "Round the weights to about half of 'prune', unless that is 0", true};
  static constexpr Option<bool> feature_names = feature_names_option;
  static constexpr auto options = std::tuple_cat(
      std::tuple{features, template_file, prune, quantise, feature_names}, Tagger::options);

  explicit FeatureTagger(const Config& config, bool has_bias = true);

  void run(const Batch& batch, Output& out) const final;
  void inspect(std::uint32_t top, Report& report) const override;
  void explain(const Batch& batch, Layer words, std::uint32_t top, Report& report) const override;
  void name_features(const Batch& batch, Naming& naming) const override;

 protected:
  // How many rows of weights the model indexes by itself, and what each is called, such as
  // "after NN". A row with no name is not shown.
  virtual std::size_t transition_rows(std::uint32_t label_count) const {
    return chain_rows(label_count);
  }
  virtual std::string transition_name(std::size_t row) const;
  // The transition rows that add to the score of path[t].
  virtual std::vector<std::size_t> transition_rows_at(std::span<const Label> path,
                                                      std::size_t t) const;

  void restore(BlobReader& blob) override;
  std::unique_ptr<Decoder> make_decoder() const override;

  Examples examples_of(const Lesson& lesson) const;
  const Features& templates() const { return templates_; }
  // For a backend that learns its templates: call it from `restore`.
  void set_templates(Features templates) { templates_ = std::move(templates); }
  // For such a backend too: call it from the constructor.
  void keep_templates_of_features() { storage_.keeps_templates = true; }
  // For a backend that saves a HiddenLayer after its LinearModel: set them in the constructor.
  Features& hidden_templates() { return hidden_templates_; }
  const Features& hidden_templates() const { return hidden_templates_; }
  // For a chain whose columns of weights are the labels' parts: call it before `restore`.
  void set_parts(LabelParts parts, Pruning pruning) {
    parts_ = std::move(parts);
    pruning_ = pruning;
  }
  const Storage& storage() const { return storage_; }
  const LinearModel& model() const { return model_; }

 private:
  std::uint32_t column_count() const { return parts_ ? parts_->size() : label_set().size(); }
  const std::string& column_name(std::uint32_t column) const {
    return parts_ ? parts_->name(column) : label_set().name(column);
  }
  std::string after(std::size_t previous) const;
  // The rows of transitions from path[t - 1], or from the start.
  std::vector<std::size_t> rows_before(std::span<const Label> path, std::size_t t) const;

  Features templates_;
  Storage storage_;
  Writes names_;
  LinearModel model_;
  Features hidden_templates_;
  std::optional<HiddenLayer> hidden_;
  std::optional<LabelParts> parts_;
  Pruning pruning_{};
};

}  // namespace tagline::learn
