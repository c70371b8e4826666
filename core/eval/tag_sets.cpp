#include "core/eval/tag_sets.hpp"

#include <set>
#include <tagline/labels/tags.hpp>

#include "core/base/suggest.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {

double share_in_tag_set(Layer gold, Layer predicted) {
  if (gold.kind() != Kind::labels || predicted.kind() == Kind::values) return 1;
  const Dictionary labels = predicted.dictionary();
  const labels::TagSet tags = labels::TagSet::each_alone(labels);
  std::set<std::string_view> known(tags.types().begin(), tags.types().end());
  for (const Symbol label : labels.symbols()) known.insert(labels[label]);
  known.erase("O");
  if (known.empty()) return 1;

  const labels::TagSet gold_tags(gold);
  double all = 0;
  double shared = 0;
  for (const auto token : gold.view().units()) {
    const labels::Tag tag = gold_tags[gold.label(token)];
    if (tag.position == labels::Position::outside) continue;
    ++all;
    if (known.contains(gold.text(token)) || known.contains(gold_tags.types()[tag.type])) ++shared;
  }
  return all > 0 ? shared / all : 1;
}

bool is_other_tag_set(Layer gold, Layer predicted) {
  constexpr double by_chance = 0.05;
  const double share = share_in_tag_set(gold, predicted);
  return share == 0 || (share < by_chance && !labels::TagSet(gold).has_spans());
}

std::string some_labels(Layer layer) {
  constexpr std::size_t count = 4;
  Names names;
  for (const Symbol label : layer.dictionary().symbols()) {
    if (names.size() == count) return join(names) + ", ...";
    names.emplace_back(excerpt(layer.dictionary()[label]));
  }
  return join(names);
}

}  // namespace tagline::core
