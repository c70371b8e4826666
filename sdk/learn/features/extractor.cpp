#include <algorithm>
#include <tagline/learn/features/extractor.hpp>

namespace tagline::learn {
namespace {

// The farthest labels layer whose string alone decides this layer's items, or null.
const tagline_layer* root_key(const tagline_layer* layer) {
  while (layer->key != nullptr) layer = layer->key;
  return layer->kind == TAGLINE_LABELS ? layer : nullptr;
}

// Whether runs of a few of its strings recur so often that their sums are worth keeping, as those
// of tags and shapes do.
bool is_repetitive(Layer layer) {
  const std::uint32_t strings = layer.dictionary().size();
  return layer.kind() == Kind::labels && strings <= 200 &&
         strings * 64 <= layer.view().unit_count();
}

}  // namespace

Extractor::Extractor(const Features& features, const Batch& batch) {
  terms_.reserve(std::size_t{2} * features.size());
  observation_templates_.reserve(features.size());
  groups_.reserve(features.size());
  for (const Features::Compiled& compiled : features.templates_) {
    for (const Features::Source& source : compiled.sources) {
      terms_.push_back({&batch[source.layer].raw(), source.first, source.last, source.among});
    }
  }
  templates_.reserve(features.size());
  std::span<const BoundTerm> rest = terms_;
  for (const auto number : Indices(0, features.size())) {
    const Features::Compiled& compiled = features.templates_[number];
    Bound bound{compiled.seed,
                rest.first(compiled.sources.size()),
                Features::scattered,
                -Features::scattered,
                true,
                compiled.sources.size() == 1};
    rest = rest.subspan(bound.terms.size());
    for (const BoundTerm& term : bound.terms) {
      const bool is_one_unit = term.first == term.last && term.among.empty();
      bound.is_simple = bound.is_simple && is_one_unit && term.layer->kind == TAGLINE_LABELS;
      bound.is_plain = bound.is_plain && is_one_unit && !bound.is_simple;
      bound.first = std::min(bound.first, term.first);
      bound.last = std::max(bound.last, term.last);
    }
    if (bound.is_plain && bound.terms[0].layer->kind == TAGLINE_DENSE) {
      bound.is_plain = false;
      if (!compiled.sees_previous_label) {
        bound.vector_place = static_cast<int>(vector_templates_.size());
        vector_templates_.push_back(
            {number, Layer(*bound.terms[0].layer), bound.first, bound.seed});
      }
    }
    templates_.push_back(bound);
    (compiled.sees_previous_label ? pair_templates_ : observation_templates_).push_back(number);
  }

  std::vector<std::uint32_t> ungrouped = observation_templates_;
  for (const auto& [name, layer] : features.layers_) {
    if (is_repetitive(batch[layer])) group_by_windows(batch[layer], ungrouped);
  }
  for (const auto number : ungrouped) {
    // The bias needs no look-up of its own: any window decides it.
    if (templates_[number].terms.empty() && !groups_.empty() && groups_.front().window) {
      groups_.front().templates.push_back(number);
      continue;
    }
    const std::optional<std::uint32_t> window = word_that_decides(templates_[number]);
    const int offset = window ? templates_[number].first : 0;
    if (groups_.empty() || groups_.back().window != window || groups_.back().offset != offset) {
      groups_.push_back({{}, window, offset});
    }
    groups_.back().templates.push_back(number);
  }
}

// Covers the conjunctions within one layer, and the layer's own templates, with as few places of a
// window as it can: pos[-2..2] with its pairs and triples needs three.
void Extractor::group_by_windows(Layer layer, std::vector<std::uint32_t>& ungrouped) {
  constexpr int max_width = 3;
  std::vector<std::uint32_t> within;
  int width = 0;
  for (const auto number : ungrouped) {
    const Bound& bound = templates_[number];
    if (!bound.is_simple || bound.terms.empty() || bound.last - bound.first >= max_width) continue;
    if (std::ranges::count(bound.terms, &layer.raw(), &BoundTerm::layer) < std::ssize(bound.terms))
      continue;
    within.push_back(number);
    width = std::max(width, bound.last - bound.first + 1);
  }
  if (width < 2) return;

  std::erase_if(ungrouped, [&](auto number) { return std::ranges::binary_search(within, number); });
  while (!within.empty()) {
    const auto first_of = [&](std::uint32_t number) { return templates_[number].first; };
    Group& group = groups_.emplace_back(
        Group{{}, number_of({layer, width}), first_of(std::ranges::min(within, {}, first_of))});
    const auto fits = [&](auto number) { return templates_[number].last < group.offset + width; };
    std::ranges::copy_if(within, std::back_inserter(group.templates), fits);
    std::erase_if(within, fits);
  }
}

std::optional<std::uint32_t> Extractor::word_that_decides(const Bound& bound) {
  if (bound.first != bound.last) return std::nullopt;
  const tagline_layer* key = root_key(bound.terms[0].layer);
  if (key == nullptr) return std::nullopt;
  for (const BoundTerm& term : bound.terms) {
    if (!Layer(*term.layer).depends_only_on(Layer(*key))) return std::nullopt;
  }
  return number_of({Layer(*key), 1});
}

std::uint32_t Extractor::number_of(LayerWindow window) {
  auto known = std::ranges::find_if(windows_, [&](LayerWindow other) {
    return &other.layer.raw() == &window.layer.raw() && other.width == window.width;
  });
  if (known == windows_.end()) known = windows_.insert(known, window);
  return static_cast<std::uint32_t>(known - windows_.begin());
}

void Extractor::apply_simple(std::uint32_t number, Indices sequence, Indices units,
                             std::uint64_t* keys) const {
  std::fill_n(keys, units.size(), templates_[number].seed);
  for (const BoundTerm& term : templates_[number].terms) {
    mix_along(*term.layer, sequence, std::int64_t{units.first()} + term.first,
              {keys, units.size()});
  }
}

void Extractor::spell(const Choice* last, std::string& out) {
  if (last == nullptr) return;
  spell(last->earlier, out);
  out.append(1, last->earlier == nullptr ? '=' : '|').append(last->text);
}

}  // namespace tagline::learn
