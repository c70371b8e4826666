// Charts as inline SVG. Their colours come from the page's style sheet.
#pragma once

#include <string>
#include <vector>

namespace tagline::core::report {

// Round numbers that cover some values.
class Axis {
 public:
  Axis(double minimum, double maximum);

  // 0 at the first tick and 1 at the last.
  double position(double value) const;
  const std::vector<double>& ticks() const { return ticks_; }

 private:
  std::vector<double> ticks_;
};

struct Point {
  double x = 0;
  double y = 0;
  double low = 0;  // of the band around y
  double high = 0;

  bool operator==(const Point&) const = default;
};

struct Series {
  std::string name;
  std::size_t colour = 0;
  std::vector<Point> points;
};

// A figure with a legend, in which equal series share a line. There is at least one point.
std::string line_chart(const std::string& title, const std::string& x_label,
                       const std::vector<Series>& all);

// For one row of a table: a dot at `point.y` on its interval, and a line at `reference`.
std::string interval_chart(const Axis& axis, const Point& point, double reference,
                           std::size_t colour);
// To stand above those.
std::string interval_scale(const Axis& axis);

// The class that gives an element one of the page's colours.
std::string colour_class(std::size_t colour);

}  // namespace tagline::core::report
