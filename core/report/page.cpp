#include "core/report/page.hpp"

#include <algorithm>
#include <map>

#include "core/report/chart.hpp"
#include "core/report/details.hpp"
#include "core/report/frame.hpp"
#include "core/report/tables.hpp"

namespace tagline::core::report {
namespace {

using experiment::ArmResult;
using experiment::Estimate;
using experiment::Results;

// With these, a page stays within a few megabytes.
constexpr std::size_t max_panels = 100;
constexpr std::size_t max_mistakes = 1500;
constexpr std::size_t max_charts = 60;

Point percent(double x, const Estimate& estimate) {
  return {x, 100 * estimate.mean, 100 * estimate.low, 100 * estimate.high};
}

class Page {
 public:
  explicit Page(const Results& results)
      : results_(&results), comparisons_(comparisons_of(results)) {
    for (const ArmResult& arm : results.arms) colours_.try_emplace(arm.variant, colours_.size());
  }

  std::string text() {
    add("Comparison",
        "Scores in percent, with 95% bootstrap intervals. The dashed line is the baseline; p is "
        "from a paired test against it, and is marked below 0.05.",
        comparison_cards());
    add("Learning curves", "Each training set holds the smaller ones. Bands are 95% intervals.",
        learning_curves());
    add("Training curves", "What each stage reported as it trained, under the first seed.",
        training_curves());
    add("Settings", "Chosen on development data; the last column counts seeds and folds.",
        card(grid_table(*results_, 4)));
    add("Details", "Counts are means over seeds.", details());
    add("Costs", "Means over seeds and folds. A cached one was measured by an earlier run.",
        card(timings_table(*results_)));
    add("All results", "As in results.csv.", card(results_table(*results_, 4)));
    return framed(html(results_->design.title), subtitle(), links_, sections_);
  }

