// Turns templates into feature keys. The seeds and the edge hashes are part of the model format.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <tagline/hash_table.hpp>
#include <tagline/learn/features/features.hpp>
#include <vector>

namespace tagline::learn {

inline std::vector<Indices> sequences_of(View view) {
  std::vector<Indices> sequences;
  for (const auto sequence : view.sequences()) sequences.push_back(view.sequence(sequence));
  return sequences;
}

// Where a template is applied. The unit may lie outside its sequence, as long as it is known which
// side the terms fall on.
struct Site {
  Indices sequence;
  std::int64_t unit;
};

// `width` neighbouring strings of a labels layer: one word, say, or three tags.
struct LayerWindow {
  Layer layer;
  int width;
};

// Templates of which one window decides every feature: that which begins at `offset`. With no
// window, they have to be applied at each unit.
struct Group {
  std::vector<std::uint32_t> templates;
  std::optional<std::uint32_t> window;
  int offset;
};

// A stage's templates, applied to one batch.
class Extractor {
 public:
  Extractor(const Features& features, const Batch& batch);
  Extractor(const Extractor&) = delete;
  Extractor& operator=(const Extractor&) = delete;

  // The templates that score one label, and those that also see the previous one. The groups of
  // a window come by rising offset. How the templates are grouped depends on the batch.
  const std::vector<Group>& groups() const { return groups_; }
  const std::vector<std::uint32_t>& observation_templates() const { return observation_templates_; }
  const std::vector<std::uint32_t>& pair_templates() const { return pair_templates_; }
  const std::vector<LayerWindow>& windows() const { return windows_; }
  // Whether the template has exactly one feature at every site.
  bool is_simple(std::uint32_t number) const { return templates_[number].is_simple; }

  // A template that is just one unit's vector has a feature for each number in it. Their sum is a
  // product with a matrix, which is much faster than `apply` is.
  struct VectorTemplate {
    std::uint32_t number;
    Layer layer;
    int offset;
    std::uint64_t seed;

    std::uint64_t key(std::uint32_t place) const {
      return mix(seed, layer.dictionary().hash(place));
    }
    // Empty beyond the sequence and for zeros, where `apply` gives one other feature instead.
    std::span<const float> at(Site site) const {
      if (!site.sequence.contains(site.unit + offset)) return {};
      return unless_zeros(layer.vector(static_cast<std::uint32_t>(site.unit + offset)));
    }
  };
  const std::vector<VectorTemplate>& vector_templates() const { return vector_templates_; }
  // Null for any other template.
  const VectorTemplate* vector_template(std::uint32_t number) const {
    const int place = templates_[number].vector_place;
    return place < 0 ? nullptr : &vector_templates_[static_cast<std::size_t>(place)];
  }

  // The hash of a labels layer's string, or of the edge that the unit lies beyond.
  static std::uint64_t hash_at(const tagline_layer& layer, Indices sequence, std::int64_t unit) {
    if (sequence.contains(unit)) return layer.dictionary.hashes[layer.symbols[unit]];
    return unit < sequence.first() ? before_hash : after_hash;
  }

  // `seed` mixed with the strings of the window that begins at `unit`.
  static std::uint64_t hash_at(LayerWindow window, Indices sequence, std::int64_t unit,
                               std::uint64_t seed) {
    for (int i = 0; i < window.width; ++i) {
      seed = mix(seed, hash_at(window.layer.raw(), sequence, unit + i));
    }
    return seed;
  }

  // Calls emit(key, value) for each feature of a template.
  template <class Emit>
  void apply(std::uint32_t number, Site site, const Emit& emit) const {
    const Bound& bound = templates_[number];
    if (bound.is_plain && site.sequence.contains(site.unit + bound.terms[0].first)) {
      const BoundTerm& term = bound.terms[0];
      const Layer layer(*term.layer);
      for (const auto item : layer.items(static_cast<std::uint32_t>(site.unit + term.first))) {
        emit(mix(bound.seed, term.layer->dictionary.hashes[layer.symbol(item)]), layer.value(item));
      }
      return;
    }
    if (!bound.is_simple) {
      return expand(bound.terms, site, bound.seed, 1, nullptr,
                    [&](std::uint64_t key, float value, const Choice*) { emit(key, value); });
    }
    std::uint64_t key = bound.seed;
    for (const BoundTerm& term : bound.terms) {
      key = mix(key, hash_at(*term.layer, site.sequence, site.unit + term.first));
    }
    emit(key, 1.0F);
  }

