// A maximum entropy classifier of one label, given the observations and two labels near it:
//   P(y at t | context) = exp(emission[t][y] + the weights of the context's rows for y) / Z,
// where Z sums over just the labels that are legal there.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <tagline/learn/lattice/second_order.hpp>
#include <tagline/learn/optimise/trainers.hpp>
#include <vector>

namespace tagline::maxent {

using namespace learn;

// The labels that a classifier sees.
enum class Window : std::uint8_t { previous, two_previous, both_sides };

// Beyond the sequence, a label is edge_label(L).
struct Context {
  Label previous;
  Label other;  // the one before `previous`, or the next one; the edge if the window has neither
};

// Numbers a model's transition rows: one for each previous label, one for each other label, a
// bias for when neither is known, and then one for each pair of them that training saw.
class Contexts {
 public:
  Contexts() = default;
  Contexts(Window window, std::uint32_t label_count);
  Contexts(Window window, std::uint32_t label_count, BlobReader& blob);
  void save(BlobWriter& blob) const { blob.array(pairs_); }

  // Gives a row to each pair in these labels.
  void add(std::span<const Label> path);

  Window window() const { return window_; }
  Label edge() const { return edge_; }
  Context at(std::span<const Label> path, std::size_t t) const;
  // Each context has its own number below (L + 1)^2.
  std::size_t number_of(Context context) const {
    return context.previous * (edge_ + 1) + context.other;
  }

  static constexpr std::size_t max_rows_at_once = 3;
  struct Rows {
    std::array<std::uint32_t, max_rows_at_once> rows;
    std::size_t count;
    const std::uint32_t* begin() const { return rows.data(); }
    const std::uint32_t* end() const { return rows.data() + count; }
  };
  Rows rows_of(Context context) const;
  std::uint32_t unaided_row() const { return 2 * (edge_ + 1); }
  std::size_t row_count() const { return unaided_row() + 1 + pairs_.size(); }
  std::string row_name(std::size_t row, const LabelSet& labels) const;

 private:
  void add(Context pair);

  Window window_ = Window::previous;
  Label edge_ = 0;
  std::vector<Context> pairs_;
  std::vector<std::uint32_t> rows_of_pairs_;  // by number_of; 0 for none
};

class LocalClassifier {
 public:
  // `legal` is as in Lattice. `contexts` must outlive it.
  LocalClassifier(const Contexts& contexts, Matrix legal);

  const Contexts& contexts() const { return contexts_; }
  // Whether some label may not follow another.
  bool has_rules() const { return has_rules_; }

  // Both set a row of a Matrix to the labels' scores at t, not yet normalised.
  void score(const Scores& scores, std::size_t t, Context context, std::span<float> out) const;
  // From the observations alone.
  void score_unaided(const Scores& scores, std::size_t t, std::span<float> out) const;

 private:
  const Contexts& contexts_;
  Matrix legal_after_;
  Matrix legal_before_;  // a row for each next label, then one for the end
  bool has_rules_;
};

// The sum over t of -log P(gold at t | the gold context). A window on both sides adds the same for
// the unaided classifier, which its decoder needs.
class LocalLikelihood final : public Loss {
 public:
  // The derivative is the model's expected count of each feature less its observed count. Iterative
  // scaling needs the two apart.
  struct Factors {
    float expected = 1;
    float observed = -1;
  };

  // `gold` has a label for each unit of the batch. It and `classifier` must outlive the loss.
  LocalLikelihood(const LocalClassifier& classifier, std::span<const Label> gold, Factors factors)
      : classifier_(classifier),
        gold_(gold),
        factors_(factors),
        row_(1, classifier.contexts().edge()) {}

  double evaluate(Indices units, const Scores& scores, Gradient& gradient) override;

 private:
  // Turns the scores in `row_` into the derivative by them, and returns the loss.
  float differentiate(Label right);

  const LocalClassifier& classifier_;
  std::span<const Label> gold_;
  Factors factors_;
  Matrix row_;
};

// Generalised iterative scaling of a LocalLikelihood, from zero weights, for `passes` or until it
// converges. Of the objective it takes `l2` and `trainable`. Throws if an attribute has a negative
// value.
void train_gis(const Examples& examples, const LocalClassifier& classifier,
               std::span<const Label> gold, Objective objective, std::optional<int> passes,
               const Host& host, Matrix& weights);

// The log of the product of a classifier's probabilities along a path, for a SecondOrderLattice.
class WindowScores {
 public:
  // An amount that the caller will take from one label's score at every position.
  struct Penalty {
    Label label;
    float amount;
  };

  // `classifier` must outlive it. Z allows for `penalty`, so that a step's probabilities still sum
  // to 1 once it is taken.
  explicit WindowScores(const LocalClassifier& classifier, Penalty penalty = {no_label, 0});

  void set_penalty(Penalty penalty) { penalty_ = penalty; }
  // Starts on a sequence. `scores` must last until the next one.
  void set(const Scores& scores);
  // As in TripleScores.
  void score(std::size_t t, Label before, Label previous, std::span<const Label> next,
             std::span<float> out);
  // log P(y at t | the observations alone), for a window on both sides.
  std::span<const float> unaided(std::size_t t) const { return unaided_[t]; }

 private:
  // log P(y at t | context). Valid until the next call.
  std::span<const float> given(std::size_t t, Context context);
  void normalise(std::span<float> row);

  const LocalClassifier& classifier_;
  Penalty penalty_;
  const Scores* scores_ = nullptr;
  Matrix unaided_;
  Matrix powers_;

  // Many triples share a context, so the answers at one position are kept.
  std::size_t position_ = 0;
  Matrix answers_;
  std::vector<std::size_t> answered_;     // the context of each
  std::vector<std::uint32_t> answer_of_;  // by context: its row + 1, or 0
};

}  // namespace tagline::maxent