 private:
  void add(std::string_view title, std::string_view note, const std::string& body) {
    if (body.empty()) return;
    std::string id(title);
    std::ranges::replace(id, ' ', '-');
    links_ += fmt::format(R"(<a href="#{}">{}</a> )", id, title);
    sections_ +=
        fmt::format("<section id=\"{}\"><h2>{}</h2><p class=\"note\">{}</p>\n{}</section>\n", id,
                    title, note, body);
  }

  std::string subtitle() const {
    const experiment::Design& design = results_->design;
    Names parts{counted(colours_.size(), "variant"), counted(design.seeds.size(), "seed"),
                design.folds > 0 ? fmt::format("{}-fold cross-validation", design.folds)
                                 : "scored on test data"};
    for (const Node& part : results_->platform.items) parts.push_back(part.key + " " + part.text);
    return join(parts, " · ");
  }

  static std::string card(const Table& table) {
    return table.rows.empty() ? "" : fmt::format(R"(<div class="card">{}</div>)", to_html(table));
  }

  static std::string heading(const Comparison& comparison) {
    return fmt::format("<h3><bdi>{}</bdi> <small>on <bdi>{}</bdi>, {}</small></h3>",
                       html(comparison.layer), html(comparison.corpus),
                       counted(comparison.entries[0].layer->test_sentences, "sentence"));
  }

  std::string comparison_cards() const {
    std::string cards;
    for (const Comparison& comparison : comparisons_) {
      cards +=
          fmt::format(R"(<div class="card">{}{}</div>)", heading(comparison), forest(comparison));
    }
    return cards;
  }

  // The first metric of each variant, as a row with its interval drawn.
  std::string forest(const Comparison& comparison) const {
    std::vector<std::pair<std::string, const Estimate*>> rows;
    const Estimate* baseline = nullptr;
    std::vector<double> ends;
    for (const auto& [arm, layer] : comparison.entries) {
      const Estimate* estimate = find_estimate(*layer, comparison.metrics[0]);
      if (estimate == nullptr) continue;
      if (arm->variant == results_->design.baseline) baseline = estimate;
      rows.emplace_back(arm->variant, estimate);
      ends.insert(ends.end(), {100 * estimate->low, 100 * estimate->mean, 100 * estimate->high});
    }
    const Axis axis(std::ranges::min(ends), std::ranges::max(ends));
    std::string table = fmt::format(
        R"(<div class="scroll"><table class="forest"><tr><th class="text">variant</th><th>{}</th>)"
        R"(<th>95% interval</th><th class="chart">{}</th><th>change</th><th>p</th></tr>)",
        html(comparison.metrics[0]), interval_scale(axis));
    for (const auto& [variant, estimate] : rows) {
      const Point point = percent(0, *estimate);
      const double reference = baseline != nullptr ? 100 * baseline->mean : point.y;
      table += fmt::format(
          R"(<tr><td class="text"><span class="key {}"><bdi>{}</bdi></span></td><td><b>{:.2f}</b></td>)"
          R"(<td class="faint">{:.2f} – {:.2f}</td><td class="chart">{}</td>{}</tr>)",
          colour_class(colours_.at(variant)), html(variant), point.y, point.low, point.high,
          interval_chart(axis, point, reference, colours_.at(variant)),
          verdict(*estimate, baseline));
    }
    return table + "</table></div>\n";
  }

  static std::string verdict(const Estimate& estimate, const Estimate* baseline) {
    if (&estimate == baseline) return R"(<td class="faint">baseline</td><td></td>)";
    if (baseline == nullptr || !estimate.is_tested) return "<td></td><td></td>";
    const double change = 100 * (estimate.mean - baseline->mean);
    const char* style = estimate.p >= 0.05 ? "faint" : change > 0 ? "up" : "down";
    return fmt::format(R"(<td class="{0}">{1:+.2f}</td><td class="{0}">{2}</td>)", style, change,
                       estimate.p < 0.001 ? "&lt; 0.001" : fmt::format("{:.3f}", estimate.p));
  }

  static std::string gallery(Names charts) {
    charts.resize(std::min(charts.size(), max_charts));
    return charts.empty() ? ""
                          : fmt::format(R"(<div class="gallery">{}</div>)", join(charts, "\n"));
  }

  std::string learning_curves() const {
    Names charts;
    for (const Comparison& comparison : comparisons_) {
      std::vector<Series> all;
      for (const auto& entry : comparison.entries) {
        Series series{entry.arm->variant, colours_.at(entry.arm->variant)};
        for (const auto& [share, layer] : learning_curve(*results_, entry)) {
          if (const Estimate* estimate = find_estimate(*layer, comparison.metrics[0])) {
            series.points.push_back(percent(layer->training_sentences, *estimate));
          }
        }
        if (!series.points.empty()) all.push_back(std::move(series));
      }
      if (all.empty()) continue;
      charts.push_back(line_chart(
          fmt::format("{} on {}: {}", comparison.layer, comparison.corpus, comparison.metrics[0]),
          "training sentences", all));
    }
    return gallery(std::move(charts));
  }

  std::string training_curves() const {
    std::map<std::string, std::vector<Series>> by_title;
    Names titles;
    for (const ArmResult& arm : results_->arms) {
      for (const auto& curve : arm.summary.curves) {
        const auto title = fmt::format("{} on {}: {}", curve.stage, arm.corpus, curve.measure);
        if (!by_title.contains(title)) titles.push_back(title);
        Series& series =
            by_title[title].emplace_back(Series{arm.variant, colours_.at(arm.variant)});
        for (std::size_t i = 0; i < curve.steps.size(); ++i) {
          const double value = curve.values[i];
          series.points.push_back({curve.steps[i], value, value, value});
        }
      }
    }
    Names charts;
    for (const auto& title : titles) charts.push_back(line_chart(title, "step", by_title[title]));
    return gallery(std::move(charts));
  }

  std::string details() const {
    std::size_t total = 0;
    for (const Comparison& comparison : comparisons_) total += comparison.entries.size();
    const std::size_t panel_count = std::min(total, max_panels);
    std::string panels;
    std::size_t count = 0;
    for (const Comparison& comparison : comparisons_) {
      for (const auto& [arm, layer] : comparison.entries) {
        if (++count > panel_count) break;
        panels += fmt::format(
            R"(<article class="card panel" data-task="{0} on {1}" data-variant="{2}">)"
            R"(<h3><bdi>{0}</bdi> <small>on <bdi>{1}</bdi>, <bdi>{2}</bdi></small></h3>{3}</article>)",
            html(comparison.layer), html(comparison.corpus), html(arm->variant),
            describe_layer(*layer, arm->language, max_mistakes / panel_count));
      }
    }
    if (panel_count == total) return panels;
    return panels + fmt::format(R"(<p class="note">Only the first {} of {} are here.</p>)",
                                panel_count, total);
  }

  const Results* results_;
  std::vector<Comparison> comparisons_;
  std::map<std::string, std::size_t> colours_;  // of the variants
  std::string links_;
  std::string sections_;
};

}  // namespace

std::string to_page(const Results& results) { return Page(results).text(); }

}  // namespace tagline::core::report
