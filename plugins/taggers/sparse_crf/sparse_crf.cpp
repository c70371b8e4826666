#include <algorithm>
#include <numeric>
#include <tagline/labels/tags.hpp>
#include <tagline/learn/features/extractor.hpp>
#include <tagline/learn/math/random.hpp>
#include <tagline/plugin.hpp>

#include "candidates.hpp"
#include "weights.hpp"

namespace tagline::sparse_crf {
namespace {

using namespace learn;

// Fills in the factors and features of a problem whose candidates are set.
void add_factors(const Extractor& extractor, Indices units, Problem& problem) {
  constexpr std::uint64_t transition_key = 0x510E527FADE682D1;
  auto& features = problem.features;
  problem.factors.clear();
  features.clear();
  const auto count = [&] { return static_cast<std::uint32_t>(features.size()); };
  const auto add = [&](std::uint64_t key, float value) { features.push_back({key, value}); };
  for (const auto t : Indices(0, units.size())) {
    const Site site{units, units.first() + t};
    const auto add_after = [&](std::uint64_t previous) {
      add(mix(transition_key, previous), 1);
      for (const auto number : extractor.pair_templates()) {
        extractor.apply(number, site,
                        [&](auto key, float value) { add(mix(key, previous), value); });
      }
    };
    std::uint32_t first = count();
    for (const auto number : extractor.observation_templates()) extractor.apply(number, site, add);
    if (t == 0) add_after(~std::uint64_t{0});
    problem.factors.push_back({t, Factor::always, {first, count()}});
    for (Slot slot = 0; t > 0 && slot < problem.candidates[t - 1].size(); ++slot) {
      first = count();
      add_after(problem.candidates[t - 1][slot]);
      problem.factors.push_back({t, slot, {first, count()}});
    }
  }
}

// Hides a share of each factor's features, and scales up the rest to make good.
void drop_features(double share, Random& random, Problem& problem) {
  const auto limit = static_cast<std::uint64_t>(share * 0x1p64);
  const auto scale = static_cast<float>(1 / (1 - share));
  for (Factor& factor : problem.factors) {
    std::uint32_t past = factor.features.first();
    for (const auto i : factor.features) {
      const Feature feature = problem.features[i];
      if (random.next() >= limit) problem.features[past++] = {feature.key, feature.value * scale};
    }
    factor.features = {factor.features.first(), past};
  }
}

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
  static constexpr auto prune =
      Option<double>{"prune", "Leave smaller weights out of the model", 0.03}.at_least(0);
  static constexpr auto nbest =
      Option<int>{"nbest", "How many paths the layer STAGE.nbest holds", 10}
          .between(1, 10000)
          .at_run_time();
  static constexpr auto options =
      std::tuple{features, candidates, max_candidates, passes, dropout, prune, nbest};

  explicit SparseCrf(const Config& config)
      : max_candidates_(config[max_candidates]),
        passes_(config[passes]),
        dropout_(config[dropout]),
        prune_(static_cast<float>(config[prune])),
        nbest_(config[nbest]),
        best_(config.writes(Kind::labels)),
        paths_(config.writes("nbest", Kind::labels, Rows::of_new_view)) {
    for (const auto& layer : config[candidates]) {
      keys_.push_back(
          config.reads(layer, Kind::labels, Need::always, config.place(candidates, keys_.size())));
    }
    if (keys_.empty())
      throw Error("'candidates' needs a layer, such as word", config.place(candidates));
    std::size_t item = 0;
    for (const auto& text : config[features]) {
      const tagline_value* origin = config.place(features, item++);
      try {
        for (const Template& each : parse_templates(text)) templates_.add(each, config, origin);
      } catch (const Error& error) {
        throw Error(error.what(), origin);
      }
    }
  }

