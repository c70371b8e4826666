#pragma once

#include <tagline/learn/features/examples.hpp>
#include <tagline/learn/tagger/tagger.hpp>

#include "columns.hpp"

namespace tagline::crf {

// Keeps the weights that did best on the dev data: by span F1, or by accuracy if there are no
// spans.
class EarlyStopping {
 public:
  EarlyStopping(const learn::Lesson& lesson, const learn::Examples& training, int patience,
                const Columns& columns);

  // False once `patience` passes in a row have been no better than the best.
  bool go_on(const learn::Matrix& weights);
  // Empty until `go_on` has been called.
  const learn::Matrix& best() const { return best_; }

 private:
  double quality(const learn::Matrix& weights) const;

  const learn::LabelSet& labels_;
  const Columns& columns_;
  learn::Examples examples_;
  learn::Gold gold_;
  int patience_;
  int passes_since_best_ = 0;
  double best_quality_ = 0;
  learn::Matrix best_;
};

}  // namespace tagline::crf
