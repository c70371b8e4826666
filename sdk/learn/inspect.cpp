// What a FeatureTagger learnt, and why it labels as it does.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <tagline/learn/feature_tagger.hpp>

#include "extractor.hpp"

namespace tagline::learn {
namespace {

// The `top` strongest of many weights. Only those that get in are named.
class Ranking {
 public:
  explicit Ranking(std::size_t top) : top_(top) {}

  template <class Name>
  void offer(float strength, float weight, const Name& name) {
    if (!(strength > 0) || top_ == 0) return;
    if (entries_.size() == top_) {
      if (strength <= entries_.rbegin()->first) return;
      entries_.erase(std::prev(entries_.end()));
    }
    entries_.emplace(strength, std::pair{name(), weight});
  }

  // Calls note(name, weight) too, for the report's numbers.
  template <class Note>
  void show(std::string_view heading, Report& report, const Note& note) const {
    std::string text = fmt::format("{}\n", heading);
    for (const auto& [strength, entry] : entries_) {
      text += fmt::format("  {:+8.3f}  {}\n", entry.second, entry.first);
      note(entry.first, entry.second);
    }
    report.text(text);
  }

 private:
  std::size_t top_;
  std::multimap<float, std::pair<std::string, float>, std::greater<>> entries_;
};

std::string name_of(const NamedWeights::Feature& feature) {
  if (feature.template_text.empty()) return fmt::format("#{:016x}", feature.key);
  return fmt::format("{}{}", feature.template_text, feature.strings);
}

std::string after(const LabelSet& labels, std::size_t previous) {
  return previous == start_row(labels.size())
             ? "at the start"
             : "after " + labels.name(static_cast<Label>(previous));
}

// The words of the root view that a unit of any view covers.
std::string text_of(View view, std::uint32_t unit, Layer words) {
  Range range{unit, unit + 1};
  for (; !view.is_root() && range.begin < range.end; view = view.parent()) {
    range = {view.extent(range.begin).begin, view.extent(range.end - 1).end};
  }
  std::string text;
  for (auto word = range.begin; word < range.end; ++word) {
    text.append(text.empty() ? "" : " ").append(words.text(word));
  }
  return text;
}

// A part of one unit's scores.
struct Contribution {
  std::string name;
  std::vector<float> scores;
};

// Shows the parts that most set the chosen label apart from its nearest rival.
void explain_unit(const std::vector<Contribution>& parts, const LabelSet& labels, Label chosen,
                  std::uint32_t unit, std::string_view text, std::uint32_t top, Report& report) {
  std::vector<float> totals(labels.size());
  for (const Contribution& part : parts) {
    std::ranges::transform(totals, part.scores, totals.begin(), std::plus());
  }
  totals[chosen] = forbidden;
  const auto rival = static_cast<Label>(std::ranges::max_element(totals) - totals.begin());
  Ranking ranking(top);
  for (const Contribution& part : parts) {
    const float margin = part.scores[chosen] - part.scores[rival];
    ranking.offer(std::abs(margin), margin, [&] { return part.name; });
  }
  const std::string number = std::to_string(unit);
  ranking.show(fmt::format("{}: {} rather than {}", text, labels.name(chosen), labels.name(rival)),
               report, [&](std::string_view name, float margin) {
                 report.number({"units", number, labels.name(chosen), name}, margin);
               });
}

}  // namespace

std::string FeatureTagger::own_row_name(std::size_t row) const {
  return row == end_row(label_set().size()) ? "at the end" : after(label_set(), row);
}

std::vector<std::size_t> FeatureTagger::own_rows_at(std::span<const Label> path,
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
  Matrix rows;
  for (const NamedWeights* kind : {&model_.observations(), &model_.pairs()}) {
    kind->for_each([&](const NamedWeights::Feature& feature) {
      ++feature_count;
      rows.reset(kind->table().width() / padded(labels.size()), labels.size());
      kind->table().add(feature.row, 1, rows.data());
      for (std::size_t x = 0; x < rows.rows(); ++x) {
        for (Label y = 0; y < labels.size(); ++y) {
          weight_count += rows[x][y] != 0 ? 1 : 0;
          strongest[y].offer(rows[x][y], rows[x][y], [&] {
            return name_of(feature) + (rows.rows() > 1 ? " " + after(labels, x) : "");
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

  Ranking transitions(top);
  for (std::size_t row = 0; row < model_.transitions().rows(); ++row) {
    const std::string context = own_row_name(row);
    for (Label y = 0; y < labels.size() && !context.empty(); ++y) {
      const float weight = model_.transitions()[row][y];
      transitions.offer(weight, weight, [&] { return labels.name(y) + " " + context; });
    }
  }
  transitions.show("strongest transitions", report, [&](std::string_view name, float weight) {
    report.number({"transitions", name}, weight);
  });
  for (Label y = 0; y < labels.size(); ++y) {
    strongest[y].show("strongest features of " + labels.name(y), report,
                      [&](std::string_view name, float weight) {
                        report.number({"strongest", labels.name(y), name}, weight);
                      });
  }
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

  for (const auto sequence : batch.view().sequences()) {
    const Indices units = batch.view().sequence(sequence);
    const auto path = std::span(best).subspan(units.first(), units.size());
    for (const auto unit : units) {
      const std::size_t t = unit - units.first();
      parts.clear();
      for (const Group& group : extractor.groups()) {
        for (const auto number : group.templates) {
          add_features(number, {units, unit}, model_.observations().table(), 0);
        }
      }
      for (const auto number : extractor.pair_templates()) {
        add_features(number, {units, unit}, model_.pairs().table(),
                     t > 0 ? path[t - 1] : start_row(labels.size()));
      }
      for (const std::size_t row : own_rows_at(path, t)) {
        const auto weights = model_.transitions()[row];
        parts.push_back({own_row_name(row), {weights.begin(), weights.end()}});
      }
      explain_unit(parts, labels, path[t], unit, text_of(batch.view(), unit, words), top, report);
    }
  }
}

}  // namespace tagline::learn
