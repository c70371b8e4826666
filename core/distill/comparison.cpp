#include "core/distill/comparison.hpp"

#include <algorithm>

#include "core/base/stopwatch.hpp"
#include "core/distill/gold_labels.hpp"

namespace tagline::core::distill {

Comparison::Comparison(const std::vector<Subject>& subjects, const Corpora& corpora,
                       const Pool& pool, Pool::Numbers held_out, const Session& session)
    : subjects_(subjects),
      corpora_(corpora),
      pool_(pool),
      context_(session.context),
      evaluator_(default_evaluator(Node::map(), session.plugins, context_)),
      held_out_(held_out.empty() ? LayerSet() : words_in(pool.documents(held_out), context_)) {}

void Comparison::add(const std::string& name, const Model& model, const Label& label) {
  context_.progress({.task = "scoring the " + name});
  const double speed = speed_of(label);
  const std::uint64_t bytes = model.file().write([](std::string_view /*bytes*/) {});
  const bool is_teacher = figures_.empty();
  const std::vector<LayerPtr> guesses = held_out_.root ? label(held_out_) : std::vector<LayerPtr>();
  std::map<std::string, std::vector<LayerPtr>> on_gold;
  for (std::size_t i = 0; i < subjects_.size(); ++i) {
    const auto& [data, column, place] = subjects_[i].gold;
    const std::map<Split, Dataset>& splits = corpora_.at(data).splits;
    const auto respelt = [&](const LayerPtr& labels) {
      const Layer gold = splits.at(Split::train).columns().find(subjects_[i].gold.column)->get();
      return seal(in_terms_of(gold, labels->get()).labels, labels->view());
    };
    Figures& row = figures_.emplace_back(Figures{name, column, {}, {}, {}, speed, bytes});
    const auto split = splits.find(splits.contains(Split::dev) ? Split::dev : Split::test);
    if (split != splits.end() && split->second.view().unit_count() > 0) {
      const LayerSet& columns = split->second.columns();
      if (!on_gold.contains(data)) on_gold[data] = label(columns);
      row.split = name_of(split->first);
      row.score = score(columns.find(column), respelt(on_gold[data][i]));
    }
    if (guesses.empty()) continue;
    if (is_teacher) {
      teacher_labels_.push_back(respelt(guesses[i]));
    } else {
      row.agreement = score(teacher_labels_[i], respelt(guesses[i]));
    }
  }
}

double Comparison::score(const LayerPtr& gold, const LayerPtr& predicted) const {
  Score result{.evaluator = evaluator_, .gold = gold, .predicted = predicted};
  fill_in(result, {}, context_);
  return headline_of(result.diagnostics);
}

// On the pool's first sentences, in batches that grow to the usual size, for a few seconds at most.
double Comparison::speed_of(const Label& label) const {
  constexpr double max_seconds = 3;
  constexpr std::uint64_t max_tokens = 1'000'000;
  const std::size_t max_batch = ReadOptions().batch_tokens;
  double seconds = 0;
  std::uint64_t tokens = 0;
  std::uint32_t next = 0;
  while (next < pool_.sentences().size() && seconds < max_seconds && tokens < max_tokens) {
    std::vector<std::uint32_t> batch;
    const std::uint64_t past = tokens + std::clamp<std::uint64_t>(tokens, 1000, max_batch);
    for (; next < pool_.sentences().size() && tokens < past; ++next) {
      batch.push_back(next);
      tokens += pool_.sentences()[next].tokens;
    }
    const LayerSet words = words_in(pool_.documents(batch), context_);
    const Stopwatch stopwatch;
    label(words);
    seconds += stopwatch.seconds();
  }
  return static_cast<double>(tokens) / seconds;
}

}  // namespace tagline::core::distill
