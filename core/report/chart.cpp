#include "core/report/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/report/table.hpp"

namespace tagline::core::report {
namespace {

constexpr std::size_t colour_count = 8;
constexpr std::size_t max_points = 120;
constexpr std::size_t max_dots = 16;

std::string tick_label(double value) {
  const double size = std::abs(value);
  if (size >= 1e6) return fmt::format("{:g}M", value / 1e6);
  return size >= 1e4 ? fmt::format("{:g}k", value / 1e3) : fmt::format("{:g}", value);
}

Axis axis_over(const std::vector<Series>& all, double Point::* low, double Point::* high) {
  double minimum = HUGE_VAL;
  double maximum = -HUGE_VAL;
  for (const Series& series : all) {
    for (const Point& point : series.points) {
      minimum = std::min(minimum, point.*low);
      maximum = std::max(maximum, point.*high);
    }
  }
  return {minimum, maximum};
}

std::vector<Series> merged(const std::vector<Series>& all) {
  std::vector<Series> distinct;
  for (const Series& series : all) {
    const auto same = std::ranges::find(distinct, series.points, &Series::points);
    if (same == distinct.end()) {
      distinct.push_back(series);
    } else {
      same->name += ", " + series.name;
    }
  }
  return distinct;
}

class Plot {
 public:
  explicit Plot(const std::vector<Series>& all)
      : x_(axis_over(all, &Point::x, &Point::x)), y_(axis_over(all, &Point::low, &Point::high)) {}

  std::string frame(const std::string& x_label) const {
    std::string svg;
    for (const double tick : y_.ticks()) {
      svg += fmt::format(R"(<path class="rule" d="M{} {:.1f}h{}"/>)", left, y(tick), width);
      svg += fmt::format(R"(<text x="{}" y="{:.1f}" text-anchor="end">{}</text>)", left - 6,
                         y(tick) + 4, tick_label(tick));
    }
    for (const double tick : x_.ticks()) {
      svg += fmt::format(R"(<text x="{:.1f}" y="{}">{}</text>)", x(tick), bottom + 17,
                         tick_label(tick));
    }
    return svg + fmt::format(R"(<text x="{}" y="{}">{}</text>)", left + width / 2, bottom + 35,
                             html(x_label));
  }

  std::string draw(const Series& series) const {
    const std::size_t count = std::min(series.points.size(), max_points);
    std::string line;
    std::string band;
    std::string dots;
    for (std::size_t i = 0; i < count; ++i) {
      const Point& point =
          series.points[count > 1 ? i * (series.points.size() - 1) / (count - 1) : 0];
      line += pair(point.x, point.y);
      if (point.low < point.high)
        band = pair(point.x, point.low) + band + pair(point.x, point.high);
      if (count > max_dots) continue;
      dots += fmt::format(
          R"(<circle cx="{:.1f}" cy="{:.1f}" r="3"><title>{:.6g}: {:.4g}</title></circle>)",
          x(point.x), y(point.y), point.x, point.y);
    }
    return fmt::format(R"(<g class="{}"><polygon points="{}"/><polyline points="{}"/>{}</g>)",
                       colour_class(series.colour), band, line, dots);
  }

 private:
  static constexpr int left = 42;
  static constexpr int width = 284;
  static constexpr int bottom = 180;
  static constexpr int height = 170;

  double x(double value) const { return left + width * x_.position(value); }
  double y(double value) const { return bottom - height * y_.position(value); }
  std::string pair(double across, double up) const {
    return fmt::format("{:.1f},{:.1f} ", x(across), y(up));
  }

  Axis x_;
  Axis y_;
};

double across(const Axis& axis, double value) { return 16 + 288 * axis.position(value); }

}  // namespace

Axis::Axis(double minimum, double maximum) {
  if (maximum - minimum <= 1e-9 * std::max(1.0, std::abs(maximum)))
    minimum -= std::max(1.0, std::abs(maximum) / 100);
  const double rough = (maximum - minimum) / 5;
  const double power = std::pow(10, std::floor(std::log10(rough)));
  const double step = power * (rough <= power       ? 1
                               : rough <= 2 * power ? 2
                               : rough <= 5 * power ? 5
                                                    : 10);
  constexpr std::size_t max_ticks = 8;
  const double first = std::floor(minimum / step);
  while (ticks_.size() < 2 ||
         (ticks_.back() < maximum - step / 1000 && ticks_.size() < max_ticks)) {
    ticks_.push_back((first + static_cast<double>(ticks_.size())) * step);
  }
}

double Axis::position(double value) const {
  return (value - ticks_.front()) / (ticks_.back() - ticks_.front());
}

std::string line_chart(const std::string& title, const std::string& x_label,
                       const std::vector<Series>& all) {
  const Plot plot(all);
  std::string svg = plot.frame(x_label);
  std::string legend;
  for (const Series& series : merged(all)) {
    svg += plot.draw(series);
    legend += fmt::format(R"(<span class="key {}"><bdi>{}</bdi></span> )",
                          colour_class(series.colour), html(series.name));
  }
  return fmt::format(
      R"(<figure class="card"><h3>{0}</h3><svg class="plot" viewBox="0 0 340 220" role="img" )"
      R"(aria-label="{0}">{1}</svg><figcaption>{2}</figcaption></figure>)",
      html(title), svg, legend);
}

std::string interval_chart(const Axis& axis, const Point& point, double reference,
                           std::size_t colour) {
  std::string rules;
  for (const double tick : axis.ticks()) rules += fmt::format("M{:.1f} 0v34", across(axis, tick));
  return fmt::format(
      R"(<svg width="320" height="34" aria-hidden="true"><path class="rule" d="{}"/>)"
      R"(<path class="reference" d="M{:.1f} 0v34"/><g class="{}">)"
      R"(<path class="interval" d="M{:.1f} 17H{:.1f}"/><circle cx="{:.1f}" cy="17" r="5"/></g></svg>)",
      rules, across(axis, reference), colour_class(colour), across(axis, point.low),
      across(axis, point.high), across(axis, point.y));
}

std::string interval_scale(const Axis& axis) {
  std::string labels;
  for (const double tick : axis.ticks()) {
    labels +=
        fmt::format(R"(<text x="{:.1f}" y="12">{}</text>)", across(axis, tick), tick_label(tick));
  }
  return fmt::format(R"(<svg width="320" height="16" aria-hidden="true">{}</svg>)", labels);
}

std::string colour_class(std::size_t colour) { return fmt::format("c{}", colour % colour_count); }

}  // namespace tagline::core::report