  void train(const Training& training, BlobWriter& blob) const override {
    std::vector<std::string_view> names{labels::unknown_label};
    const std::vector<Label> gold = number_labels(training.gold(), names);
    const Candidates::Tables tables(key_layers(training.batch()), gold, max_candidates_);
    GrowingWeights weights;
    learn(training, gold, Candidates(tables), CandidateChain(names.size()), weights);
    blob.texts(names);
    tables.save(blob);
    weights.save(names.size(), prune_, blob);
  }

  void load(BlobReader& blob) override {
    names_ = blob.texts();
    BlobReader::require(!names_.empty());
    candidates_ = Candidates(blob, names_.size());
    weights_.emplace(blob, names_.size());
  }

  void run(const Batch& batch, Output& out) const override {
    auto& chain = out.scratch().get<CandidateChain>(names_.size());
    const Extractor extractor(templates_, batch);
    const std::vector<Layer> keys = key_layers(batch);
    Labels best;
    for (const auto name : names_) best.symbol(name);
    Labels alternatives = best;
    ViewBuilder view;
    Problem problem;
    std::vector<RankedPath> paths;
    for (const auto sequence : batch.view().sequences()) {
      const Indices units = batch.view().sequence(sequence);
      if (units.empty()) continue;
      problem.candidates.clear();
      for (const auto unit : units) problem.candidates.push_back(candidates_.at(keys, unit));
      add_factors(extractor, units, problem);
      Lattice& lattice = chain.score(problem, *weights_);
      lattice.best_paths(out.wants(paths_) ? nbest_ : 1, paths);
      if (paths.empty()) throw no_finite_score();
      for (std::uint32_t rank = 0; rank < paths.size(); ++rank) {
        for (const auto t : Indices(0, units.size())) {
          const Slot slot = paths[rank].labels[t];
          if (slot >= problem.candidates[t].size()) throw no_finite_score();
          alternatives.add(problem.candidates[t][slot]);
          view.add_unit({units.first() + t, units.first() + t + 1});
          if (rank == 0) best.add(problem.candidates[t][slot], lattice.marginals()[t][slot]);
        }
        view.end_sequence(sequence, rank, static_cast<float>(paths[rank].log_probability));
      }
    }
    out.write(best_, best);
    if (!out.wants(paths_)) return;
    out.write(view);
    out.write(paths_, alternatives);
  }

 private:
  static Error no_finite_score() {
    return Error(
        "no labels have a finite score; an attribute's value is too large, or the model is "
        "damaged");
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

  void learn(const Training& training, std::span<const Label> gold, const Candidates& known,
             CandidateChain chain, GrowingWeights& weights) const {
    const Extractor extractor(templates_, training.batch());
    const std::vector<Layer> keys = key_layers(training.batch());
    std::vector<Indices> sequences = complete_sequences(training, gold);
    Random random(training.seed());
    Problem problem;
    std::vector<Slot> path;
    for (int pass = 1; pass <= passes_; ++pass) {
      random.shuffle(sequences);
      double loss = 0;
      for (const Indices units : sequences) {
        problem.candidates.clear();
        path.clear();
        for (const auto unit : units) {
          std::span<const Label> offered = known.at(keys, unit);
          // A label too rare to be offered is taken as given, so that its neighbours still learn.
          if (std::ranges::count(offered, gold[unit]) == 0) offered = gold.subspan(unit, 1);
          problem.candidates.push_back(offered);
          path.push_back(
              static_cast<Slot>(std::ranges::find(offered, gold[unit]) - offered.begin()));
        }
        add_factors(extractor, units, problem);
        drop_features(dropout_, random, problem);
        chain.score(problem, weights);
        loss -= chain.observe(path);
        for (const Factor& factor : problem.factors) {
          weights.update(problem.features_of(factor), problem.candidates[factor.position],
                         chain.gradient(factor));
        }
      }
      training.host().progress(pass, passes_, "loss", loss);
    }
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
  std::optional<SavedWeights> weights_;
};

}  // namespace
}  // namespace tagline::sparse_crf

TAGLINE_PLUGIN(tagline::sparse_crf::SparseCrf)
