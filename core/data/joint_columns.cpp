#include "core/data/joint_columns.hpp"

#include <tagline/labels/joint.hpp>
#include <tagline/labels/tags.hpp>

#include "core/base/failure.hpp"

namespace tagline::core {
namespace {

constexpr std::string_view plus = " + ";

}  // namespace

std::string joint_column(const Names& columns) { return join(columns, plus); }

Names columns_in(std::string_view column) {
  Names columns;
  for (std::size_t end = 0; (end = column.find(plus)) != std::string_view::npos;) {
    columns.emplace_back(column.substr(0, end));
    column.remove_prefix(end + plus.size());
  }
  columns.emplace_back(column);
  return columns;
}

LayerPtr joint_labels(const LayerSet& columns, const std::string& column) {
  const Names names = columns_in(column);
  std::vector<Layer> layers;
  for (const auto& name : names) {
    if (layers.emplace_back(columns.find(name)->get()).kind() == Kind::labels) continue;
    throw Failure("'{}' cannot be learnt with other columns, as it has no label for each token",
                  name);
  }
  LayerData data;
  std::string label;
  for (const auto token : columns.root->get().units()) {
    label.clear();
    bool is_known = true;
    for (std::size_t i = 0; i < names.size(); ++i) {
      labels::append_column(names[i], layers[i].text(token), label);
      // Some treebanks give a question mark itself as its XPOS.
      is_known &= layers[i].text(token) != labels::unknown_label ||
                  columns.find("word")->get().text(token) == labels::unknown_label;
    }
    data.symbols.push_back(data.dictionary.intern(is_known ? label : labels::unknown_label));
  }
  return seal(std::move(data), columns.root);
}

}  // namespace tagline::core
