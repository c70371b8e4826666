#include "core/formats/write/shown.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <tuple>
#include <utility>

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
  std::ranges::sort(out, [](const ShownSpan& a, const ShownSpan& b) {
    return std::tie(a.rank, a.tokens.begin, b.tokens.end, a.item) <
           std::tie(b.rank, b.tokens.begin, a.tokens.end, b.item);
  });
}

void append_number(float value, std::string& out) {
  std::array<char, 32> digits{};
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
}

FormatWriter::FormatWriter(WriteOptions options, Warn warn)
    : options_(std::move(options)), warn_(std::move(warn)), reported_(options_.layers.size()) {}

void FormatWriter::report(Loss loss, std::size_t layer) const {
  constexpr std::array<std::string_view, 5> losses{
      "cannot show spans of '{}' that overlap, so it keeps the first and longest",
      "cannot show '{}' where its units are not the words",
      "cannot show every character of '{}', so some are replaced", "has no place for '{}'",
      "shows only the best of the alternatives in '{}'"};
  const unsigned bit = 1U << static_cast<unsigned>(loss);
  if ((reported_[layer].fetch_or(bit) & bit) != 0 || !warn_) return;
  warn_(fmt::format(
      "the format '{}' {}; --to jsonl loses nothing", name_of(options_.format),
      fmt::format(fmt::runtime(losses[static_cast<std::size_t>(loss)]), layer_name(layer))));
}

}  // namespace tagline::core
