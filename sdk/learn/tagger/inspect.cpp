// What a FeatureTagger learnt, and why it labels as it does.
#include <fmt/core.h>

#include <tagline/learn/feature_tagger.hpp>
#include <tagline/learn/features/extractor.hpp>
#include <tagline/learn/tagger/diagnostics.hpp>

namespace tagline::learn {

std::string FeatureTagger::after(std::size_t previous) const {
  return previous == start_row(column_count())
             ? "at the start"
             : "after " + column_name(static_cast<std::uint32_t>(previous));
}

std::string FeatureTagger::transition_name(std::size_t row) const {
  return row == end_row(column_count()) ? "at the end" : after(row);
}

std::vector<std::size_t> FeatureTagger::rows_before(std::span<const Label> path,
                                                    std::size_t t) const {
  if (t == 0) return {start_row(column_count())};
  if (!parts_) return {path[t - 1]};
  return {parts_->of(path[t - 1]).begin(), parts_->of(path[t - 1]).end()};
}

std::vector<std::size_t> FeatureTagger::transition_rows_at(std::span<const Label> path,
                                                           std::size_t t) const {
  std::vector<std::size_t> rows = rows_before(path, t);
  if (t + 1 == path.size()) rows.push_back(end_row(column_count()));
  return rows;
}

void FeatureTagger::inspect(std::uint32_t top, Report& report) const {
  const LabelSet& labels = label_set();
  std::vector<Ranking> strongest(column_count(), Ranking(top));
  std::size_t feature_count = 0;
  std::size_t weight_count = 0;
  for (const NamedWeights* kind : {&model_.observations(), &model_.pairs()}) {
    kind->for_each([&](const NamedWeights::Feature& feature) {
      ++feature_count;
      const Matrix& rows = feature.weights;
      for (std::size_t x = 0; x < rows.rows(); ++x) {
        for (Label y = 0; y < column_count(); ++y) {
          weight_count += rows[x][y] != 0 ? 1 : 0;
          strongest[y].offer(rows[x][y], rows[x][y], [&] {
            return feature.name() + (rows.rows() > 1 ? " " + after(x) : "");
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
  if (parts_) {
    report.text(fmt::format("labels are sums of {} parts, and a token keeps up to {} candidates\n",
                            parts_->size(), pruning_.max_candidates));
    report.number({"parts"}, parts_->size());
  }
  if (hidden_) {
    report.text(fmt::format("a hidden layer of {} units\n", hidden_->units()));
    report.number({"hidden_units"}, hidden_->units());
  }

  Ranking transitions(top);
  for (std::size_t row = 0; row < model_.transitions().rows(); ++row) {
    const std::string context = transition_name(row);
    for (Label y = 0; y < column_count() && !context.empty(); ++y) {
      const float weight = model_.transitions()[row][y];
      transitions.offer(weight, weight, [&] { return column_name(y) + " " + context; });
    }
  }
  transitions.show("strongest transitions", report, "transitions");
  for (Label y = 0; y < column_count(); ++y) {
    strongest[y].show("strongest features of " + column_name(y), report, "strongest",
                      column_name(y));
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
  Matrix by_part(1, column_count());
  Matrix by_label(1, labels.size());
  std::vector<float> sums;
  const auto add_part = [&](std::string name, std::span<const float> by_column) {
    if (parts_) {
      std::ranges::copy(by_column, by_part.data());
      parts_->add_up(by_part, by_label, sums);
      by_column = by_label[0];
    }
    parts.push_back({std::move(name), {by_column.begin(), by_column.end()}});
  };
  Matrix rows;
  Matrix sum;
  const auto add_features = [&](std::uint32_t number, Site site, const WeightTable& table,
                                const std::vector<std::size_t>& chosen) {
    extractor.describe(number, site, [&](std::uint64_t key, float value, std::string_view strings) {
      if (table.find(key) == WeightTable::no_row) return;
      rows.reset(table.width() / padded(column_count()), column_count());
      table.add(table.find(key), value, rows.data());
      sum.reset(1, column_count());
      for (const std::size_t row : chosen) add(sum[0], rows[row]);
      add_part(templates_.text(number) + std::string(strings), sum[0]);
    });
  };

  std::optional<HiddenScorer> hidden;
  if (hidden_) hidden.emplace(hidden_templates_, *hidden_).start(batch);
  Matrix of_hidden;

  for (const Indices units : sequences_of(batch.view())) {
    of_hidden.reset(units.size(), column_count());
    if (hidden) hidden->add_scores(units, of_hidden);
    const auto path = std::span(best).subspan(units.first(), units.size());
    for (const auto unit : units) {
      const std::size_t t = unit - units.first();
      parts.clear();
      if (hidden) add_part("the hidden layer", of_hidden[t]);
      for (const auto number : extractor.observation_templates()) {
        add_features(number, {units, unit}, model_.observations().table(), {0});
      }
      for (const auto number : extractor.pair_templates()) {
        add_features(number, {units, unit}, model_.pairs().table(), rows_before(path, t));
      }
      for (const std::size_t row : transition_rows_at(path, t)) {
        add_part(transition_name(row), model_.transitions()[row]);
      }
      explain_unit(parts, labels, path[t], unit, text_of(batch.view(), unit, words), top, report);
    }
  }
}

}  // namespace tagline::learn
