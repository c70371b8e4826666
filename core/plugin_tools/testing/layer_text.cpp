#include "core/plugin_tools/testing/layer_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "core/base/failure.hpp"
#include "core/base/suggest.hpp"

namespace tagline::core {
namespace {

Kind kind_named(std::string_view name) {
  for (const Kind kind : all_kinds) {
    if (name == name_of(kind)) return kind;
  }
  throw Failure("'{}' is not a kind of layer", name);
}

// Takes a final ":0.5" off `item`.
float take_value(std::string_view& item) {
  const std::size_t colon = item.rfind(':');
  float value = 1;
  const char* end = item.data() + item.size();
  if (colon == std::string_view::npos || colon + 1 == item.size() ||
      std::from_chars(item.data() + colon + 1, end, value).ptr != end) {
    return 1;
  }
  item = item.substr(0, colon);
  return value;
}

void add_item(std::string_view item, std::uint32_t first_unit, LayerData& data) {
  if (data.kind != Kind::labels) data.values.push_back(take_value(item));
  if (data.kind == Kind::spans) {
    const std::size_t bracket = item.rfind('[');
    const Names ends = split(item.substr(bracket + 1), ',');
    if (bracket == std::string_view::npos || ends.size() != 2) {
      throw Failure("'{}' is not a span such as PER[0,2)", item);
    }
    data.ranges.push_back({first_unit + static_cast<std::uint32_t>(std::stoul(ends[0])),
                           first_unit + static_cast<std::uint32_t>(std::stoul(ends[1]))});
    item = item.substr(0, bracket);
  }
  data.symbols.push_back(data.dictionary.intern(item));
}

void add_vector(const std::string& numbers, LayerData& data) {
  const Names parts = split(numbers, ',');
  if (data.width == 0) data.width = static_cast<std::uint32_t>(parts.size());
  if (parts.size() != data.width) throw Failure("'{}' is not {} numbers", numbers, data.width);
  for (const auto& number : parts) data.values.push_back(std::stof(number));
}

LayerData parse_layer(Kind kind, const testing::Sequences& sequences, View view) {
  LayerData data{.kind = kind};
  for (const auto sequence : view.sequences()) {
    for (const auto& field : split(sequences[sequence], kind == Kind::values ? '|' : ' ')) {
      if (kind == Kind::dense) {
        add_vector(field, data);
        continue;
      }
      if (kind != Kind::attributes) {
        add_item(field, view.sequence(sequence).first(), data);
        continue;
      }
      for (const auto& item : split(field == "_" ? "" : field, ',')) add_item(item, 0, data);
      data.end_row();
    }
    if (!has_unit_rows(kind)) data.end_row();
  }
  if (kind == Kind::dense) {
    data.width = std::max(data.width, 1U);
  } else if (std::ranges::all_of(data.values, [](float value) { return value == 1; })) {
    data.values.clear();
  }
  return data;
}

std::string print_item(Layer layer, std::uint32_t item, std::uint32_t first_unit, bool scores) {
  std::string text(layer.name(item));
  if (layer.kind() == Kind::spans) {
    const Range range = layer.range(item);
    text += fmt::format("[{},{})", range.begin - first_unit, range.end - first_unit);
  }
  if (layer.kind() == Kind::attributes ? layer.value(item) != 1 : scores && layer.has_values()) {
    text += fmt::format(":{}", layer.value(item));
  }
  return text;
}

}  // namespace

LayerSet parse_layers(const testing::Layers& texts, std::vector<std::uint32_t> document_starts) {
  std::vector<std::tuple<std::string, Kind, const testing::Sequences*>> all;
  ViewData view;
  for (const auto& [key, sequences] : texts) {
    const Names parts = split(key, ':');
    const Kind kind = parts.size() > 1 ? kind_named(parts[1]) : Kind::labels;
    all.emplace_back(parts.at(0), kind, &sequences);
    if (!has_unit_rows(kind)) continue;
    std::vector<std::uint32_t> starts{0};
    for (const auto& sequence : sequences) {
      starts.push_back(starts.back() + static_cast<std::uint32_t>(split(sequence, ' ').size()));
    }
    if (view.sequence_starts.size() > 1 && starts != view.sequence_starts) {
      throw Failure("layer '{}' and those before it differ in length", key);
    }
    view.sequence_starts = std::move(starts);
  }
  view.document_starts.push_back(static_cast<std::uint32_t>(view.sequence_starts.size() - 1));
  if (!document_starts.empty()) view.document_starts = std::move(document_starts);

  LayerSet layers{seal(std::move(view))};
  for (const auto& [name, kind, sequences] : all) {
    if (sequences->size() != layers.root->get().sequences().size()) {
      throw Failure("layer '{}' needs a string for each sequence of the labels layers", name);
    }
    layers.layers[name] = seal(parse_layer(kind, *sequences, layers.root->get()), layers.root);
  }
  return layers;
}

testing::Sequences print_layer(Layer layer, bool scores) {
  testing::Sequences sequences;
  for (const auto sequence : layer.view().sequences()) {
    const Indices units = layer.view().sequence(sequence);
    const auto print_row = [&](std::uint32_t at) {
      Names items;
      for (const auto item : layer.items(at)) {
        items.push_back(print_item(layer, item, units.first(), scores));
      }
      return items;
    };
    if (!has_unit_rows(layer.kind())) {
      sequences.push_back(join(print_row(sequence), layer.kind() == Kind::values ? "|" : " "));
      continue;
    }
    Names fields;
    for (const auto unit : units) {
      if (layer.kind() == Kind::dense) {
        fields.push_back(fmt::format("{}", fmt::join(layer.vector(unit), ",")));
        continue;
      }
      fields.push_back(layer.items(unit).empty() ? "_" : join(print_row(unit), ","));
    }
    sequences.push_back(join(fields, " "));
  }
  return sequences;
}

}  // namespace tagline::core
