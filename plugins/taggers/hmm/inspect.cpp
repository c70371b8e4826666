// What an HMM learnt, and why it labels as it does.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <string>
#include <tagline/learn/tagger/diagnostics.hpp>
#include <tagline/text/unicode.hpp>
#include <vector>

#include "model.hpp"

namespace tagline::hmm {
namespace {

using learn::Contribution;
using learn::Label;
using learn::Matrix;
using learn::Ranking;

constexpr std::size_t words_to_show = 50;

std::string name_of(const Model& model, State state, std::string_view edge) {
  if (state == model.states.edge()) return std::string(edge);
  return model.labels->name(model.states.label(state)) +
         (model.states.is_capitalised(state) ? " (capitalised)" : "");
}

// A ranking by probability alone would be full of states that were seen once.
void show_transitions(const Model& model, std::uint32_t top, Report& report) {
  Ranking ranking(top);
  Matrix work;
  for (const State last : Indices(0, model.states.size())) {
    const std::span<const float> counts = model.transitions.counts_after(last, work);
    const float total = std::reduce(counts.begin(), counts.end());
    for (const State next : Indices(0, model.states.size())) {
      ranking.offer(counts[next], bounded(counts[next] / total), [&] {
        return name_of(model, next, "the end") + " after " + name_of(model, last, "the start");
      });
    }
  }
  ranking.show("commonest transitions, with their relative frequencies", report, "transitions");
}

Contribution emission(const Model& model, std::string_view word) {
  Reading reading;
  model.lexicon.read(word, reading);
  Contribution part{fmt::format("seen={}", word), std::vector<float>(model.labels->size())};
  reading.emissions(part.scores);
  if (reading.is_known) return part;
  part.name = reading.suffix.empty() ? "unseen" : fmt::format("unseen, suffix={}", reading.suffix);
  if (reading.has_other_case) part.name += fmt::format(", any case={}", reading.folded);
  return part;
}

// The transition into chain[step], for each label that chain[varied] might have instead.
Contribution transition(const Model& model, std::span<State> chain, std::size_t varied,
                        std::size_t step) {
  const auto name_at = [&](std::size_t at) {
    return at == varied ? "_" : name_of(model, chain[at], at < varied ? "the start" : "the end");
  };
  Contribution part{name_at(step) + " after ", {}};
  if (model.transitions.order() == 2 && chain[step - 1] != model.states.edge()) {
    part.name += name_at(step - 2) + ", ";
  }
  part.name += name_at(step - 1);

  const State chosen = chain[varied];
  Matrix work;
  for (const Label y : Indices(0, model.labels->size())) {
    chain[varied] = model.states.of(y, model.states.is_capitalised(chosen));
    const auto scores = model.transitions.after(chain[step - 2], chain[step - 1], work);
    part.scores.push_back(scores[chain[step]]);
  }
  chain[varied] = chosen;
  return part;
}

}  // namespace

void save_commonest_words(Layer words, const learn::Gold& gold, std::uint32_t label_count,
                          bool keeps_names, BlobWriter& blob) {
  std::vector<std::vector<Symbol>> tokens(label_count);
  for (const auto unit : words.view().units()) tokens[gold[unit]].push_back(words.label(unit));
  for (std::vector<Symbol>& symbols : tokens) {
    std::ranges::sort(symbols);
    std::vector<std::pair<std::ptrdiff_t, std::string_view>> ranked;  // by negated count
    for (auto first = symbols.begin(); first != symbols.end();) {
      const auto past = std::upper_bound(first, symbols.end(), *first);
      ranked.emplace_back(first - past, words.dictionary()[*first]);
      first = past;
    }
    std::ranges::sort(ranked);
    ranked.resize(std::min(ranked.size(), words_to_show));
    blob.value<std::uint64_t>(ranked.size());
    for (const auto& [negated_count, word] : ranked) {
      blob.text(keeps_names ? std::string(word) : hashed_name(text::hash(word)));
      blob.value(static_cast<float>(-negated_count) / static_cast<float>(symbols.size()));
    }
  }
}

void mark_commonest_words(std::uint32_t label_count, BlobReader& blob) {
  for (; label_count > 0; --label_count) {
    for (auto left = blob.value<std::uint64_t>(); left > 0; --left) {
      read_name(blob);
      blob.value<float>();
    }
  }
}

void inspect(const Model& model, BlobReader commonest_words, std::uint32_t top, Report& report) {
  const std::span<const float> weights = model.transitions.weights();
  report.text(fmt::format("{} labels, order {}; contexts of 0 to {} labels weigh {:.3f}\n",
                          model.labels->size(), model.transitions.order(),
                          model.transitions.order(), fmt::join(weights, ", ")));
  report.number({"labels"}, model.labels->size());
  report.number({"order"}, model.transitions.order());
  for (std::size_t length = 0; length < weights.size(); ++length) {
    report.number({"interpolation", std::to_string(length)}, weights[length]);
  }
  show_transitions(model, top, report);

  for (const Label y : Indices(0, model.labels->size())) {
    Ranking ranking(top);
    for (auto left = commonest_words.value<std::uint64_t>(); left > 0; --left) {
      const std::string_view word = commonest_words.text();
      const float share = bounded(commonest_words.value<float>());
      ranking.offer(share, share, [&] { return std::string(word); });
    }
    const std::string& label = model.labels->name(y);
    ranking.show("commonest observations of " + label, report, "strongest", label);
  }
}

void explain(const Model& model, Layer observed, std::span<const Label> best, Layer words,
             std::uint32_t top, Report& report) {
  const View view = observed.view();
  for (const auto sequence : view.sequences()) {
    std::vector<State> chain(2, model.states.edge());
    for (const auto unit : view.sequence(sequence)) {
      chain.push_back(model.states.of(best[unit], is_capitalised(observed.text(unit))));
    }
    chain.push_back(model.states.edge());

    std::size_t at = 2;
    for (const auto unit : view.sequence(sequence)) {
      std::vector parts{emission(model, observed.text(unit))};
      const std::size_t last_step = std::min(at + model.transitions.order(), chain.size() - 1);
      for (std::size_t step = at; step <= last_step; ++step) {
        parts.push_back(transition(model, chain, at, step));
      }
      explain_unit(parts, *model.labels, best[unit], unit, learn::text_of(view, unit, words), top,
                   report);
      ++at;
    }
  }
}

}  // namespace tagline::hmm
