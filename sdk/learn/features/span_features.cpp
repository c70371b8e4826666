#include <algorithm>
#include <array>
#include <tagline/learn/features/span_features.hpp>

namespace tagline::learn {
namespace {

// The base and the mixer are part of the model format.
constexpr std::uint64_t base = 0xD6E8FEB86659FD93;

constexpr std::uint64_t fold(std::uint64_t key, std::uint64_t part) {
  key = (key + part) * base;
  return key ^ (key >> 32);
}

// Adds the item if it is new.
template <class Item, class Stored>
std::size_t number_of(const Item& item, std::vector<Stored>& items) {
  auto found = std::ranges::find(items, item);
  if (found == items.end()) found = items.emplace(found, item);
  return static_cast<std::size_t>(found - items.begin());
}

}  // namespace

SpanFeatures::SpanFeatures(const Config& config, const Option<std::vector<std::string>>& templates,
                           const Option<std::string>* anchors) {
  for (std::string text : config[templates]) {
    std::erase(text, ' ');
    const tagline_value* origin = config.place(templates, size());
    Template& parsed = templates_.emplace_back(Template{text, {}});
    for (std::size_t start = 0; start <= text.size();) {
      const std::size_t bar = std::min(text.find('|', start), text.size());
      const Term term =
          parse_term(text.substr(start, bar - start), anchors != nullptr, config, origin);
      parsed.terms.push_back(number_of(term, terms_));
      start = bar + 1;
    }
  }
  if (!anchors_.empty()) anchor_layer_ = config.reads(*anchors);
}

SpanFeatures::Term SpanFeatures::parse_term(std::string_view text, bool has_paths,
                                            const Config& config, const tagline_value* origin) {
  const auto malformed = [&] {
    return Error("'" + std::string(text) +
                     "' is not a span feature; write LAYER(PART) or length(PART), where PART is "
                     "span, first, last, before" +
                     (has_paths ? ", after, or a path such as span..arg1" : " or after"),
                 origin);
  };
  const std::size_t open = text.find('(');
  if (open == 0 || open == std::string_view::npos || !text.ends_with(')')) throw malformed();
  const std::string_view layer = text.substr(0, open);
  const std::string_view part = text.substr(open + 1, text.size() - open - 2);

  Term term;
  if (const std::size_t dots = part.find(".."); dots != std::string_view::npos) {
    const std::string_view from = part.substr(0, dots);
    const std::string_view to = part.substr(dots + 2);
    if (!has_paths || from.empty() || to.empty() || from == to) throw malformed();
    term.part = Part::path;
    if (from != "span") term.from = number_of(from, anchors_);
    if (to != "span") term.to = number_of(to, anchors_);
  } else {
    constexpr std::array<std::string_view, 5> parts{"span", "first", "last", "before", "after"};
    const auto* found = std::ranges::find(parts, part);
    if (found == parts.end()) throw malformed();
    term.part = static_cast<Part>(found - parts.begin());
  }
  if (layer == "length") return term;
  term.layer = number_of(layer, layer_names_);
  if (layers_.size() < layer_names_.size()) {
    layers_.push_back(config.reads(layer, Kind::labels | Kind::spans, Need::always, origin));
  }
  return term;
}

// prefix[t] = sum over u < t of hash[u] * base^(t-1-u), so that the labels of [b, e) hash to
// prefix[e] - prefix[b] * base^(e-b) wherever they stand.
void SpanExtractor::start(Indices units, std::span<const Range> spans) {
  units_ = units;
  while (powers_.size() <= units.size()) powers_.push_back(powers_.back() * base);
  for (std::size_t i = 0; i < prefixes_.size(); ++i) {
    const Layer layer = batch_[features_.layers_[i]];
    std::vector<std::uint64_t>& prefix = prefixes_[i];
    prefix.assign(1, 0);
    if (layer.kind() == Kind::spans) {
      list_spans(layer, matches_[i]);
      continue;
    }
    for (const auto unit : units) prefix.push_back(prefix.back() * base + layer.hash(unit));
  }
  anchors_.assign(features_.anchors_.size(), std::nullopt);
  for (std::size_t i = 0; i < anchors_.size(); ++i) {
    const Layer layer = batch_[features_.anchor_layer_];
    for (std::uint32_t t = 0; t < units.size() && !anchors_[i]; ++t) {
      if (layer.text(units.first() + t) == features_.anchors_[i]) anchors_[i] = {t, t + 1};
    }
  }
  span_count_ = spans.size();
  hashes_.resize(features_.terms_.size() * spans.size());
  auto hash = hashes_.begin();
  for (const SpanFeatures::Term& term : features_.terms_) {
    for (const Range span : spans) *hash++ = hash_of(term, span);
  }
}

void SpanExtractor::list_spans(Layer layer, std::vector<Match>& matches) const {
  matches.clear();
  if (units_.empty()) return;
  const std::span starts(layer.view().raw().sequence_starts, layer.view().sequences().size());
  const auto sequence = std::ranges::upper_bound(starts, units_.first()) - starts.begin() - 1;
  for (const auto item : layer.items(static_cast<std::uint32_t>(sequence))) {
    const auto [begin, end] = layer.range(item);
    matches.push_back({{begin - units_.first(), end - units_.first()},
                       layer.dictionary().hash(layer.symbol(item)),
                       item});
  }
  std::ranges::sort(matches, {},
                    [](const Match& match) { return std::pair(match.units, match.type); });
}

std::span<const SpanExtractor::Match> SpanExtractor::matches_of(std::size_t layer,
                                                                Range units) const {
  return std::ranges::equal_range(matches_[layer], std::pair(units.begin, units.end), {},
                                  &Match::units);
}

inline SpanExtractor::Stretch SpanExtractor::stretch_of(const SpanFeatures::Term& term,
                                                        Range span) const {
  using Part = SpanFeatures::Part;
  if (term.part == Part::first) return {{span.begin, span.begin + 1}};
  if (term.part == Part::last) return {{span.end - 1, span.end}};
  if (term.part == Part::before) return {{std::max(span.begin, 1U) - 1, span.begin}};
  if (term.part == Part::after) return {{span.end, std::min(span.end + 1, units_.size())}};
  if (term.part != Part::path) return {span};
  const std::optional<Range> from = term.from ? anchors_[*term.from] : span;
  const std::optional<Range> to = term.to ? anchors_[*term.to] : span;
  if (from && to && from->end <= to->begin) return {{from->end, to->begin}, Side::right};
  if (from && to && to->end <= from->begin) return {{to->end, from->begin}, Side::left};
  return {{}, Side::nowhere};
}

std::uint64_t SpanExtractor::hash_of(const SpanFeatures::Term& term, Range span) const {
  const auto [units, side] = stretch_of(term, span);
  std::uint64_t hash = units.end - units.begin;
  if (term.layer && prefixes_[*term.layer].size() == 1) {
    hash = 0;
    for (const Match& match : matches_of(*term.layer, units)) hash = fold(hash, match.type);
  } else if (term.layer) {
    const std::vector<std::uint64_t>& prefix = prefixes_[*term.layer];
    hash = prefix[units.end] - prefix[units.begin] * powers_[units.end - units.begin];
  }
  return hash * 4 + static_cast<std::uint64_t>(side);
}

std::span<const std::uint64_t> SpanExtractor::keys(Indices templates) {
  keys_.resize(templates.size() * span_count_);
  for (const auto number : templates) {
    const auto own =
        std::span(keys_).subspan((number - templates.first()) * span_count_, span_count_);
    std::ranges::fill(own, fold(base, number));
    for (const std::size_t term : features_.templates_[number].terms) {
      const auto hashes = std::span(hashes_).subspan(term * span_count_, span_count_);
      std::ranges::transform(own, hashes, own.begin(), fold);
    }
  }
  return keys_;
}

void SpanExtractor::name_keys(Indices units, std::span<const Range> spans, Naming& naming) {
  start(units, spans);
  for (const auto number : Indices(0, features_.size())) {
    const std::span<const std::uint64_t> own = keys(number);
    for (std::size_t i = 0; i < own.size(); ++i) {
      for (const auto kept : {own[i], short_key(own[i])}) {
        if (naming.wants(kept)) naming.add(kept, name(number, spans[i]));
      }
    }
  }
}

std::string SpanExtractor::name(std::uint32_t number, Range span) const {
  constexpr std::array<std::string_view, 4> sides{"", "left", "right", "nowhere"};
  std::string name = features_.templates_[number].text;
  char separator = '=';
  for (const std::size_t index : features_.templates_[number].terms) {
    const SpanFeatures::Term& term = features_.terms_[index];
    const auto [units, side] = stretch_of(term, span);
    name.append(1, separator).append(sides[static_cast<std::size_t>(side)]).append("(");
    separator = '|';
    if (term.layer && prefixes_[*term.layer].size() == 1) {
      for (const Match& match : matches_of(*term.layer, units))
        name.append(name.ends_with('(') ? "" : " ")
            .append(batch_[features_.layers_[*term.layer]].name(match.item));
    } else if (term.layer) {
      const Layer layer = batch_[features_.layers_[*term.layer]];
      for (const auto t : Indices(units.begin, units.end)) {
        name.append(t > units.begin ? " " : "").append(layer.text(units_.first() + t));
      }
    } else {
      name += std::to_string(units.end - units.begin);
    }
    name += ')';
  }
  return name;
}

}  // namespace tagline::learn
