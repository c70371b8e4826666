#include "core/experiment/design.hpp"

#include <algorithm>
#include <limits>
#include <set>

namespace tagline::core::experiment {
namespace {

constexpr std::int64_t format_version = 1;
constexpr std::int64_t max_seeds = 1000;

std::vector<std::uint64_t> parse_seeds(const Node& node) {
  std::vector<std::uint64_t> seeds;
  if (node.type == Node::Type::scalar) {
    const auto count = static_cast<std::uint64_t>(node.as_integer(1, max_seeds));
    while (seeds.size() < count) seeds.push_back(seeds.size() + 1);
    return seeds;
  }
  if (node.as_list().empty() || node.items.size() > max_seeds) {
    throw node.place.failure("'seeds' needs from 1 to {} seeds", max_seeds);
  }
  for (const Node& item : node.items) {
    seeds.push_back(item.as_integer(0, std::numeric_limits<std::int64_t>::max()));
    if (std::ranges::count(seeds, seeds.back()) > 1) {
      throw item.place.failure("the seed {} is given twice; remove one", item.text);
    }
  }
  return seeds;
}

std::vector<double> parse_curve(const Node& node) {
  std::set<double> shares;
  for (const Node& item : node.as_list()) {
    const double share = item.as_real();
    if (share <= 0 || share > 1) throw item.expected("a share above 0 and at most 1, such as 0.25");
    if (share < 1) shares.insert(share);  // the whole is always run
  }
  return {shares.begin(), shares.end()};
}

Names distinct_names(const Node& node) {
  Names names;
  for (const Node& item : node.as_list()) {
    if (!contains(names, item.as_text())) names.push_back(item.text);
  }
  return names;
}

}  // namespace

Design parse_design(const Node& file, Names other_keys) {
  file.at("tagline").as_version("experiment", format_version);
  other_keys.insert(other_keys.end(), {"tagline", "title", "baseline", "seeds", "folds", "curve",
                                       "layers", "metrics", "resamples"});
  file.allow_only(other_keys, "an experiment");

  Design design{.title = "Experiment", .file = file};
  if (const Node* node = file.find("title")) design.title = node->as_text();
  if (const Node* node = file.find("baseline")) design.baseline = node->as_text();
  if (const Node* node = file.find("seeds")) design.seeds = parse_seeds(*node);
  if (const Node* node = file.find("folds")) {
    design.folds = static_cast<std::uint32_t>(node->as_integer(0, 1000));
    if (design.folds == 1) throw node->expected("at least 2, or 0 to score on the test split");
  }
  if (const Node* node = file.find("curve")) design.curve = parse_curve(*node);
  if (const Node* node = file.find("layers")) design.layers = distinct_names(*node);
  if (const Node* node = file.find("metrics")) design.metrics = distinct_names(*node);
  if (const Node* node = file.find("resamples")) {
    design.resamples = static_cast<std::uint32_t>(node->as_integer(100, 1'000'000));
  }
  return design;
}

Node to_node(const Design& design) {
  const auto list_of = [](const auto& numbers) {
    return Node::list(transformed(numbers, [](auto number) { return fmt::format("{}", number); }));
  };
  Node node = Node::map();
  node.set("tagline", Node::number(format_version));
  node.set("title", Node::scalar(design.title));
  node.set("baseline", Node::scalar(design.baseline));
  node.set("seeds", list_of(design.seeds));
  node.set("folds", Node::number(design.folds));
  node.set("curve", list_of(design.curve));
  node.set("layers", Node::list(design.layers));
  node.set("metrics", Node::list(design.metrics));
  node.set("resamples", Node::number(design.resamples));
  return node;
}

}  // namespace tagline::core::experiment
