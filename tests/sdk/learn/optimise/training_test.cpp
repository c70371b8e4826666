#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <map>
#include <tagline/learn/chain.hpp>
#include <tagline/learn/optimise/batch_objective.hpp>
#include <tagline/learn/weights/linear_model.hpp>

#include "sdk/learn/optimise/dropout.hpp"
#include "tests/support/toy_corpus.hpp"

namespace {

using namespace tagline;
using namespace tagline::learn;

// The toy corpus as the layers `word`, `size`, `ending` and `vector`, of which the last two may be
// keyed on `word`, with just enough of a host to train on them.
class ToyTask {
 public:
  ToyTask(const std::vector<std::string>& templates, bool is_keyed, bool is_partial = false,
          bool is_dense = true) {
    std::array<std::map<std::string, Symbol>, 5> symbols;
    const auto symbol = [&](std::size_t layer, LayerBuilder& builder, const std::string& text) {
      if (!symbols[layer].contains(text)) {
        symbols[layer][text] = builder.symbol(text);
        hashes_[layer].push_back(std::hash<std::string>()(text));
      }
      return symbols[layer][text];
    };
    for (const char* name : {"0", "1", "2", "none"}) symbol(4, numbers_, name);
    for (const auto& sentence : tests::toy_corpus()) {
      for (const auto& token : sentence) {
        words_.add(symbol(0, words_, token.word));
        sizes_.add(symbol(1, sizes_, "size"), token.size);
        sizes_.end_unit();
        endings_.add(symbol(2, endings_, token.word.substr(token.word.size() - 1)));
        endings_.add(symbol(2, endings_, "length " + std::to_string(token.word.size())));
        endings_.end_unit();
        add_vector(token.word);
        gold_.add(symbol(3, gold_, is_partial && token.size == 2 ? "?" : token.label));
      }
      starts_.push_back(starts_.back() + static_cast<std::uint32_t>(sentence.size()));
    }
    view_ = {sizeof view_, static_cast<std::uint32_t>(starts_.size() - 1), starts_.data()};
    layers_ = {words_.raw(), sizes_.raw(), endings_.raw(), gold_.raw(),
               is_dense ? vectors_.raw() : numbers_.raw()};
    layers_[4].dictionary = numbers_.raw().dictionary;
    for (std::size_t i = 0; i < layers_.size(); ++i) {
      layers_[i].view = &view_;
      layers_[i].dictionary.hashes = hashes_[i].data();
    }
    if (is_keyed) layers_[2].key = layers_[4].key = layers_.data();

    host_.context = this;
    host_.progress = [](void* self, std::uint64_t, std::uint64_t, tagline_string, double value) {
      static_cast<ToyTask*>(self)->loss = value;
      return tagline_status{TAGLINE_OK};
    };
    host_.parallel_for = [](void*, std::uint32_t count, void (*task)(void*, std::uint32_t),
                            void* state) {
      while (count > 0) task(state, --count);
    };
    tagline_setup setup{};
    setup.read = [](void*, tagline_string name, std::uint32_t, std::uint32_t,
                    const tagline_value*) {
      if (from_abi(name) == "vector") return 3U;
      return from_abi(name) == "word" ? 0U : from_abi(name) == "size" ? 1U : 2U;
    };
    for (const auto& text : templates) {
      for (const Template& each : parse_templates(text))
        features.add(each, Config(setup, {}), nullptr);
    }
    labels = LabelSet(Layer(layers_[3]), std::nullopt);
    gold.emplace(Layer(layers_[3]), labels);
    examples.emplace(features, batch(), labels.size(), chain_rows(labels.size()));
    weights = examples->zero_weights();
  }

  Host host() const { return Host(host_); }
  Batch batch() const { return Batch(batch_); }
  Objective objective(double l2, float margin = 0) const {
    return {
        [this, margin] { return std::make_unique<ChainLikelihood>(*gold, labels.legal(), margin); },
        0, l2};
  }
  std::string saved() const {
    std::string bytes;
    tagline_training training{};
    training.context = &bytes;
    training.save = [](void* out, const void* data, std::size_t size) {
      static_cast<std::string*>(out)->append(static_cast<const char*>(data), size);
      return tagline_status{TAGLINE_OK};
    };
    BlobWriter blob(training);
    LinearModel::save(*examples, weights, {}, blob);
    return bytes;
  }

