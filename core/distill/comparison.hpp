// A teacher and its students, side by side.
#pragma once

#include <functional>
#include <optional>

#include "core/api/session.hpp"
#include "core/distill/teacher.hpp"

namespace tagline::core::distill {

// Of one model on one subject. Scores are F1 for spans, and else accuracy.
struct Figures {
  std::string model;
  std::string column;
  std::string split;  // that has the gold; empty if there is none
  std::optional<double> score;
  std::optional<double> agreement;  // with the teacher, on text that was held out
  double tokens_a_second = 0;
  std::uint64_t bytes = 0;
};

class Comparison {
 public:
  // A layer of labels for each subject.
  using Label = std::function<std::vector<LayerPtr>(const LayerSet& columns)>;

  Comparison(const std::vector<Subject>& subjects, const Corpora& corpora, const Pool& pool,
             Pool::Numbers held_out, const Session& session);

  // The first model that is added is the teacher.
  void add(const std::string& name, const Model& model, const Label& label);
  const std::vector<Figures>& figures() const { return figures_; }

 private:
  double score(const LayerPtr& gold, const LayerPtr& predicted) const;
  double speed_of(const Label& label) const;

  const std::vector<Subject>& subjects_;
  const Corpora& corpora_;
  const Pool& pool_;
  const Context& context_;
  std::shared_ptr<const HostedStage> evaluator_;
  LayerSet held_out_;
  std::vector<LayerPtr> teacher_labels_;  // of that
  std::vector<Figures> figures_;
};

}  // namespace tagline::core::distill