  // Mixes into each of `keys` the hash at its unit; the first is that of `unit`.
  static void mix_along(const tagline_layer& layer, Indices sequence, std::int64_t unit,
                        std::span<std::uint64_t> keys) {
    const std::uint64_t* const hashes = layer.dictionary.hashes;
    const Symbol* const symbols = layer.symbols;
    const auto keys_before = [&](std::int64_t place) {
      return std::clamp<std::int64_t>(place - unit, 0, std::ssize(keys));
    };
    std::int64_t i = 0;
    for (const auto past = keys_before(sequence.first()); i < past; ++i)
      keys[i] = mix(keys[i], before_hash);
    for (const auto past = keys_before(sequence.past()); i < past; ++i)
      keys[i] = mix(keys[i], hashes[symbols[unit + i]]);
    for (; i < std::ssize(keys); ++i) keys[i] = mix(keys[i], after_hash);
  }

  // The one key of a simple template at each of some `units` of a sequence.
  void apply_simple(std::uint32_t number, Indices sequence, Indices units,
                    std::uint64_t* keys) const;

  // Calls emit(key, value, strings) likewise. `strings` is what the terms saw, as in "=the|NN".
  template <class Emit>
  void describe(std::uint32_t number, Site site, const Emit& emit) const {
    std::string strings;
    expand(templates_[number].terms, site, templates_[number].seed, 1, nullptr,
           [&](std::uint64_t key, float value, const Choice* last) {
             strings.clear();
             spell(last, strings);
             emit(key, value, std::string_view(strings));
           });
  }

 private:
  static constexpr std::uint64_t before_hash = 0x3C6EF372FE94F82B;
  static constexpr std::uint64_t after_hash = 0xA54FF53A5F1D36F1;

  struct BoundTerm {
    const tagline_layer* layer;
    int first;
    int last;
    std::span<const std::uint64_t> among;
  };
  struct Bound {
    std::uint64_t seed;
    std::span<const BoundTerm> terms;
    int first;  // the offsets of all its terms lie between these two
    int last;
    bool is_simple;
    bool is_plain;  // just the attributes of one unit
    int vector_place = -1;
  };
  // The strings chosen so far, the latest first.
  struct Choice {
    std::string_view text;
    const Choice* earlier;
  };

  static std::span<const float> unless_zeros(std::span<const float> vector) {
    return std::ranges::all_of(vector, [](float x) { return x == 0; }) ? vector.first(0) : vector;
  }
  // Calls visit(symbol, value) for each item of a unit, until it returns true.
  template <class Visit>
  static bool any_item(Layer layer, std::uint32_t unit, const Visit& visit) {
    if (layer.kind() == Kind::dense) {
      const std::span<const float> vector = unless_zeros(layer.vector(unit));
      for (Symbol place = 0; place < vector.size(); ++place) {
        if (visit(place, vector[place])) return true;
      }
      return vector.empty() && visit(layer.width(), 1.0F);
    }
    for (const auto item : layer.items(unit)) {
      if (visit(layer.symbol(item), layer.kind() == Kind::labels ? 1 : layer.value(item)))
        return true;
    }
    return false;
  }
  static void spell(const Choice* last, std::string& out);
  std::uint32_t number_of(LayerWindow window);
  std::optional<std::uint32_t> word_that_decides(const Bound& bound);
  void group_by_windows(Layer layer, std::vector<std::uint32_t>& ungrouped);

  // Every combination of one item from each term. A label's score is not a value.
  template <class Emit>
  static void expand(std::span<const BoundTerm> terms, Site site, std::uint64_t key, float value,
                     const Choice* chosen, const Emit& emit) {
    if (terms.empty()) return emit(key, value, chosen);
    const BoundTerm& term = terms.front();
    const auto choose = [&](std::uint64_t hash, std::string_view text, float factor) {
      const Choice choice{text, chosen};
      expand(terms.subspan(1), site, mix(key, hash), value * factor, &choice, emit);
    };
    const std::int64_t first = site.unit + term.first;
    if (term.first == term.last && term.among.empty() && !site.sequence.contains(first)) {
      const bool is_before = first < site.sequence.first();
      return choose(is_before ? before_hash : after_hash, is_before ? "<s>" : "</s>", 1);
    }

    const Layer layer(*term.layer);
    const Dictionary dictionary = layer.dictionary();
    const auto past = std::min<std::int64_t>(site.unit + term.last + 1, site.sequence.past());
    const auto visit = [&](Symbol symbol, float factor) {
      if (term.among.empty()) {
        choose(dictionary.hash(symbol), dictionary[symbol], factor);
        return false;
      }
      if (!std::ranges::binary_search(term.among, dictionary.hash(symbol))) return false;
      expand(terms.subspan(1), site, key, value * factor, chosen, emit);
      return true;
    };
    for (auto unit = std::max<std::int64_t>(first, site.sequence.first()); unit < past; ++unit) {
      if (any_item(layer, static_cast<std::uint32_t>(unit), visit)) return;
    }
  }

  std::vector<BoundTerm> terms_;
  std::vector<Bound> templates_;
  std::vector<VectorTemplate> vector_templates_;
  std::vector<Group> groups_;
  std::vector<std::uint32_t> pair_templates_;
  std::vector<std::uint32_t> observation_templates_;
  std::vector<LayerWindow> windows_;
};

}  // namespace tagline::learn
