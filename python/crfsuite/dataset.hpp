#pragma once

#include <deque>
#include <tagline/learn/features/examples.hpp>

#include "python/crfsuite/items.hpp"

namespace tagline::python {

// Names, numbered in the order in which they come.
struct NameNumbers {
  learn::KeyTable numbers;
  std::deque<std::string> names;

  std::uint32_t number(std::uint64_t hash, std::string_view name) {
    return numbers.number(hash, [&] { names.emplace_back(name); });
  }
};

// The sequences that a trainer has been given, with their attributes and labels numbered.
class CrfsuiteDataset {
 public:
  // Adds all of a sequence, or else nothing.
  void append(py::handle sequence, const py::list& labels, int group);

 private:
  friend class CrfsuiteTraining;

  NameNumbers attributes_;
  NameNumbers labels_;
  // A list for each item. An attribute whose value is 0 scores nothing, yet makes a feature.
  learn::RowLists nonzero_;
  learn::RowLists zeros_;
  std::vector<learn::Label> gold_;
  std::vector<std::uint32_t> sequence_starts_{0};
  std::vector<int> groups_;
  Items spare_;
};

}  // namespace tagline::python
