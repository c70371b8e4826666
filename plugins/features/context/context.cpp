#include <algorithm>
#include <tagline/plugin.hpp>

#include "casing.hpp"
#include "recurrences.hpp"
#include "span_votes.hpp"

namespace tagline::context {
namespace {

// The words beside a capitalised word's nearest other occurrences, which share a weight of 1.
Attributes neighbours_of(Layer words, const Casing& casing, const Recurrences& recurrences) {
  constexpr std::size_t max_occurrences = 4;
  const View view = words.view();
  std::vector<bool> is_edge(view.unit_count() + 1);  // whether a sentence ends before each unit
  for (const auto sentence : view.sequences()) is_edge[view.sequence(sentence).first()] = true;
  is_edge.back() = true;

  Attributes neighbours;
  struct Side {
    std::string_view name;
    std::vector<std::optional<Symbol>> symbols;  // for each distinct word
  };
  Side before{"before=", std::vector<std::optional<Symbol>>(words.dictionary().size())};
  Side after{"after=", before.symbols};
  const auto add = [&](Side& side, std::uint32_t unit, std::size_t shares) {
    std::optional<Symbol>& symbol = side.symbols[words.label(unit)];
    if (!symbol) symbol = neighbours.symbol(side.name, words.text(unit));
    neighbours.add(*symbol, 1 / static_cast<float>(shares));
  };
  Recurrences::Buffer buffer;
  for (const auto unit : view.units()) {
    if (casing.has_capital(unit)) {
      auto others = recurrences.of(unit, buffer);
      others = others.first(std::min(others.size(), max_occurrences));
      for (const auto other : others) {
        if (!is_edge[other]) add(before, other - 1, others.size());
        if (!is_edge[other + 1]) add(after, other + 1, others.size());
      }
    }
    neighbours.end_unit();
  }
  return neighbours;
}

// The non-local features of Ratinov and Roth (2009): an entity that is unclear in one sentence is
// often plain in another.
class Context final : public Stage {
 public:
  static constexpr About about{
      "context", "1.0",
      "Says how a word is cased, surrounded and labelled elsewhere in its document"};
  static constexpr Option<std::string> from{
      "from", "The labels layer that says which words are the same, such as form.lower", "word"};
  static constexpr Option<std::optional<std::string>> spans{
      "spans", "The spans that a first pass found, for the layer STAGE.types"};
  static constexpr auto options = std::tuple{from, spans};

  explicit Context(const Config& config)
      : written_(config.reads("word")),
        words_(config.reads(from)),
        neighbours_(config.writes(Kind::attributes)),
        cases_(config.writes("case", Kind::labels)),
        styles_(config.writes("sentence", Kind::labels)),
        types_(config.writes("types", Kind::attributes)) {
    if (const auto layer = config[spans]) {
      spans_ = config.reads(*layer, Kind::spans, Need::always, config.place(spans));
    }
  }

  void run(const Batch& batch, Output& out) const override {
    const Layer words = batch[words_];
    const Recurrences recurrences(words);
    const Casing casing(batch[written_]);
    if (out.wants(cases_)) out.write(cases_, casing.elsewhere(recurrences));
    if (out.wants(styles_)) out.write(styles_, casing.sentence_styles());
    if (out.wants(neighbours_)) out.write(neighbours_, neighbours_of(words, casing, recurrences));
    if (!out.wants(types_)) return;
    Attributes votes;
    if (spans_) {
      votes = span_votes(words, batch[*spans_], casing, recurrences);
    } else {
      out.host().warn("its layer 'types' is empty, as 'spans' names no first pass");
      for ([[maybe_unused]] const auto unit : batch.view().units()) votes.end_unit();
    }
    out.write(types_, votes);
  }

 private:
  Reads written_;
  Reads words_;
  std::optional<Reads> spans_;
  Writes neighbours_;
  Writes cases_;
  Writes styles_;
  Writes types_;
};

}  // namespace
}  // namespace tagline::context

TAGLINE_PLUGIN(tagline::context::Context)
