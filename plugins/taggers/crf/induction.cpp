#include "induction.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tagline/learn/tagger/diagnostics.hpp>
#include <tuple>

#include "error_sample.hpp"

namespace tagline::crf {
namespace {

constexpr std::size_t rounds = 8;
constexpr std::size_t max_errors = 30000;
// Conjunctions are many, so they are tried on fewer of the errors.
constexpr std::uint32_t max_errors_for_conjunctions = 4000;
constexpr std::size_t max_terms = 3;
// The look-ups that one induced template may add to the labelling of a token.
constexpr double max_lookups = 16;
// A conjunction that fixes only a few tokens is more likely their accident than a rule.
constexpr std::uint32_t min_errors_fixed = 6;
constexpr std::uint32_t min_fixed_in_a_trial = 4;
// Gains are guesses, so it takes this many times the features and lets training choose among them.
constexpr std::size_t surplus = 3;
constexpr int passes_to_choose = 4;

using Firings = std::vector<ErrorSample::Firing>;

Template parse(std::string_view text) {
  return text == Template().text() ? Template() : parse_templates(text)[0];
}

// In one order and with no term twice, so that equal conjunctions have equal texts.
Template conjoin(Template left, const Template& right) {
  const auto fields = [](const Term& term) {
    return std::tie(term.first, term.last, term.layer, term.among);
  };
  left.terms.insert(left.terms.end(), right.terms.begin(), right.terms.end());
  std::ranges::sort(left.terms, {}, fields);
  left.terms.erase(std::ranges::unique(left.terms, {}, fields).begin(), left.terms.end());
  return left;
}

// One template's features at the errors.
struct Evidence {
  Template source;
  Firings firings;                    // in the order of the errors
  std::vector<std::uint32_t> starts;  // each error's first firing, and the end
  std::vector<float> gains;           // for each firing
  std::vector<std::uint32_t> firsts;  // one firing of each feature
  double fan_out = 1;                 // the mean number of firings where there are any

