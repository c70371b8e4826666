// What a FeatureTagger learnt, and why it labels as it does.
#include <fmt/core.h>

#include <tagline/learn/feature_tagger.hpp>
#include <tagline/learn/features/extractor.hpp>
#include <tagline/learn/tagger/diagnostics.hpp>

namespace tagline::learn {
namespace {

std::string after(const LabelSet& labels, std::size_t previous) {
  return previous == start_row(labels.size())
             ? "at the start"
             : "after " + labels.name(static_cast<Label>(previous));
}

}  // namespace

std::string FeatureTagger::transition_name(std::size_t row) const {
  return row == end_row(label_set().size()) ? "at the end" : after(label_set(), row);
}

std::vector<std::size_t> FeatureTagger::transition_rows_at(std::span<const Label> path,
                                                           std::size_t t) const {
  std::vector<std::size_t> rows{t > 0 ? path[t - 1] : start_row(label_set().size())};
  if (t + 1 == path.size()) rows.push_back(end_row(label_set().size()));
  return rows;
}

void FeatureTagger::inspect(std::uint32_t top, Report& report) const {
  const LabelSet& labels = label_set();
  std::vector<Ranking> strongest(labels.size(), Ranking(top));
  std::size_t feature_count = 0;
  std::size_t weight_count = 0;
  for (const NamedWeights* kind : {&model_.observations(), &model_.pairs()}) {
    kind->for_each([&](const NamedWeights::Feature& feature) {
      ++feature_count;
      const Matrix& rows = feature.weights;
      for (std::size_t x = 0; x < rows.rows(); ++x) {
        for (Label y = 0; y < labels.size(); ++y) {
          weight_count += rows[x][y] != 0 ? 1 : 0;
          strongest[y].offer(rows[x][y], rows[x][y], [&] {
            return feature.name() + (rows.rows() > 1 ? " " + after(labels, x) : "");
          });
        }
      }
    });
  }
  report.text(fmt::format("{} labels, {} features, {} weights\n", labels.size(), feature_count,
                          weight_count));
  report.number({"labels"}, labels.size());
  report.number({"features"}, static_cast<double>(feature_count));
  report.number({"weights"}, static_cast<double>(weight_count));
  if (hidden_) {
    report.text(fmt::format("a hidden layer of {} units\n", hidden_->units()));
    report.number({"hidden_units"}, hidden_->units());
  }

  Ranking transitions(top);
  for (std::size_t row = 0; row < model_.transitions().rows(); ++row) {
    const std::string context = transition_name(row);
    for (Label y = 0; y < labels.size() && !context.empty(); ++y) {
      const float weight = model_.transitions()[row][y];
      transitions.offer(weight, weight, [&] { return labels.name(y) + " " + context; });
    }
  }
  transitions.show("strongest transitions", report, "transitions");
  for (Label y = 0; y < labels.size(); ++y) {
    strongest[y].show("strongest features of " + labels.name(y), report, "strongest",
                      labels.name(y));
  }
}

void FeatureTagger::name_features(const Batch& batch, Naming& naming) const {
  name_keys(templates_, batch, naming);
}

void FeatureTagger::explain(const Batch& batch, Layer words, std::uint32_t top,
                            Report& report) const {
  const LabelSet& labels = label_set();
  const std::vector<Label> best = best_labels(batch);
  const Extractor extractor(templates_, batch);
  std::vector<Contribution> parts;
  Matrix rows;
  const auto add_features = [&](std::uint32_t number, Site site, const WeightTable& table,
                                std::size_t row) {
    extractor.describe(number, site, [&](std::uint64_t key, float value, std::string_view strings) {
      if (table.find(key) == WeightTable::no_row) return;
      rows.reset(table.width() / padded(labels.size()), labels.size());
      table.add(table.find(key), value, rows.data());
      parts.push_back(
          {templates_.text(number) + std::string(strings), {rows[row].begin(), rows[row].end()}});
    });
  };

  std::optional<HiddenScorer> hidden;
  if (hidden_) hidden.emplace(hidden_templates_, *hidden_).start(batch);
  Matrix of_hidden;

  for (const Indices units : sequences_of(batch.view())) {
    of_hidden.reset(units.size(), labels.size());
    if (hidden) hidden->add_scores(units, of_hidden);
    const auto path = std::span(best).subspan(units.first(), units.size());
    for (const auto unit : units) {
      const std::size_t t = unit - units.first();
      parts.clear();
      if (hidden) parts.push_back({"the hidden layer", {of_hidden[t].begin(), of_hidden[t].end()}});
      for (const auto number : extractor.observation_templates()) {
        add_features(number, {units, unit}, model_.observations().table(), 0);
      }
      for (const auto number : extractor.pair_templates()) {
        add_features(number, {units, unit}, model_.pairs().table(),
                     t > 0 ? path[t - 1] : start_row(labels.size()));
      }
      for (const std::size_t row : transition_rows_at(path, t)) {
        const auto weights = model_.transitions()[row];
        parts.push_back({transition_name(row), {weights.begin(), weights.end()}});
      }
      explain_unit(parts, labels, path[t], unit, text_of(batch.view(), unit, words), top, report);
    }
  }
}

}  // namespace tagline::learn
