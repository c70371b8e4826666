#include <algorithm>
#include <tagline/labels/tags.hpp>
#include <tagline/learn/feature_tagger.hpp>
#include <tagline/learn/lattice/candidate_lattice.hpp>
#include <tagline/learn/optimise/trainers.hpp>
#include <tagline/learn/tagger/nbest_layer.hpp>
#include <tagline/plugin.hpp>

#include "candidates.hpp"

namespace tagline::sparse_crf {
namespace {

using namespace learn;

// Writes STAGE, each label with its marginal if scores are wanted, and STAGE.nbest, on a view of
// the best paths. A unit with no candidates is labelled `?`.
class SparseCrf final : public Stage, public LearnsFromGold {
 public:
  static constexpr About about{"sparse-crf", "1.0",
                               "A CRF for thousands of labels, of which each unit may take a few"};
  static constexpr auto features =
      Option<std::vector<std::string>>{"features", "Feature templates, as for crf"}.required();
  static constexpr auto candidates =
      Option<std::vector<std::string>>{
          "candidates",
          "Layers: a unit may take the labels seen with the first known of its strings"}
          .required();
  static constexpr auto max_candidates =
      Option<int>{"max_candidates", "How many labels a string keeps, the commonest first", 24}
          .between(1, Candidates::max_allowed);
  static constexpr auto passes = Option<int>{"passes", "Passes over the data", 8}.between(1, 1000);
  static constexpr auto dropout =
      Option<double>{"dropout", "The share of features hidden at each step of training", 0.3}
          .between(0, 0.9);
  static constexpr auto options = std::tuple{features, candidates,           max_candidates, passes,
                                             dropout,  FeatureTagger::prune, Tagger::nbest};

  explicit SparseCrf(const Config& config)
      : max_candidates_(config[max_candidates]),
        passes_(config[passes]),
        dropout_(config[dropout]),
        prune_(static_cast<float>(config[FeatureTagger::prune])),
        nbest_(config[Tagger::nbest]),
        best_(config.writes(Kind::labels)),
        paths_(config.writes("nbest", Kind::labels, Rows::of_new_view)) {
    for (const auto& layer : config[candidates]) {
      keys_.push_back(
          config.reads(layer, Kind::labels, Need::always, config.place(candidates, keys_.size())));
    }
    if (keys_.empty())
      throw Error("'candidates' needs a layer, such as word", config.place(candidates));
    templates_.add_listed(config, features);
  }

  void train(const Training& training, BlobWriter& blob) const override {
    std::vector<std::string_view> names{labels::unknown_label};
    const std::vector<Label> gold = number_labels(training.gold(), names);
    const std::vector<Layer> keys = key_layers(training.batch());
    const Candidates::Tables tables(keys, gold, max_candidates_);
    const Candidates known(tables);
    const Extractor extractor(templates_, training.batch());
    const CandidateExamples examples{extractor, complete_sequences(training, gold), gold,
                                     names.size(),
                                     [&](std::uint32_t unit) { return known.at(keys, unit); }};
    blob.texts(names);
    tables.save(blob);
    train_sparse(examples, dropout_, passes_, training.seed(), training.host())
        .save(names.size(), prune_, blob);
  }

  void load(BlobReader& blob) override {
    names_ = blob.texts();
    BlobReader::require(!names_.empty());
    candidates_ = Candidates(blob, names_.size());
    weights_ = WeightTable(blob, padded(names_.size()));
  }

  void run(const Batch& batch, Output& out) const override {
    auto& chain = out.scratch().get<CandidateLattice>(names_.size());
    const Extractor extractor(templates_, batch);
    const std::vector<Layer> keys = key_layers(batch);
    Labels best;
    for (const auto name : names_) best.symbol(name);
    NbestLayer alternatives{best};
    std::vector<RankedPath> paths;
    for (const auto sequence : batch.view().sequences()) {
      const Indices units = batch.view().sequence(sequence);
      if (units.empty()) continue;
      chain.candidates.clear();
      for (const auto unit : units) chain.candidates.push_back(candidates_.at(keys, unit));
      const auto found = chain.extract(extractor, units);
      for (const auto key : found) weights_.prefetch_key(key);
      for (std::size_t i = 0; i < found.size(); ++i)
        chain.features.rows[i] = weights_.find(found[i]);
      chain.score(weights_);
      Lattice& lattice = chain.lattice();
      lattice.best_paths(out.wants(paths_) ? nbest_ : 1, paths);
      if (paths.empty()) throw Error(no_finite_score);
      const std::vector<Label> slots = paths[0].labels;
      for (RankedPath& path : paths) slots_to_labels(chain, path.labels);
      for (std::size_t t = 0; t < slots.size(); ++t)
        best.add(paths[0].labels[t], lattice.marginals()[t][slots[t]]);
      alternatives.add(sequence, units, paths);
    }
    out.write(best_, best);
    alternatives.write(paths_, out);
  }

 private:
  static void slots_to_labels(const CandidateLattice& chain, std::span<Label> path) {
    for (std::size_t t = 0; t < path.size(); ++t) {
      if (path[t] >= chain.candidates[t].size()) throw Error(no_finite_score);
      path[t] = chain.candidates[t][path[t]];
    }
  }

  std::vector<Layer> key_layers(const Batch& batch) const {
    std::vector<Layer> layers;
    layers.reserve(keys_.size());
    for (const Reads key : keys_) layers.push_back(batch[key]);
    return layers;
  }

  // In the order of first use, each added to `names`.
  static std::vector<Label> number_labels(Layer gold, std::vector<std::string_view>& names) {
    if (gold.kind() != Kind::labels) {
      throw Error(
          "'learn' must give one label for each unit: a column, or spans of a view's units");
    }
    std::vector<Label> numbers(gold.dictionary().size(), unknown);
    std::vector<Label> all;
    for (const auto unit : gold.view().units()) {
      Label& number = numbers[gold.label(unit)];
      if (number == unknown && gold.text(unit) != labels::unknown_label) {
        number = static_cast<Label>(names.size());
        names.push_back(gold.text(unit));
      }
      all.push_back(number);
    }
    return all;
  }

  static std::vector<Indices> complete_sequences(const Training& training,
                                                 std::span<const Label> gold) {
    const View view = training.batch().view();
    std::vector<Indices> sequences;
    for (const auto sequence : view.sequences()) {
      const Indices units = view.sequence(sequence);
      if (std::ranges::count(gold.subspan(units.first(), units.size()), unknown) > 0) {
        training.host().warn("it skips the sequences that have a unit with no gold label");
      } else if (!units.empty()) {
        sequences.push_back(units);
      }
    }
    if (sequences.empty()) {
      throw Error(
          "no sequence has a gold label for every unit; 'train_on' gives it the gold's units");
    }
    return sequences;
  }

  std::size_t max_candidates_;
  int passes_;
  double dropout_;
  float prune_;
  std::size_t nbest_;
  Writes best_;
  Writes paths_;
  std::vector<Reads> keys_;
  Features templates_;

  std::vector<std::string_view> names_;
  Candidates candidates_;
  WeightTable weights_;
};

}  // namespace
}  // namespace tagline::sparse_crf

TAGLINE_PLUGIN(tagline::sparse_crf::SparseCrf)
