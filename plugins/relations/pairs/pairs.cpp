// Writes, on a new view with one sequence for each pair:
//   STAGE            labels: the words, with each entity as one unit
//   STAGE.arguments  spans: the pair's two units, with their roles as types
//   STAGE.LAYER      labels: each layer carried over, as at the first token of each unit
#include <algorithm>
#include <array>
#include <tagline/plugin.hpp>

namespace {

using namespace tagline;

// A token, or the tokens of an entity.
struct Unit {
  Range tokens;
  std::array<bool, 2> can_be{};  // each argument
};

// The two arguments, as places among a sentence's units.
using Pair = std::array<std::uint32_t, 2>;

// The nearest pairs, by the number of possible arguments between them, in the sentence's order.
// Each of those pairs with one end or the other, so a gap wider than `max_count` is never reached.
void find_pairs(const std::vector<Unit>& units, std::size_t max_count, std::vector<Pair>& pairs) {
  std::vector<std::uint32_t> places;
  for (std::uint32_t place = 0; place < units.size(); ++place) {
    if (units[place].can_be[0] || units[place].can_be[1]) places.push_back(place);
  }
  pairs.clear();
  for (std::size_t gap = 1; gap <= max_count && gap < places.size() && pairs.size() < max_count;
       ++gap) {
    for (std::size_t i = gap; i < places.size(); ++i) {
      for (const Pair pair : {Pair{places[i - gap], places[i]}, Pair{places[i], places[i - gap]}}) {
        if (units[pair[0]].can_be[0] && units[pair[1]].can_be[1]) pairs.push_back(pair);
      }
    }
  }
  pairs.resize(std::min(pairs.size(), max_count));
  std::ranges::sort(pairs);
}

// A builder whose first symbols are those of `source`.
Labels with_symbols_of(Layer source) {
  Labels labels;
  for (const Symbol symbol : source.dictionary().symbols()) {
    labels.symbol(source.dictionary()[symbol]);
  }
  return labels;
}

class Pairs final : public Stage {
 public:
  static constexpr About about{"pairs", "1.0",
                               "Makes a copy of a sentence for each pair of its entities"};
  static constexpr Option<std::string> from{"from", "The layer of entities, as spans"};
  static constexpr auto arguments =
      Option<Map<std::string>>{
          "arguments", "The role and entity type of arg1 and arg2, as in {who: PER, where: ORG}"}
          .required();
  static constexpr Option<std::string> words{
      "words", "The labels layer to copy as the words, such as form.lower", "word"};
  static constexpr Option<std::vector<std::string>> carry{
      "carry", "Further labels layers to copy, each as STAGE.LAYER"};
  static constexpr auto max_pairs =
      Option<int>{"max_pairs", "The most pairs of one sentence; the nearest are kept", 100}
          .between(1, 10000)
          .at_run_time();
  static constexpr auto options = std::tuple{from, arguments, words, carry, max_pairs};

  explicit Pairs(const Config& config)
      : roles_(config[arguments]),
        max_pairs_(static_cast<std::size_t>(config[max_pairs])),
        words_{config.reads(words), config.writes(Kind::labels, Rows::of_new_view)},
        entities_(config.reads(from, Kind::spans)),
        arguments_(config.writes("arguments", Kind::spans, Rows::of_new_view)) {
    if (roles_.size() != 2) {
      throw Error("'arguments' needs two roles, as in {person: PER, organisation: ORG}",
                  config.place(arguments));
    }
    const std::vector<std::string> layers = config[carry];
    for (std::size_t i = 0; i < layers.size(); ++i) {
      if (layers[i] == "arguments" || std::ranges::count(layers, layers[i]) > 1) {
        throw Error("it would write the layer '" + std::string(config.stage_name()) + "." +
                        layers[i] + "' twice; take it out of 'carry', or rename it",
                    config.place(carry, i));
      }
      carried_.push_back(
          {config.reads(layers[i], Kind::labels, Need::always, config.place(carry, i)),
           config.writes(layers[i], Kind::labels, Rows::of_new_view)});
    }
  }

  void run(const Batch& batch, Output& out) const override {
    ViewBuilder view;
    Labels spelt = with_symbols_of(batch[words_.source]);
    const std::array placeholders{spelt.symbol("arg1"), spelt.symbol("arg2")};
    Spans spans;
    for (const auto& [role, type] : roles_) spans.symbol(role);
    std::vector<std::uint32_t> first_tokens;  // of each new unit

    std::vector<Unit> units;
    std::vector<Pair> pairs;
    for (const auto sentence : batch.view().sequences()) {
      segment(batch[entities_], sentence, units);
      find_pairs(units, max_pairs_, pairs);
      for (const Pair pair : pairs) {
        for (std::uint32_t place = 0; place < units.size(); ++place) {
          const Range tokens = units[place].tokens;
          if (place == pair[0] || place == pair[1]) {
            const Symbol role = place == pair[0] ? 0 : 1;
            const auto unit = static_cast<std::uint32_t>(first_tokens.size());
            spelt.add(placeholders[role]);
            spans.add(role, {unit, unit + 1});
          } else {
            spelt.add(joined(batch[words_.source], tokens, spelt));
          }
          view.add_unit(tokens);
          first_tokens.push_back(tokens.begin);
        }
        view.end_sequence(sentence);
        spans.end_sequence();
      }
    }

    out.write(view);
    out.write(words_.copy, spelt);
    out.write(arguments_, spans);
    for (const auto [source, copy] : carried_) {
      Labels labels = with_symbols_of(batch[source]);
      for (const auto token : first_tokens) labels.add(batch[source].label(token));
      out.write(copy, labels);
    }
  }

 private:
  struct Copied {
    Reads source;
    Writes copy;
  };

  // Of entities that overlap, the first and longest is kept.
  void segment(Layer entities, std::uint32_t sentence, std::vector<Unit>& units) const {
    const Indices tokens = entities.view().sequence(sentence);
    units.clear();
    for (const auto token : tokens) units.push_back({{token, token}});
    for (const auto entity : entities.items(sentence)) {
      const Range range = entities.range(entity);
      if (range.begin == range.end) continue;
      Unit& unit = units[range.begin - tokens.first()];
      const std::string_view type = entities.name(entity);
      if (range.end <= unit.tokens.end) continue;
      unit = {range, {type == roles_[0].second, type == roles_[1].second}};
    }
    std::size_t kept = 0;
    for (auto token = tokens.first(); token < tokens.past(); token = units[kept++].tokens.end) {
      units[kept] = units[token - tokens.first()];
      units[kept].tokens.end = std::max(units[kept].tokens.end, token + 1);
    }
    units.resize(kept);
  }

  static Symbol joined(Layer source, Range tokens, Labels& spelt) {
    if (tokens.end == tokens.begin + 1) {
      const std::string_view word = source.text(tokens.begin);
      const bool is_like_placeholder = word == "arg1" || word == "arg2";
      return is_like_placeholder ? spelt.symbol("_", word) : source.label(tokens.begin);
    }
    std::string name(source.text(tokens.begin));
    for (const auto token : Indices(tokens.begin + 1, tokens.end)) {
      name.append("_").append(source.text(token));
    }
    return spelt.symbol(name);
  }

  Map<std::string> roles_;  // each with its entity type
  std::size_t max_pairs_;
  Copied words_;
  Reads entities_;
  Writes arguments_;
  std::vector<Copied> carried_;
};

}  // namespace

TAGLINE_PLUGIN(Pairs)
