#include "python/crfsuite/training.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <tagline/learn/chain.hpp>
#include <tagline/learn/weights/crfsuite_model.hpp>
#include <thread>

namespace tagline::python {
namespace {

using namespace learn;

// CRFsuite's users have few features that can stand in for one another. With those, dropout and the
// wider margin of the plugin `crf` cost 1.6 points, on the dev data of seven tasks.
constexpr float tuned_margin = 1.5F;
// A margin inflates the weights, and dividing them changes no label.
constexpr float tuned_temperature = learn::temperature_of(tuned_margin);
constexpr float min_tuned_weight = 0.03F;

// CRFsuite's models have no weights for a sequence's first and last label.
class EdgelessLikelihood final : public Loss {
 public:
  EdgelessLikelihood(const Gold& gold, std::uint32_t labels, float margin)
      : labels_(labels), chain_(gold, {chain_rows(labels), labels}, margin) {}

  double evaluate(Indices units, const Scores& scores, Gradient& gradient) override {
    const double loss = chain_.evaluate(units, scores, gradient);
    for (const std::size_t row : {start_row(labels_), end_row(labels_)}) {
      std::ranges::fill(gradient.transition(static_cast<std::uint32_t>(row)), 0);
    }
    return loss;
  }

 private:
  std::uint32_t labels_;
  ChainLikelihood chain_;
};

// What the optimisers ask of a host. Its threads last for one loop, so a fork inherits none.
struct BareHost {
  explicit BareHost(std::uint32_t threads) {
    raw.thread_count = threads;
    raw.progress = [](void* self, std::uint64_t, std::uint64_t, tagline_string, double value) {
      static_cast<BareHost*>(self)->loss = value;
      return tagline_status{TAGLINE_OK};
    };
    raw.parallel_for = [](void* self, std::uint32_t count, void (*task)(void*, std::uint32_t),
                          void* state) {
      std::atomic<std::uint32_t> next = 0;
      const auto work = [&] {
        for (std::uint32_t i = next++; i < count; i = next++) task(state, i);
      };
      std::vector<std::jthread> others;
      const std::uint32_t wanted = std::min(static_cast<BareHost*>(self)->raw.thread_count, count);
      for (std::uint32_t i = 1; i < wanted; ++i) others.emplace_back(work);
      work();
    };
  }

