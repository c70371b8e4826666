#include <algorithm>
#include <tagline/learn/extractor.hpp>
#include <tagline/learn/features.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace tagline::learn {
namespace {

constexpr std::size_t most_templates = 10000;

// As in the host's dictionaries.
std::uint64_t hash_of(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

// The farthest labels layer whose string alone decides this layer's items, or null.
const tagline_layer* root_key(const tagline_layer* layer) {
  while (layer->key != nullptr) layer = layer->key;
  return layer->kind == TAGLINE_LABELS ? layer : nullptr;
}

}  // namespace

void Features::add(const Template& conjunction, const Config& config, const tagline_value* origin) {
  for (const Term& term : conjunction.terms) {
    if (std::ranges::count(layers_, term.layer, &NamedLayer::first) > 0) continue;
    layers_.emplace_back(term.layer, config.reads(term.layer, Kind::labels | Kind::attributes,
                                                  Need::always, origin));
  }
  add_derived(conjunction);
}

void Features::add_derived(const Template& conjunction) {
  if (conjunction.terms.empty() && conjunction.sees_previous_label) return;
  Compiled compiled{conjunction.text(), 0, {}, conjunction.sees_previous_label, scattered};
  compiled.seed = mix(hash_of(compiled.text), 0);
  if (std::ranges::count(templates_, compiled.seed, &Compiled::seed) > 0) return;
  if (templates_.size() == most_templates) {
    throw Error("there are over " + std::to_string(most_templates) +
                " templates; narrow their ranges");
  }

  for (const Term& term : conjunction.terms) {
    const auto layer = std::ranges::find(layers_, term.layer, &NamedLayer::first);
    if (layer == layers_.end()) return;
    Source source{layer->second, term.first, term.last, {}};
    for (const auto& word : term.among) source.among.push_back(hash_of(word));
    std::ranges::sort(source.among);
    const bool agrees = compiled.sources.empty() || compiled.offset == term.first;
    compiled.offset = agrees && term.first == term.last ? term.first : scattered;
    compiled.sources.push_back(std::move(source));
  }
  const auto place = std::ranges::upper_bound(templates_, compiled.offset, {}, &Compiled::offset);
  templates_.insert(place, std::move(compiled));
}

bool Features::has_pairs() const {
  return std::ranges::any_of(templates_, &Compiled::sees_previous_label);
}

Extractor::Extractor(const Features& features, const Batch& batch) {
  templates_.reserve(features.size());
  for (const auto number : Indices(0, features.size())) {
    const Features::Compiled& compiled = features.templates_[number];
    Bound& bound = templates_.emplace_back(Bound{compiled.seed, {}, true});
    for (const Features::Source& source : compiled.sources) {
      const Layer layer = batch[source.layer];
      bound.terms.push_back({layer.raw(), source.first, source.last, source.among});
      bound.is_simple = bound.is_simple && layer.kind() == Kind::labels &&
                        source.first == source.last && source.among.empty();
    }
    if (compiled.sees_previous_label) {
      pair_templates_.push_back(number);
      continue;
    }
    const std::optional<std::uint32_t> key = key_of(compiled, batch);
    const int offset = key ? compiled.offset : 0;
    if (groups_.empty() || groups_.back().templates.past() != number || groups_.back().key != key ||
        groups_.back().offset != offset) {
      groups_.push_back({{number, number}, key, offset});
    }
    groups_.back().templates = {groups_.back().templates.first(), number + 1};
  }
}

std::optional<std::uint32_t> Extractor::key_of(const Features::Compiled& compiled,
                                               const Batch& batch) {
  if (compiled.offset == Features::scattered) return std::nullopt;
  const tagline_layer* key = root_key(&batch[compiled.sources[0].layer].raw());
  if (key == nullptr) return std::nullopt;
  for (const Features::Source& source : compiled.sources) {
    if (!batch[source.layer].depends_only_on(Layer(*key))) return std::nullopt;
  }
  auto known = std::ranges::find_if(keys_, [&](Layer layer) { return &layer.raw() == key; });
  if (known == keys_.end()) known = keys_.emplace(known, *key);
  return static_cast<std::uint32_t>(known - keys_.begin());
}

void Extractor::spell(const Choice* last, std::string& out) {
  if (last == nullptr) return;
  spell(last->earlier, out);
  out.append(1, last->earlier == nullptr ? '=' : '|').append(last->text);
}

}  // namespace tagline::learn
