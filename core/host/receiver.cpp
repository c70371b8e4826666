#include "core/host/receiver.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/host/abi_sizes.hpp"

namespace tagline::core {
namespace {

// Says which rule of the ABI some output has broken.
struct Broken : std::runtime_error {
  using runtime_error::runtime_error;
};

void demand(bool holds, const char* rule) {
  if (!holds) throw Broken(rule);
}

template <class T>
std::vector<T> copy_of(const T* items, std::size_t count) {
  demand(items != nullptr || count == 0, "has a NULL array");
  return {items, items + count};
}

std::vector<std::uint32_t> copy_starts(const std::uint32_t* starts, std::uint32_t count) {
  if (count == 0) return {0};
  auto copy = copy_of(starts, std::size_t{count} + 1);
  demand(copy[0] == 0 && std::ranges::is_sorted(copy), "has starts that do not rise from 0");
  return copy;
}

std::vector<float> copy_numbers(const float* numbers, std::size_t count) {
  auto copy = copy_of(numbers, numbers != nullptr ? count : 0);
  demand(std::ranges::all_of(copy, [](float x) { return std::isfinite(x); }),
         "has a value that is infinite or not a number");
  return copy;
}

bool lies_in(Range range, Indices units) {
  return units.first() <= range.begin && range.begin < range.end && range.end <= units.past();
}

ViewData copy_view(const tagline_view& raw, View parent) {
  ViewData data;
  data.sequence_starts = copy_starts(raw.sequence_starts, raw.sequence_count);
  data.parents = copy_of(raw.parents, raw.sequence_count);
  data.ranks = copy_of(raw.ranks, raw.ranks != nullptr ? raw.sequence_count : 0);
  data.scores = copy_numbers(raw.scores, raw.sequence_count);
  data.extents = copy_of(raw.extents, data.sequence_starts.back());
  demand(std::ranges::is_sorted(data.parents), "has sequences out of their parents' order");
  for (const auto sequence : Indices(0, raw.sequence_count)) {
    demand(parent.sequences().contains(data.parents[sequence]), "has a parent out of range");
    const Indices parent_units = parent.sequence(data.parents[sequence]);
    for (const auto unit :
         Indices(data.sequence_starts[sequence], data.sequence_starts[sequence + 1])) {
      demand(lies_in(data.extents[unit], parent_units),
             "has a unit that is empty or out of its parent's range");
    }
  }
  return data;
}

void copy_spans(const tagline_layer& raw, View view, LayerData& data) {
  data.ranges = copy_of(raw.ranges, data.symbols.size());
  for (const auto sequence : view.sequences()) {
    for (const auto item : Indices(data.row_starts[sequence], data.row_starts[sequence + 1])) {
      demand(lies_in(data.ranges[item], view.sequence(sequence)),
             "has a span that is empty or out of its sequence's range");
    }
  }
  data.links = copy_of(raw.links, raw.link_count);
  for (const Link link : data.links) {
    demand(std::max(link.from, link.to) < data.symbols.size() && link.role < raw.dictionary.count,
           "has a link out of range");
    demand(std::ranges::upper_bound(data.row_starts, link.from) ==
               std::ranges::upper_bound(data.row_starts, link.to),
           "has a link between two sequences");
  }
}

// Gives equal strings one symbol.
void intern_symbols(Dictionary written, LayerData& data) {
  std::vector<Symbol> interned(written.size());
  for (const Symbol symbol : written.symbols()) {
    interned[symbol] = data.dictionary.intern(written[symbol]);
  }
  if (data.dictionary.size() == written.size()) return;
  for (Symbol& symbol : data.symbols) symbol = interned[symbol];
  for (Link& link : data.links) link.role = interned[link.role];
}

LayerData copy_dense(const tagline_layer& raw) {
  constexpr std::uint32_t max_width = 1 << 16;
  demand(raw.size >= offsetof(tagline_layer, width) + sizeof raw.width, "lacks its size");
  demand(raw.width > 0 && raw.width <= max_width, "has a width that is not from 1 to 65536");
  demand(raw.values != nullptr || raw.row_count == 0, "has a NULL array");
  return {.kind = Kind::dense,
          .values = copy_numbers(raw.values, std::size_t{raw.row_count} * raw.width),
          .width = raw.width};
}

LayerData copy_layer(const tagline_layer& raw, Kind kind, View view) {
  if (kind == Kind::dense) return copy_dense(raw);
  LayerData data{.kind = kind};
  if (kind != Kind::labels) data.row_starts = copy_starts(raw.row_starts, raw.row_count);
  const std::uint32_t items = kind == Kind::labels ? raw.row_count : data.row_starts.back();
  data.symbols = copy_of(raw.symbols, items);
  data.values = copy_numbers(raw.values, items);
  demand(items == 0 || std::ranges::max(data.symbols) < raw.dictionary.count,
         "has a symbol out of range");
  if (kind == Kind::spans) copy_spans(raw, view, data);
  if (Layer(raw).has_sequence_scores()) {
    demand(raw.sequence_score_count == view.sequences().size(),
           "has scores for some sequences only");
    data.sequence_scores = copy_numbers(raw.sequence_scores, raw.sequence_score_count);
  }

  const auto offsets = copy_starts(raw.dictionary.offsets, raw.dictionary.count);
  demand(raw.dictionary.bytes != nullptr || offsets.back() == 0, "has a NULL dictionary");
  if (kind == Kind::attributes) {
    data.dictionary.assign(raw.dictionary);
  } else {
    intern_symbols(Dictionary(raw.dictionary), data);
  }
  return data;
}

// From a row for each symbol of `key` to a row for each unit. Only labels do not go on sharing
// theirs.
void spread_over_units(const LayerData& key, LayerData& data) {
  if (data.kind != Kind::labels) {
    data.rows = key.symbols;
    return;
  }
  const auto spread = [&](auto& by_symbol) {
    if (by_symbol.empty()) return;
    std::remove_reference_t<decltype(by_symbol)> by_unit(key.symbols.size());
    std::ranges::transform(key.symbols, by_unit.begin(), [&](Symbol s) { return by_symbol[s]; });
    by_symbol = std::move(by_unit);
  };
  spread(data.symbols);
  spread(data.values);
}

}  // namespace

Receiver::Receiver(Call& call, std::span<const Port> ports, std::span<const std::uint8_t> wanted,
                   ViewPtr view, LayerPtr first_input)
    : call_(&call),
      ports_(ports),
      wanted_(wanted),
      view_(std::move(view)),
      first_input_(std::move(first_input)),
      layers_(ports.size()),
      raw_{.size = sizeof(tagline_output), .context = this, .wanted = wanted.data()} {
  raw_.write_view = [](void* context, const tagline_view* raw) {
    auto& self = *static_cast<Receiver*>(context);
    return self.call_->guard([&] { self.receive(*raw); });
  };
  raw_.write_layer = [](void* context, std::uint32_t index, const tagline_layer* raw) {
    auto& self = *static_cast<Receiver*>(context);
    return self.call_->guard([&] { self.receive(index, *raw); });
  };
}

void Receiver::receive(const tagline_view& view) try {
  demand(has_first_members(view), "lacks its size");
  demand(!new_view_, "was written twice");
  new_view_ = seal(copy_view(view, view_->get()), view_);
} catch (const Broken& rule) {
  throw call_->fault(fmt::format("its view {}", rule.what()));
}

void Receiver::receive(std::uint32_t index, const tagline_layer& layer) {
  if (index >= ports_.size()) throw call_->fault("it wrote a layer that it had not declared");
  if (wanted_[index] == TAGLINE_WANT_NOTHING) return;
  const Port& port = ports_[index];
  try {
    demand(has_first_members(layer), "lacks its size");
    demand(layer.kind == static_cast<std::uint32_t>(port.kind), "is not of the kind declared");
    const ViewPtr view = port.rows == TAGLINE_ROWS_OF_NEW_VIEW ? new_view_ : view_;
    demand(view != nullptr, "came before its view");
    const LayerPtr key = port.rows == TAGLINE_ROWS_OF_SYMBOLS ? first_input_ : nullptr;
    const std::uint32_t rows = key                        ? key->get().dictionary().size()
                               : has_unit_rows(port.kind) ? view->get().unit_count()
                                                          : view->get().sequences().size();
    if (layer.row_count != rows) {
      throw Broken(fmt::format("has {} rows where {} were expected", layer.row_count, rows));
    }
    LayerData data = copy_layer(layer, port.kind, view->get());
    if (key) spread_over_units(key->data(), data);
    layers_[index] = seal(std::move(data), view, key);
  } catch (const Broken& rule) {
    throw call_->fault(
        fmt::format("its {} layer '{}' {}", name_of(port.kind), port.layer, rule.what()));
  }
}

std::vector<LayerPtr> Receiver::take() {
  for (std::size_t i = 0; i < ports_.size(); ++i) {
    if (wanted_[i] != TAGLINE_WANT_NOTHING && !layers_[i]) {
      throw call_->fault(fmt::format("it did not write its layer '{}'", ports_[i].layer));
    }
  }
  return std::move(layers_);
}

}  // namespace tagline::core