  Indices at(std::uint32_t error) const { return {starts[error], starts[error + 1]}; }
};

std::vector<Evidence> gather_evidence(const Features& templates, const ErrorSample& errors,
                                      const Training& training) {
  const Extractor extractor(templates, training.batch());
  std::vector<Evidence> all(templates.size());
  training.host().parallel_for(templates.size(), [&](std::uint32_t number) {
    Evidence& evidence = all[number];
    evidence.source = parse(templates.text(number));
    if (evidence.source.terms.empty() || evidence.source.sees_previous_label) return;
    evidence.starts.push_back(0);
    double reached = 0;
    for (const auto error : Indices(0, errors.size())) {
      extractor.apply(number, errors.site(error), [&](std::uint64_t key, float /*value*/) {
        evidence.firings.push_back({key, error});
      });
      evidence.starts.push_back(static_cast<std::uint32_t>(evidence.firings.size()));
      reached += evidence.at(error).empty() ? 0 : 1;
    }
    if (reached > 0) evidence.fan_out = static_cast<double>(evidence.firings.size()) / reached;
    const std::uint32_t min_count = evidence.source.terms.size() > 1 ? min_errors_fixed : 1;
    evidence.gains = errors.gains(evidence.firings, min_count, evidence.firsts);
  });
  std::erase_if(all, [](const Evidence& each) { return each.firings.empty(); });
  return all;
}

// What it is worth to conjoin the chosen features of one template with the atomic ones of another:
// the sum of what each conjunction gains beyond the better of its parts, for each look-up.
double worth(const Evidence& parents, const Evidence& atoms, const KeyTable& chosen,
             const ErrorSample& errors) {
  const double lookups = parents.fan_out * atoms.fan_out;
  if (lookups > max_lookups) return 0;
  Firings firings;
  std::vector<float> gains_of_parts;
  for (const auto error : Indices(0, errors.size())) {
    for (const auto parent : parents.at(error)) {
      if (!chosen.contains(parents.firings[parent].key)) continue;
      for (const auto atom : atoms.at(error)) {
        firings.push_back(
            {mix(mix(0, parents.firings[parent].key), atoms.firings[atom].key), error});
        gains_of_parts.push_back(std::max(parents.gains[parent], atoms.gains[atom]));
      }
    }
  }
  std::vector<std::uint32_t> firsts;
  const std::vector<float> gains = errors.gains(firings, min_fixed_in_a_trial, firsts);
  double sum = 0;
  for (const auto first : firsts) sum += std::max(0.0F, gains[first] - gains_of_parts[first]);
  return sum / lookups;
}

// One template a round did as well as two on held-out NER data, and labels faster.
void add_conjunction(const ErrorSample& errors, const Training& training, Induced& induced) {
  const std::vector<Evidence> evidence = gather_evidence(induced.templates, errors, training);
  struct Proposal {
    const Evidence* parents;
    const Evidence* atoms;
    double worth = 0;
  };
  std::set<std::string> known;
  for (const Evidence& each : evidence) known.insert(conjoin(each.source, {}).text());
  std::vector<Proposal> proposals;
  for (const Evidence& parents : evidence) {
    if (parents.source.terms.size() >= max_terms) continue;
    for (const Evidence& atoms : evidence) {
      if (atoms.source.terms.size() > 1) continue;
      if (known.insert(conjoin(parents.source, atoms.source).text()).second) {
        proposals.push_back({&parents, &atoms});
      }
    }
  }
  training.host().parallel_for(static_cast<std::uint32_t>(proposals.size()), [&](std::uint32_t i) {
    proposals[i].worth = worth(*proposals[i].parents, *proposals[i].atoms, induced.keys, errors);
  });
  const auto best = std::ranges::max_element(proposals, {}, &Proposal::worth);
  if (best == proposals.end() || best->worth == 0) return;
  induced.templates.add_derived(conjoin(best->parents->source, best->atoms->source));
}

using Candidates = std::vector<std::pair<float, std::uint64_t>>;  // merits and keys

// Returns how many it added.
std::size_t add_best(Candidates candidates, std::size_t max_count, KeyTable& chosen) {
  std::erase_if(candidates, [&](const auto& each) { return chosen.contains(each.second); });
  std::ranges::sort(candidates, std::greater());
  candidates.resize(std::min(candidates.size(), max_count));
  for (const auto& [merit, key] : candidates) chosen.insert(key, 0);
  return candidates.size();
}

Candidates by_gain(const std::vector<Evidence>& evidence) {
  Candidates candidates;
  for (const Evidence& each : evidence) {
    for (const auto first : each.firsts) {
      candidates.emplace_back(each.gains[first], each.firings[first].key);
    }
  }
  return candidates;
}

Candidates by_squared_norm(const Examples& examples, const Matrix& weights) {
  Candidates candidates;
  std::size_t row = examples.transition_rows();
  for (const auto& feature : examples.observation_features()) {
    const auto own = weights[row++];
    candidates.emplace_back(std::inner_product(own.begin(), own.end(), own.begin(), 0.0F),
                            feature.key);
  }
  return candidates;
}

void add_bias(const Batch& batch, Induced& induced) {
  const Extractor extractor(induced.templates, batch);
  for (const auto number : Indices(0, induced.templates.size())) {
    if (induced.templates.text(number) != Template().text()) continue;
    extractor.apply(number, {{0, 0}, 0}, [&](std::uint64_t key, float /*value*/) {
      if (!induced.keys.contains(key)) induced.keys.insert(key, 0);
    });
  }
}

}  // namespace

Induced Induction::run(const Lesson& lesson,
                       const std::function<Objective(const Examples&)>& objective_of,
                       const LinearModel* earlier) const {
  const Training& training = lesson.training;
  Induced induced{earlier != nullptr ? templates_of(*earlier) : listed_, {}};
  if (earlier != nullptr) {
    earlier->observations().table().for_each(
        [&](std::uint64_t key, WeightTable::Row /*row*/) { induced.keys.insert(key, 0); });
    // Those may be short keys.
    const Examples known = induced.examples_of(lesson);
    for (const auto& feature : known.observation_features())
      induced.keys.number(feature.key, [] {});
  }
  add_bias(training.batch(), induced);
  KeyTable kept = induced.keys;
  // A rough model is enough to show where features are lacking.
  const int passes = static_cast<int>(1 + 2000 / (training.batch().view().sequences().size() + 1));
  std::size_t room = surplus * max_features_;
  for (std::size_t round = 0; round < rounds; ++round) {
    const Examples examples = induced.examples_of(lesson);
    const Objective objective = objective_of(examples);
    const std::uint64_t seed = training.seed() + round;
    Matrix weights = examples.zero_weights();
    train_online(examples, objective, passes, seed, training.host(), weights);
    const ErrorSample errors(examples, weights, *objective.make_loss(), max_errors, seed);
    if (round > 0) {
      add_conjunction(errors.thinned(max_errors_for_conjunctions), training, induced);
    }
    const std::size_t share = (room + rounds - round - 1) / (rounds - round);
    room -= add_best(by_gain(gather_evidence(induced.templates, errors, training)), share,
                     induced.keys);
    if (room == 0) break;
  }
  const Examples examples = induced.examples_of(lesson);
  Matrix weights = examples.zero_weights();
  train_online(examples, objective_of(examples), std::max(passes, passes_to_choose),
               training.seed(), training.host(), weights);
  add_best(by_squared_norm(examples, weights), max_features_, kept);
  induced.keys = std::move(kept);
  return induced;
}

Features Induction::templates_of(const LinearModel& model) const {
  Features templates = listed_;
  for (const std::string_view text : model.observations().template_texts()) {
    templates.add_derived(parse(text));
  }
  return templates;
}

void Induction::inspect(const LinearModel& model, const LabelSet& labels, std::uint32_t top,
                        Report& report) const {
  struct Summary {
    std::size_t count;
    Ranking strongest;
  };
  std::map<std::string_view, Summary> induced;
  for (const std::string_view text : model.observations().template_texts()) {
    induced.emplace(text, Summary{0, Ranking(top)});
  }
  for (const auto number : Indices(0, listed_.size())) induced.erase(listed_.text(number));

  model.observations().for_each([&](const NamedWeights::Feature& feature) {
    const auto found = induced.find(feature.template_text);
    if (found == induced.end()) return;
    const auto best = std::ranges::max_element(feature.weights[0]);
    const auto label = static_cast<Label>(best - feature.weights[0].begin());
    ++found->second.count;
    found->second.strongest.offer(*best, *best,
                                  [&] { return feature.name() + " for " + labels.name(label); });
  });
  for (const auto& [name, summary] : induced) {
    // A released model with no names cannot tell which template a feature is of.
    const std::string count = summary.count > 0 ? fmt::format(", {} features", summary.count) : "";
    report.number({"induced", name, "features"}, static_cast<double>(summary.count));
    summary.strongest.show(fmt::format("induced {}{}", name, count), report, "induced", name,
                           "strongest");
  }
}

}  // namespace tagline::crf
