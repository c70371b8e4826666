#include "python/crfsuite/tagger.hpp"

#include <fmt/core.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "python/rows.hpp"

namespace tagline::python {
namespace {

// CRFsuite takes any bytes for a name.
py::str name_of(std::string_view bytes) {
  return checked<py::str>(
      PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "backslashreplace"));
}

double sum_of(std::span<const float> row) { return std::accumulate(row.begin(), row.end(), 0.0); }

}  // namespace

CrfsuiteTagger::CrfsuiteTagger(py::bytes file)
    : file_(std::move(file)),
      model_(learn::CrfsuiteModel::read(std::string_view(file_))),
      labels_(transformed(model_.labels, name_of)),
      transitions_(model_.transition_matrix()),
      lattice_({transitions_.rows(), transitions_.columns()}),
      sums_(labels_.size()) {
  const auto enter = [](learn::KeyTable& table, std::string_view name, std::size_t number) {
    const std::uint64_t hash = hash_of(name);
    if (!table.contains(hash)) table.insert(hash, static_cast<std::uint32_t>(number));
  };
  for (std::size_t y = 0; y < labels_.size(); ++y) enter(label_numbers_, model_.labels[y], y);
  for (std::size_t i = 0; i < model_.states.size(); ++i) {
    const std::uint32_t attribute = model_.states[i].source;
    if (i > 0 && attribute == model_.states[i - 1].source) continue;
    enter(first_weights_, model_.attributes[attribute], i);
  }
}

py::list CrfsuiteTagger::labels() const { return py::cast(labels_); }
py::list CrfsuiteTagger::attributes() const {
  return py::cast(transformed(model_.attributes, name_of));
}

py::list CrfsuiteTagger::weights(bool of_transitions) const {
  py::list all;
  for (const auto& [source, label, value] : of_transitions ? model_.transitions : model_.states) {
    all.append(py::make_tuple(source, label, value));
  }
  return all;
}

void CrfsuiteTagger::set(py::handle sequence) {
  // Reading may run Python code, and so let in another thread.
  Items items = std::exchange(spare_, {});
  items.assign(sequence);
  if (labels_.empty() && items.size() > 0) {
    throw py::value_error("the model has no labels, as it was trained on no data");
  }
  for (const Items::Attribute& attribute : items.all()) first_weights_.prefetch(attribute.hash);
  length_ = items.size();
  scores_.emissions.reset(length_, labels_.size());
  const auto end = model_.states.end();
  for (std::size_t t = 0; t < length_; ++t) {
    std::ranges::fill(sums_, 0);
    for (const Items::Attribute& attribute : items[t]) {
      if (attribute.value == 0) continue;
      const std::uint32_t first = first_weights_.find(attribute.hash);
      if (first == learn::KeyTable::absent) continue;
      auto weight = model_.states.begin() + first;
      for (const auto own = weight->source; weight != end && weight->source == own; ++weight) {
        sums_[weight->label] += attribute.value * weight->value;
      }
    }
    // Levelled, so that a float's precision goes to the labels that may win.
    const double top = std::ranges::max(sums_);
    std::ranges::transform(sums_, scores_.emissions.data(t), [&](double sum) {
      return static_cast<float>(std::max(sum - top, -1e20));
    });
  }
  scores_.transitions = &transitions_;
  if (length_ > 0) lattice_.set(scores_);
  spare_ = std::move(items);
}

py::list CrfsuiteTagger::tag(py::handle sequence) {
  if (!sequence.is_none()) set(sequence);
  path_.clear();
  if (length_ > 0) lattice_.viterbi(path_);
  // Making a list may collect garbage, and so run Python code.
  return py::cast(transformed(path_, [&](learn::Label y) { return py::handle(labels_[y]); }));
}

py::list CrfsuiteTagger::marginals(py::handle sequence) {
  if (!sequence.is_none()) set(sequence);
  const learn::Matrix found = length_ > 0 ? lattice_.marginals() : learn::Matrix();
  py::list all;
  for (std::size_t t = 0; t < found.rows(); ++t) {
    const double sum = sum_of(found[t]);
    const py::dict row;
    for (std::size_t y = 0; y < labels_.size(); ++y) row[labels_[y]] = found[t][y] / sum;
    all.append(row);
  }
  return all;
}

double CrfsuiteTagger::marginal(py::handle label, std::int64_t position) {
  const learn::Label y = number_of(label);
  if (position < 0 || std::cmp_greater_equal(position, length_)) {
    throw std::runtime_error(
        fmt::format("the sequence has {} items, and no position {}", length_, position));
  }
  const std::span<const float> row = lattice_.marginals()[static_cast<std::size_t>(position)];
  return row[y] / sum_of(row);
}

double CrfsuiteTagger::probability(const py::list& labels) {
  const auto path = transformed(labels, [&](py::handle label) { return number_of(label); });
  if (path.size() != length_) {
    throw py::value_error(fmt::format("there are {} items but {} labels", length_, path.size()));
  }
  if (path.empty()) return 0;  // as in CRFsuite
  return std::exp(std::min(0.0, lattice_.score(path) - lattice_.log_partition()));
}

learn::Label CrfsuiteTagger::number_of(py::handle label) const {
  const std::uint32_t number = label_numbers_.find(hash_of(text_of(label, "a label")));
  if (number != learn::KeyTable::absent) return number;
  throw std::runtime_error("the model has no label " + std::string(py::repr(label)));
}

}  // namespace tagline::python
