#include "core/formats/write/shown.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <tuple>
#include <utility>

#include "core/formats/usual_names.hpp"

namespace tagline::core {

bool has_root_units(View view, std::uint32_t sequence, Indices tokens) {
  const Indices units = view.sequence(sequence);
  if (units.size() != tokens.size()) return false;
  for (const auto i : Indices(0, units.size())) {
    const Range covered = root_range(view, {units.first() + i, units.first() + i + 1});
    if (covered.begin != tokens.first() + i || covered.end != covered.begin + 1) return false;
  }
  return true;
}

void collect_spans(Layer layer, Indices sentences, std::vector<ShownSpan>& out) {
  out.clear();
  const View view = layer.view();
  for (const auto sequence : sequences_under(view, sentences)) {
    for (const auto item : layer.items(sequence)) {
      const Range units = layer.range(item);
      const Range tokens = units.begin < units.end ? root_range(view, units) : Range{};
      if (tokens.begin < tokens.end) out.push_back({tokens, item, view.rank(sequence)});
    }
  }
  const auto comes_first = [](const ShownSpan& a, const ShownSpan& b) {
    return std::tie(a.rank, a.tokens.begin, b.tokens.end, a.item) <
           std::tie(b.rank, b.tokens.begin, a.tokens.end, b.item);
  };
  if (!std::ranges::is_sorted(out, comes_first)) std::ranges::sort(out, comes_first);
}

bool holds_entities(std::span<const ShownLayer> layers, std::size_t index) {
  return layers[index].kind == Kind::spans &&
         names_entities(layers[index].name,
                        std::ranges::count(layers, Kind::spans, &ShownLayer::kind));
}

void append_number(float value, std::string& out) {
  std::array<char, 32> digits{};
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
}

FormatWriter::FormatWriter(WriteOptions options, Warn warn)
    : options_(std::move(options)), warn_(std::move(warn)), reported_(options_.layers.size()) {}

std::size_t FormatWriter::level_of(std::size_t layer) const {
  return std::ranges::count(std::span(options_.layers).first(layer), layer_name(layer),
                            &ShownLayer::name);
}

const OffsetColumn* FormatWriter::given_spans(const Documents& documents, std::size_t layer) const {
  const auto found =
      std::ranges::find(documents.offset_columns, layer_name(layer), &OffsetColumn::name);
  const bool is_given =
      found != documents.offset_columns.end() && !contains(options_.predicted, layer_name(layer));
  return is_given ? &*found : nullptr;
}

std::vector<OffsetSpan> FormatWriter::offset_spans(const Documents& documents,
                                                   std::uint32_t document,
                                                   std::span<const Layer> layers, std::size_t layer,
                                                   std::vector<float>* scores) const {
  if (const OffsetColumn* given = given_spans(documents, layer)) {
    const auto own = given->of(document);
    std::vector<OffsetSpan> spans(own.begin(), own.end());
    std::ranges::stable_sort(spans, {}, [](const OffsetSpan& span) {
      return std::pair(span.bytes.begin, ~span.bytes.end);
    });
    return spans;
  }
  std::vector<ShownSpan> shown;
  collect_spans(layers[layer], sentences_of(documents, document), shown);
  std::vector<OffsetSpan> spans;
  for (const auto& [tokens, item, rank] : shown) {
    if (rank > 0) {
      report(Loss::alternatives, layer);
      break;
    }
    spans.push_back({document,
                     {documents.tokens[tokens.begin].begin, documents.tokens[tokens.end - 1].end},
                     std::string(layers[layer].name(item))});
    if (scores != nullptr && layers[layer].has_values())
      scores->push_back(layers[layer].value(item));
  }
  return spans;
}

void FormatWriter::report(Loss loss, std::size_t layer) const {
  constexpr std::array<std::string_view, 4> losses{
      "cannot show '{}' where its units are not the words",
      "cannot show every character of '{}', so some are replaced", "has no place for '{}'",
      "shows only the best of the alternatives in '{}'"};
  const unsigned bit = 1U << static_cast<unsigned>(loss);
  if ((reported_[layer].fetch_or(bit) & bit) != 0 || !warn_) return;
  if (loss == Loss::levels) {
    return warn_(
        fmt::format("spans of '{0}' overlap, so some sentences have further columns; to read them "
                    "all, name each, as in --columns word,{0},{0},{0}",
                    layer_name(layer)));
  }
  warn_(fmt::format(
      "the format '{}' {}; --to jsonl loses nothing", name_of(options_.format),
      fmt::format(fmt::runtime(losses[static_cast<std::size_t>(loss)]), layer_name(layer))));
}

}  // namespace tagline::core
