// Feature induction for a first-order chain (McCallum 2003). It begins with no features. Each round
// trains a model, finds the tokens that it gets wrong, and adds the candidates that would gain most
// there. In the end it keeps those with the largest weights.
//
// An induced conjunction is a feature of an ordinary template, such as word[-1]|pos[0], and a round
// adds at most one template. So the model labels just as one with hand-written templates does.
#pragma once

#include <cstddef>
#include <functional>
#include <tagline/learn/optimise/trainers.hpp>
#include <tagline/learn/tagger/tagger.hpp>
#include <tagline/learn/weights/linear_model.hpp>
#include <utility>

namespace tagline::crf {

using namespace learn;

struct Induced {
  Features templates;
  KeyTable keys;  // of the chosen observation features

  // The training set with just these features. This object must outlive it.
  Examples examples_of(const Lesson& lesson) const {
    const std::uint32_t labels = lesson.labels.size();
    return {templates, lesson.training.batch(), labels, chain_rows(labels), &keys};
  }
};

class Induction {
 public:
  // The bias, and the features of templates with label[-1], are always in and are not counted.
  Induction(Features listed, std::size_t max_features)
      : listed_(std::move(listed)), max_features_(max_features) {}

  // Adds to the features of `earlier`, if there is one.
  Induced run(const Lesson& lesson, const std::function<Objective(const Examples&)>& objective_of,
              const LinearModel* earlier) const;

  // The listed templates, and those that were induced for a model.
  Features templates_of(const LinearModel& model) const;
  // Shows each induced template's number of features, and its `top` strongest.
  void inspect(const LinearModel& model, const LabelSet& labels, std::uint32_t top,
               Report& report) const;

 private:
  Features listed_;
  std::size_t max_features_;
};

}  // namespace tagline::crf
