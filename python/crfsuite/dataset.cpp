#include "python/crfsuite/dataset.hpp"

#include <fmt/core.h>

#include "python/rows.hpp"

namespace tagline::python {

void CrfsuiteDataset::append(py::handle sequence, const py::list& labels, int group) {
  // Reading may run Python code, and so let in another thread.
  Items items = std::exchange(spare_, {});
  items.assign(sequence);
  if (items.size() != labels.size()) {
    throw py::value_error(
        fmt::format("there are {} items but {} labels", items.size(), labels.size()));
  }
  const auto names = transformed(labels, [](py::handle label) {
    const std::string_view name = text_of(label, "a label");
    if (name.find('\0') != std::string_view::npos) throw py::value_error("a label has a NUL in it");
    return name;
  });
  for (const Items::Attribute& each : items.all()) attributes_.numbers.prefetch(each.hash);
  for (std::size_t t = 0; t < items.size(); ++t) {
    for (const Items::Attribute& attribute : items[t]) {
      const std::uint32_t number = attributes_.number(attribute.hash, items.name(attribute));
      if (attribute.value == 0) {
        zeros_.add(number, 1);
      } else {
        nonzero_.add(number, static_cast<float>(attribute.value));
      }
    }
    nonzero_.end_list();
    zeros_.end_list();
    gold_.push_back(labels_.number(hash_of(names[t]), names[t]));
  }
  sequence_starts_.push_back(static_cast<std::uint32_t>(gold_.size()));
  groups_.push_back(group);
  spare_ = std::move(items);
}

}  // namespace tagline::python
