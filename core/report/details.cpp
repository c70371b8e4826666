#include "core/report/details.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/report/table.hpp"

namespace tagline::core::report {
namespace {

using experiment::Grid;
using experiment::LayerSummary;
using experiment::Mistake;

constexpr std::size_t max_rows = 60;
constexpr std::size_t max_columns = 20;

double value_at(const Grid& grid, const std::string& row, const std::string& column) {
  const auto values = grid.values.find(row);
  return values != grid.values.end() && values->second.contains(column) ? values->second.at(column)
                                                                        : 0;
}

// Counts are means over seeds.
std::string count_text(double count) { return fmt::format("{:g}", std::round(count * 10) / 10); }

std::string bar(double fraction) {
  return fmt::format(R"(<span class="bar" style="--v:{0:.0f}%">{0:.1f}</span>)", 100 * fraction);
}

std::string block(std::string_view title, std::string_view note, const std::string& body) {
  return fmt::format(R"(<div class="block"><h4>{} <small>{}</small></h4>{}</div>)", html(title),
                     note, body);
}

std::string shown_of(std::size_t shown, std::size_t all, std::string_view what) {
  return shown < all ? fmt::format("{} of {} {}", shown, all, what) : "";
}

std::string headline_table(const LayerSummary& layer) {
  Table table{{"metric", "all"}, 1};
  Names spans{"gold spans", ""};
  double all_spans = 0;
  for (const auto& group : layer.groups) {
    table.header.push_back(group.name);
    spans.push_back(count_text(group.gold_spans));
    spans[1] = count_text(all_spans += group.gold_spans);
  }
  for (const auto& estimate : layer.estimates) {
    Names& row = table.rows.emplace_back(Names{estimate.metric, bar(estimate.mean)});
    for (const auto& [name, count, metrics] : layer.groups) {
      row.push_back(count > 0 && metrics.contains(row[0]) ? bar(metrics.at(row[0])) : "");
    }
  }
  if (!layer.groups.empty()) table.rows.push_back(spans);
  return block("scores", layer.groups.empty() ? "" : "seen: its words are a span in training too",
               to_html(table));
}

bool holds_fractions(const Grid& grid, const std::string& column, const LayerSummary& layer) {
  bool is_score = std::ranges::count(layer.estimates, column, &experiment::Estimate::metric) > 0;
  for (const auto& row : grid.rows) {
    const double value = value_at(grid, row, column);
    if (value < 0 || value > 1) return false;
    is_score |= value > 0 && value < 1;
  }
  return is_score;
}

std::string plain_table(const Grid& grid, const LayerSummary& layer) {
  Table table{{""}, 1};
  for (const auto& row : grid.rows) {
    if (table.rows.size() < max_rows) table.rows.push_back({row});
  }
  for (const auto& column : grid.columns) {
    if (table.header.size() > max_columns) break;
    table.header.push_back(column);
    const bool is_fraction = holds_fractions(grid, column, layer);
    for (Names& row : table.rows) {
      const double value = value_at(grid, row[0], column);
      row.push_back(is_fraction ? bar(value) : count_text(value));
    }
  }
  return block(grid.name, shown_of(table.rows.size(), grid.rows.size(), "rows"), to_html(table));
}

// Of many labels, those that are in the most errors. A cell's shade is its share of its row.
std::string matrix(const Grid& grid) {
  std::map<std::string, double> errors;
  std::map<std::string, double> totals;
  for (const auto& [gold, row] : grid.values) {
    for (const auto& [predicted, count] : row) {
      totals[gold] += count;
      for (const auto& label : {gold, predicted}) errors[label] += gold != predicted ? count : 0;
    }
  }
  Names labels;
  for (const auto& [label, count] : errors) labels.push_back(label);
  std::ranges::sort(labels, {},
                    [&](const auto& label) { return std::pair(-errors[label], label); });
  labels.resize(std::min(labels.size(), max_columns));
  std::ranges::sort(labels);

  std::string head;
  std::string body;
  for (const auto& gold : labels) {
    head += fmt::format("<th><bdi>{}</bdi></th>", html(gold));
    body += fmt::format("<tr><th><bdi>{}</bdi></th>", html(gold));
    for (const auto& predicted : labels) {
      const double count = value_at(grid, gold, predicted);
      body += count <= 0
                  ? "<td></td>"
                  : fmt::format(R"(<td class="{}" style="--v:{:.0f}%">{}</td>)",
                                gold == predicted ? "right" : "wrong",
                                10 + 45 * std::sqrt(count / totals[gold]), count_text(count));
    }
    body += "</tr>\n";
  }
  const std::string shown = shown_of(labels.size(), errors.size(), "labels, the most confused");
  return block(
      grid.name, "rows are gold, columns predicted" + (shown.empty() ? "" : "; " + shown),
      fmt::format(
          R"(<div class="scroll"><table class="matrix"><tr><th></th>{}</tr>{}</table></div>)", head,
          body));
}

// The marks are in order. One that overlaps an earlier one repeats the words that they share.
std::string marked(const Names& words, const std::vector<Mark>& marks) {
  const auto text = [&](std::uint32_t begin, std::uint32_t end) {
    Names some;
    for (std::uint32_t at = begin; at < end; ++at) some.push_back(html(words[at]));
    return join(some, " ");
  };
  std::string line;
  std::uint32_t reached = 0;
  for (const Mark& mark : marks) {
    line += fmt::format(R"({} <mark{}>{}<b dir="auto">{}</b></mark> )", text(reached, mark.begin),
                        mark.is_wrong ? R"( class="wrong")" : "", text(mark.begin, mark.end),
                        html(mark.label));
    reached = std::max(reached, mark.end);
  }
  return line + text(reached, static_cast<std::uint32_t>(words.size()));
}

std::string mistake_list(const LayerSummary& layer, const std::string& language,
                         std::size_t max_count) {
  const std::size_t count = std::min(max_count, layer.mistakes.size());
  std::string items;
  for (std::size_t i = 0; i < count; ++i) {
    const Mistake& mistake = layer.mistakes[i * layer.mistakes.size() / count];
    items += fmt::format(R"(<li><span>gold</span><p class="gold" dir="auto" lang="{0}">{1}</p>)"
                         R"(<span>predicted</span><p dir="auto" lang="{0}">{2}</p></li>)"
                         "\n",
                         html(language), marked(mistake.words, mistake.gold),
                         marked(mistake.words, mistake.predicted));
  }
  return block(
      "errors",
      fmt::format("in {} of {} sentences under the first seed{}", layer.wrong_sentences,
                  layer.test_sentences,
                  count < layer.wrong_sentences ? fmt::format("; {} are shown", count) : ""),
      count > 0 ? fmt::format(R"(<ol class="mistakes">{}</ol>)", items) : "");
}

}  // namespace

std::string describe_layer(const LayerSummary& layer, const std::string& language,
                           std::size_t max_mistakes) {
  std::string blocks = headline_table(layer);
  for (const Grid& grid : layer.grids) {
    const bool is_matrix = std::ranges::any_of(
        grid.columns, [&](const auto& column) { return grid.values.contains(column); });
    blocks += is_matrix ? matrix(grid) : plain_table(grid, layer);
  }
  return fmt::format(R"(<div class="blocks">{}</div>{})", blocks,
                     mistake_list(layer, language, max_mistakes));
}

}  // namespace tagline::core::report