  tagline_host raw{.size = sizeof raw, .context = this};
  double loss = 0;
};

void copy_lists(const RowLists& from, Indices lists, RowLists& to) {
  const auto first = static_cast<std::ptrdiff_t>(from.starts[lists.first()]);
  const auto past = static_cast<std::ptrdiff_t>(from.starts[lists.past()]);
  for (const auto list : lists) to.starts.push_back(to.rows.size() + from.starts[list + 1] - first);
  to.rows.insert(to.rows.end(), from.rows.begin() + first, from.rows.begin() + past);
  if (from.values.empty()) return;
  to.values.insert(to.values.end(), from.values.begin() + first, from.values.begin() + past);
}

}  // namespace

CrfsuiteTraining::CrfsuiteTraining(const CrfsuiteDataset& data, int held_out_group)
    : labels_(data.labels_.names.begin(), data.labels_.names.end()),
      attributes_(data.attributes_.names.begin(), data.attributes_.names.end()) {
  if (labels_.size() > CrfsuiteModel::max_labels) {
    throw Error(fmt::format("there are {} different labels, and the limit is {}", labels_.size(),
                            CrfsuiteModel::max_labels));
  }
  train_.nonzero.rows.reserve(data.nonzero_.rows.size());
  fill(train_, data, [&](int group) { return group != held_out_group; });
  fill(held_out_, data, [&](int group) { return group == held_out_group && group >= 0; });
  weights_ = train_.examples->zero_weights(4);
}

void CrfsuiteTraining::fill(Part& part, const CrfsuiteDataset& data,
                            const std::function<bool(int)>& takes) const {
  for (std::size_t i = 0; i < data.groups_.size(); ++i) {
    const Indices items(data.sequence_starts_[i], data.sequence_starts_[i + 1]);
    if (items.empty() || !takes(data.groups_[i])) continue;
    copy_lists(data.nonzero_, items, part.nonzero);
    copy_lists(data.zeros_, items, part.zeros);
    for (const auto item : items) part.gold.push_back(data.gold_[item]);
    part.starts.push_back(static_cast<std::uint32_t>(part.gold.size()));
  }
  part.view.sequence_count = static_cast<std::uint32_t>(part.starts.size() - 1);
  part.view.sequence_starts = part.starts.data();
  part.batch.view = &part.view;
  part.examples.emplace(Batch(part.batch), label_count(), chain_rows(label_count()),
                        attributes_.size(), std::move(part.nonzero));
}

// CRFsuite keeps a feature that occurs, or is asked for, unless the sum of its values is below the
// least frequency. So by default it has none whose values sum to less than 0.
void CrfsuiteTraining::choose_features(const FeatureChoice& choice) {
  const Examples& examples = *train_.examples;
  const std::size_t labels = label_count();
  trainable_ = examples.zero_weights();
  std::vector<double> sums(examples.rows() * labels);
  const auto count = [&](std::size_t row, Label y, double value) {
    trainable_[row][y] = 1;
    sums[row * labels + y] += value;
  };
  const RowLists& units = examples.units();
  for (const Indices sequence : sequences_of(examples.view())) {
    for (const auto unit : sequence) {
      const Label y = train_.gold[unit];
      if (unit > sequence.first()) count(train_.gold[unit - 1], y, 1);
      for (auto i = units.starts[unit]; i < units.starts[unit + 1]; ++i) {
        count(units.rows[i], y, units.value(i));
      }
      for (auto i = train_.zeros.starts[unit]; i < train_.zeros.starts[unit + 1]; ++i) {
        count(examples.transition_rows() + train_.zeros.rows[i], y, 0);
      }
    }
  }
  for (std::size_t row = 0; row < examples.rows(); ++row) {
    const std::span<float> own = trainable_[row];
    const bool has_all = row < labels ? choice.all_transitions
                                      : choice.all_states && std::ranges::count(own, 1.0F) > 0;
    for (Label y = 0; y < labels; ++y) {
      own[y] = (has_all || own[y] != 0) && sums[row * labels + y] >= choice.min_frequency ? 1 : 0;
    }
  }
}

std::size_t CrfsuiteTraining::feature_count() const {
  if (trainable_.empty()) return (attributes_.size() + label_count()) * label_count();
  return static_cast<std::size_t>(std::ranges::count(trainable_.cells(), 1.0F));
}

Objective CrfsuiteTraining::objective(const Gold& gold, float margin) const {
  return {.make_loss =
              [this, &gold, margin] {
                return std::make_unique<EdgelessLikelihood>(gold, label_count(), margin);
              },
          .trainable = trainable_};
}

void CrfsuiteTraining::run_online(int max_passes, double l1, double l2, bool is_tuned,
                                  const Report& report) {
  if (train_.gold.empty()) return;
  const Examples& examples = *train_.examples;
  const Gold gold(examples.view(), label_count(), train_.gold);
  BareHost host(1);
  Objective goal = objective(gold, is_tuned ? tuned_margin : 0);
  goal.l1 = l1;
  goal.l2 = l2;
  goal.dropout = 0;
  goal.go_on = [&](const Matrix& /*weights*/) {
    report(assess(host.loss));
    return true;
  };
  const int passes = std::min(max_passes, default_passes(examples));
  train_online(examples, goal, passes, 1, Host(host.raw), weights_);
  for (std::size_t row = 0; is_tuned && row < weights_.rows(); ++row) {
    const float min_size = min_tuned_weight / examples.magnitude(row);
    for (float& weight : weights_[row]) {
      weight /= tuned_temperature;
      if (std::abs(weight) < min_size) weight = 0;
    }
  }
}

void CrfsuiteTraining::run_lbfgs(int max_iterations, double l1, double l2, LbfgsSettings settings,
                                 std::uint32_t threads, const Report& report) {
  if (train_.gold.empty()) return;
  const Gold gold(train_.examples->view(), label_count(), train_.gold);
  // A thread costs more to start than a small share of the items does.
  BareHost host(std::min<std::uint32_t>(threads, 1 + train_.gold.size() / 10000));
  Objective goal = objective(gold, 0);
  goal.l1 = l1;
  goal.l2 = l2;
  LbfgsSettings::Step last{};
  settings.on_step = [&](const LbfgsSettings::Step& step) { last = step; };
  goal.go_on = [&](const Matrix& /*weights*/) {
    Iteration iteration = assess(host.loss);
    iteration.step = last;
    report(iteration);
    return true;
  };
  train_lbfgs(*train_.examples, goal, max_iterations, Host(host.raw), weights_, settings);
}

CrfsuiteTraining::Iteration CrfsuiteTraining::assess(double loss) const {
  Iteration iteration{.loss = loss, .held_out = count_held_out()};
  for (std::size_t row = 0; row < train_.examples->rows(); ++row) {
    float squares = 0;
    for (const float weight : weights_[row]) {
      squares += weight * weight;
      iteration.active_features += weight != 0 ? 1 : 0;
    }
    iteration.norm += squares;
  }
  iteration.norm = std::sqrt(iteration.norm);
  return iteration;
}

CrfsuiteTraining::HeldOutCounts CrfsuiteTraining::count_held_out() const {
  HeldOutCounts counts{.sequences = held_out_.view.sequence_count};
  if (counts.sequences == 0) return counts;
  counts.labels.resize(label_count());
  Lattice lattice({chain_rows(label_count()), label_count()});
  Instance instance;
  Scores scores;
  std::vector<Label> path;
  for (const Indices units : sequences_of(held_out_.examples->view())) {
    held_out_.examples->read(units, instance);
    instance.score(weights_, scores);
    lattice.set(scores);
    lattice.viterbi(path);
    const auto gold = std::span(held_out_.gold).subspan(units.first(), units.size());
    counts.right_sequences += std::ranges::equal(path, gold) ? 1 : 0;
    for (std::size_t t = 0; t < path.size(); ++t) {
      counts.labels[gold[t]][0] += path[t] == gold[t] ? 1 : 0;
      ++counts.labels[path[t]][1];
      ++counts.labels[gold[t]][2];
    }
  }
  return counts;
}

std::string CrfsuiteTraining::model() const {
  CrfsuiteModel model{{labels_.begin(), labels_.end()}};
  const auto add_row = [&](std::size_t row, std::size_t source, auto& weights) {
    const std::size_t before = weights.size();
    for (Label y = 0; y < label_count(); ++y) {
      const float weight = weights_[row][y];
      if (weight != 0) weights.push_back({static_cast<std::uint32_t>(source), y, weight});
    }
    return weights.size() > before;
  };
  for (Label x = 0; x < label_count(); ++x) add_row(x, x, model.transitions);
  for (std::size_t i = 0; i < attributes_.size(); ++i) {
    if (add_row(chain_rows(label_count()) + i, model.attributes.size(), model.states)) {
      model.attributes.emplace_back(attributes_[i]);
    }
  }
  return model.write();
}

}  // namespace tagline::python
