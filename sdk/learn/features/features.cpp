#include <algorithm>
#include <tagline/learn/features/extractor.hpp>
#include <tagline/learn/features/features.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace tagline::learn {
namespace {

constexpr std::size_t max_templates = 10000;

// As in the host's dictionaries.
std::uint64_t hash_of(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

}  // namespace

void Features::add(const Template& conjunction, const Config& config, const tagline_value* origin) {
  for (const Term& term : conjunction.terms) {
    if (std::ranges::count(layers_, term.layer, &NamedLayer::first) > 0) continue;
    layers_.emplace_back(term.layer,
                         config.reads(term.layer, Kind::labels | Kind::attributes | Kind::dense,
                                      Need::always, origin));
  }
  add_derived(conjunction);
}

void Features::add_listed(const Config& config, const Option<std::vector<std::string>>& option,
                          bool has_previous_label) {
  std::size_t item = 0;
  for (const std::string& text : config[option]) {
    const tagline_value* origin = config.place(option, item++);
    try {
      for (const Template& each : parse_templates(text)) {
        if (each.sees_previous_label && !has_previous_label) {
          throw Error(
              "there is no previous label in this model; take label[-1] out of the template");
        }
        add(each, config, origin);
      }
    } catch (const Error& error) {
      throw Error(error.what(), origin);
    }
  }
}

void Features::add_derived(const Template& conjunction) {
  if (conjunction.terms.empty() && conjunction.sees_previous_label) return;
  Compiled compiled{conjunction.text(), 0, {}, conjunction.sees_previous_label, scattered};
  compiled.seed = mix(hash_of(compiled.text), 0);
  if (std::ranges::count(templates_, compiled.seed, &Compiled::seed) > 0) return;
  if (templates_.size() == max_templates) {
    throw Error("there are over " + std::to_string(max_templates) +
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

std::uint64_t Features::key(std::uint32_t number, std::string_view string) const {
  return mix(templates_[number].seed, hash_of(string));
}

bool Features::has(std::string_view text) const {
  return std::ranges::count(templates_, text, &Compiled::text) > 0;
}

}  // namespace tagline::learn
