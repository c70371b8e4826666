// Continuing from an earlier model without its corpus.
//
// The earlier weights stay fixed, and training learns what to add to them. So dropout hides nothing
// that the model already knew, and a penalty draws it back to the earlier model, not to zero.
#pragma once

#include <tagline/learn/optimise/trainers.hpp>
#include <tagline/learn/tagger/tagger.hpp>
#include <tagline/learn/weights/linear_model.hpp>

namespace tagline::crf {

class Correction {
 public:
  // The columns of `model` are the first of the examples'. Its weights are multiplied by `scale`.
  Correction(const learn::LinearModel& model, float scale, const learn::Examples& examples,
             const learn::Lesson& lesson);

  // In the rows of the examples.
  const learn::Matrix& earlier() const { return earlier_; }
  // Turns an objective for whole weights into one for what is added. This must outlive it.
  void adapt(learn::Objective& objective) const;

 private:
  learn::Matrix rates() const;

  const learn::Examples& examples_;
  const learn::Lesson& lesson_;
  std::size_t earlier_columns_;
  learn::Matrix earlier_;
};

}  // namespace tagline::crf