  Features features;
  LabelSet labels;
  std::optional<Gold> gold;
  std::optional<Examples> examples;
  Matrix weights;
  double loss = 0;

 private:
  // The same as a dense layer and as attributes.
  void add_vector(const std::string& word) {
    const std::span<float> vector = vectors_.add();
    if (word.size() == 4) numbers_.add(Symbol{3});
    for (Symbol i = 0; i < vector.size() && word.size() != 4; ++i) {
      vector[i] = static_cast<float>(word[i % word.size()] % 7) * 0.6F - 1.7F;
      numbers_.add(i, vector[i]);
    }
    numbers_.end_unit();
  }

  Labels words_;
  Dense vectors_{3};
  Attributes numbers_;
  Attributes sizes_;
  Attributes endings_;
  Labels gold_;
  std::array<std::vector<std::uint64_t>, 5> hashes_;
  std::vector<std::uint32_t> starts_{0};
  tagline_view view_{};
  std::array<tagline_layer, 5> layers_{};
  std::array<const tagline_layer*, 4> inputs_{layers_.data(), &layers_[1], &layers_[2],
                                              &layers_[4]};
  tagline_batch batch_{sizeof batch_, 4, inputs_.data(), &view_};
  tagline_host host_{};
};

const std::vector<std::string> every_kind{
    "word[-1..1]",      "ending[-2..1]",  "word|ending",         "size",
    "word[any -3..-1]", "label[-1]|size", "label[-1]|ending[1]", "vector[-2..1]",
    "vector[9]",        "vector|size",    "label[-1]|vector"};

TEST(CrfGradient, MatchesFiniteDifferences) {
  for (const bool is_partial : {false, true}) {
    ToyTask task(every_kind, true, is_partial);
    ASSERT_GT(task.examples->bundles().size(), 0);
    const Objective objective = task.objective(0.5, 1);
    BatchObjective function(*task.examples, objective, task.host(), task.weights);
    std::mt19937 random(1);
    std::vector<double> point(function.size());
    for (double& each : point) each = std::normal_distribution<double>(0, 0.3)(random);
    std::vector<double> gradient(point.size());
    std::vector<double> unused(point.size());
    function.evaluate(point, gradient);
    for (std::size_t p = 0; p < point.size(); p += p < 90 ? 1 : 13) {
      constexpr double step = 0.01;
      std::vector<double> moved = point;
      moved[p] += step;
      const double above = function.evaluate(moved, unused);
      moved[p] -= 2 * step;
      EXPECT_NEAR(gradient[p], (above - function.evaluate(moved, unused)) / (2 * step), 0.01) << p;
    }
  }
}

TEST(Lbfgs, ReachesTheLossOfCrfsuite) {
  ToyTask task({"word", "size"}, false);
  Objective objective = task.objective(0.5);
  objective.trainable = task.examples->zero_weights();
  for (std::size_t row = 0; row < task.weights.rows(); ++row) {
    if (row != start_row(4) && row != end_row(4)) std::ranges::fill(objective.trainable[row], 1);
  }
  train_lbfgs(*task.examples, objective, std::nullopt, task.host(), task.weights);
  EXPECT_NEAR(task.loss, 152.423683, 0.015);  // c2 = 0.5, all possible states and transitions
}

TEST(OnlineTrainer, ApproachesTheOptimum) {
  ToyTask exact({"word", "size"}, false);
  train_lbfgs(*exact.examples, exact.objective(0.5), std::nullopt, exact.host(), exact.weights);
  ToyTask online({"word", "size"}, false);
  Objective objective = online.objective(0.5);
  objective.dropout = 0;
  train_online(*online.examples, objective, 200, 1, online.host(), online.weights);
  EXPECT_NEAR(online.loss / exact.loss, 1, 0.01);
}

TEST(Dropout, KeepsAFeatureSeenNTimesWithTheStatedChance) {
  for (const bool is_keyed : {false, true}) {
    ToyTask task({"word[-1]|word[0]", "ending"}, is_keyed);
    Objective objective = task.objective(0);
    objective.hides_rare_features = true;
    const Dropout dropout(*task.examples, objective);
    constexpr int rounds = 2000;
    std::map<std::uint32_t, double> seen;
    std::map<std::uint32_t, double> kept;
    Random random(1);
    Instance instance;
    for (const auto sequence : task.batch().view().sequences()) {
      task.examples->read(task.batch().view().sequence(sequence), instance);
      for (const auto row : instance.observations.rows) ++seen[row];
      for (int round = 0; round < rounds; ++round) {
        RowLists left = instance.observations;
        dropout.hide(left, random);
        for (const auto row : left.rows) ++kept[row];
      }
    }
    for (const auto& [row, n] : seen)
      EXPECT_NEAR(kept[row] / (rounds * n), 0.9 * n / (1 + n), 0.05);
  }
}

TEST(OnlineTrainer, LearnsTheSameWhetherOrNotALayerIsKeyed) {
  ToyTask keyed(every_kind, true);
  ToyTask plain(every_kind, false);
  for (ToyTask* task : {&keyed, &plain}) {
    train_online(*task->examples, task->objective(0), 2, 1, task->host(), task->weights);
  }
  EXPECT_TRUE(keyed.saved() == plain.saved());
}

// Attributes take the general path, a number at a time.
TEST(DenseLayer, TrainsAsTheAttributesThatItStandsFor) {
  const std::vector<std::string> templates{"word", "vector[-2..1]", "vector[any 1..2]"};
  const auto losses = [&](bool is_dense, bool is_keyed) {
    ToyTask task(templates, is_keyed, false, is_dense);
    EXPECT_EQ(task.examples->first_sparse_row() - task.examples->transition_rows(),
              is_dense ? 12 : 0);
    Objective objective = task.objective(0.5);
    objective.dropout = 0;
    std::vector<double> found;
    for (const bool is_masked : {false, true}) {
      if (is_masked) {
        objective.rates = task.examples->zero_weights();
        std::ranges::fill(objective.rates.cells(), 0.5F);
      }
      train_online(*task.examples, objective, 1, 1, task.host(), task.weights);
      found.push_back(task.loss);
    }
    train_lbfgs(*task.examples, objective, 3, task.host(), task.weights);
    found.push_back(task.loss);
    return found;
  };
  for (const bool is_keyed : {false, true}) {
    EXPECT_THAT(losses(true, is_keyed),
                ::testing::Pointwise(::testing::DoubleNear(0.01), losses(false, is_keyed)));
  }
}

TEST(DenseLayer, ScoresAsTheAttributesThatItStandsFor) {
  ToyTask attributes(every_kind, false, false, false);
  train_online(*attributes.examples, attributes.objective(0), 2, 1, attributes.host(),
               attributes.weights);
  const std::string bytes = attributes.saved();
  BlobReader blob({bytes.data(), bytes.size(), 1});
  const LinearModel model(blob, 4, chain_rows(4));
  const ToyTask keyed(every_kind, true);
  const ToyTask plain(every_kind, false);
  const auto emissions = [&](const ToyTask& task) {
    Scorer scorer(task.features, model);
    scorer.start(task.batch());
    std::vector<float> all;
    for (const Indices units : sequences_of(task.batch().view())) {
      std::ranges::copy(scorer.score(units).emissions.cells(), std::back_inserter(all));
    }
    return all;
  };
  EXPECT_EQ(emissions(keyed), emissions(plain));
  EXPECT_THAT(emissions(plain),
              ::testing::Pointwise(::testing::FloatNear(1e-3F), emissions(attributes)));
}

TEST(Scorer, GivesTheTrainedScoresWithTheSameBitsOnAHitAsOnAMiss) {
  ToyTask task(every_kind, true);
  train_online(*task.examples, task.objective(0), 2, 1, task.host(), task.weights);
  const std::string bytes = task.saved();
  BlobReader blob({bytes.data(), bytes.size(), 1});
  const LinearModel model(blob, 4, chain_rows(4));
  Scorer warm(task.features, model);
  warm.start(task.batch());
  Instance instance;
  Scores trained;
  for (const auto sequence : task.batch().view().sequences()) {
    const Indices units = task.batch().view().sequence(sequence);
    task.examples->read(units, instance);
    instance.score(task.weights, trained);
    Scorer cold(task.features, model);
    cold.start(task.batch());
    const Scores& scores = cold.score(units);
    const auto near = [](const Matrix& a, const Matrix& b) {
      return std::ranges::equal(a.cells(), b.cells(),
                                [](float x, float y) { return std::abs(x - y) < 1e-3; });
    };
    EXPECT_TRUE(near(scores.emissions, trained.emissions) && near(scores.pairs, trained.pairs));
    EXPECT_TRUE(std::ranges::equal(scores.emissions.cells(), warm.score(units).emissions.cells()));
  }
}

}  // namespace
