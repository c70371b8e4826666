// Optimisers for any model whose scores are linear in its weights. Both minimise
//   the sum of a Loss over the sequences + l1 * sum of |w| + l2 * sum of w^2.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <tagline/host.hpp>
#include <tagline/learn/features/examples.hpp>
#include <tagline/learn/features/extractor.hpp>
#include <tagline/learn/lattice/label_set.hpp>
#include <tagline/learn/weights/hidden_layer.hpp>
#include <tagline/learn/weights/rare_rows.hpp>
#include <tagline/learn/weights/sparse_rows.hpp>
#include <vector>

namespace tagline::learn {

// The derivative of a loss by each part of Scores.
class Gradient {
 public:
  explicit Gradient(const Examples& examples);
  // Makes it zero, for a sequence with these scores.
  void reset(const Scores& scores);

  Matrix emissions;
  Matrix pairs;
  // One of the transition rows, or all. Only the rows that were asked for cost any time.
  std::span<float> transition(std::uint32_t row);
  Matrix& all_transitions();

  // The chain rule. Each call of `step` says that the derivative by the weights in rows[i] includes
  // values[i] * slope; null `values` are all 1.
  using Step = std::function<void(std::span<const float> slope, std::span<const std::uint32_t> rows,
                                  const float* values)>;
  void apply(const Instance& instance, const Step& step) const {
    apply_sparse(instance, step);
    apply_vectors(instance, step);
  }
  // Its two parts, for an optimiser that has a faster way with vectors.
  void apply_sparse(const Instance& instance, const Step& step) const;
  void apply_vectors(const Instance& instance, const Step& step) const;

 private:
  Matrix transitions_;
  std::vector<std::uint32_t> touched_rows_;
  std::vector<std::uint8_t> is_touched_;
};

// All that an optimiser knows of a model. Each thread has its own.
class Loss : public tagline::detail::Interface {
 public:
  // The loss on one sequence, which is not empty. Adds its derivative to `gradient`.
  virtual double evaluate(Indices units, const Scores& scores, Gradient& gradient) = 0;
};

struct LbfgsSettings {
  enum class LineSearch : std::uint8_t { more_thuente, wolfe, strong_wolfe };
  struct Step {
    double gradient_norm;
    double length;
    int trials;
  };

  int memories = 6;
  // It has converged when |gradient| / max(1, |weights|) is below `epsilon`, or when `period`
  // iterations lower the loss by less than the share `delta`.
  double epsilon = 1e-5;
  int period = 10;
  double delta = 1e-5;
  LineSearch line_search = LineSearch::more_thuente;  // with an l1 term, it always backtracks
  std::optional<int> max_trials;
  std::function<void(const Step&)> on_step;  // if set, called before each report of progress
};

// A margin inflates the weights. Dividing them by this changes no label, and on held-out data it
// makes the spans' probabilities a little better than with no margin.
constexpr auto temperature_of(auto margin) { return 1 + margin / 5; }

struct Objective {
  std::function<std::unique_ptr<Loss>()> make_loss;
  double l1 = 0;
  double l2 = 0;
  // If not empty, it is shaped as the weights, and only those where it is 1 are trained.
  Matrix trainable;
  // If set, it sees the weights after each pass, and returns false to stop.
  std::function<bool(const Matrix&)> go_on;
  // The share of observation features that train_online hides at each step; unset, it chooses.
  std::optional<double> dropout;
  // Whether it also hides a feature that was seen n times with probability 1 / (1 + n).
  bool hides_rare_features = false;
  // If not empty, train_online multiplies each slope by it, so that a step for one label also moves
  // similar ones. It has a row and a column for each label, and is symmetric and positive definite.
  Matrix similarity;
  // If not empty, it is shaped as the weights, and train_online multiplies each one's steps by it.
  Matrix rates;
  // Training::share. A sample gets as many passes as the whole set would.
  double share = 1;
  // Multiplies train_online's rate.
  float speed = 1;
  // If set, train_online adds its scores to the emissions, and trains it too, with no penalty.
  HiddenWeights* hidden = nullptr;
  // The rows that the examples set apart, for train_online. They take no penalty or mask.
  RareRows* rare = nullptr;
};

// For Objective::trainable: the pairs of a feature and a label that the gold may have together, and
// all of the rows of transitions and vectors.
Matrix seen_pairs(const Examples& examples, const Gold& gold);

// Both begin at `weights`, which come from Examples::zero_weights, and report the loss as progress.

// AdaGrad, one sequence at a time in a seeded order. With no `passes`, it chooses their number.
void train_online(const Examples& examples, const Objective& objective, std::optional<int> passes,
                  std::uint64_t seed, const Host& host, Matrix& weights);
int default_passes(const Examples& examples, double share = 1);
// L-BFGS, or OWL-QN if there is an l1 term, until it converges or has made `passes` iterations.
void train_lbfgs(const Examples& examples, const Objective& objective, std::optional<int> passes,
                 const Host& host, Matrix& weights, const LbfgsSettings& settings = {});

// A training set with too many labels for dense rows. Each unit chooses among a few candidates.
struct CandidateExamples {
  const Extractor& extractor;
  std::vector<Indices> sequences;
  std::span<const Label> gold;  // for each unit of the batch
  std::size_t label_count;
  std::function<std::span<const Label>(std::uint32_t unit)> candidates;
};

// As train_online, for the likelihood of a CandidateLattice.
SparseRows<float> train_sparse(const CandidateExamples& examples, double dropout_share, int passes,
                               std::uint64_t seed, const Host& host);

}  // namespace tagline::learn
