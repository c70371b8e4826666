#pragma once

#include <tagline/learn/lattice/lattice.hpp>
#include <tagline/learn/math/key_table.hpp>
#include <tagline/learn/weights/crfsuite_model.hpp>

#include "python/crfsuite/items.hpp"

namespace tagline::python {

// A CRFsuite model with its exact weights, and the sequence last set. The interpreter's lock is
// held throughout, so each call is whole.
class CrfsuiteTagger {
 public:
  explicit CrfsuiteTagger(py::bytes file);

  const py::bytes& file() const { return file_; }
  py::list labels() const;
  py::list attributes() const;
  // As (source, label, weight), by their numbers.
  py::list weights(bool of_transitions) const;

  void set(py::handle sequence);
  // These two first set the sequence, unless it is None.
  py::list tag(py::handle sequence);
  py::list marginals(py::handle sequence);
  double marginal(py::handle label, std::int64_t position);
  double probability(const py::list& labels);

 private:
  learn::Label number_of(py::handle label) const;

  py::bytes file_;
  learn::CrfsuiteModel model_;
  std::vector<py::str> labels_;
  learn::KeyTable label_numbers_;
  learn::KeyTable first_weights_;  // of each attribute that has any, in `model_.states`
  learn::Matrix transitions_;

  std::size_t length_ = 0;
  learn::Lattice lattice_;
  learn::Scores scores_;
  Items spare_;
  std::vector<double> sums_;
  std::vector<learn::Label> path_;
};

}  // namespace tagline::python
