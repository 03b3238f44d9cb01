// Line and bar charts as self-contained SVG, in the reader's light or dark colours. Axes start at
// zero, and no value may be negative.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace redoubt::app {

struct ChartPoint {
  double x = 0;
  double y = 0;
};

struct ChartLine {
  std::string name;
  std::vector<ChartPoint> points;
  bool dashed = false;  // and with no markers: for what was not measured
};

// A level to compare with. It is drawn if the data come near it.
struct Limit {
  std::string name;
  double y = 0;
};

struct LineChart {
  std::string title;
  std::string x_axis;
  std::string y_axis;
  std::vector<ChartLine> lines;
  std::optional<Limit> limit;
};

struct BarGroup {
  std::string name;
  std::vector<double> values;  // by series
};

struct BarChart {
  std::string title;
  std::string axis;
  std::vector<std::string> series;
  std::vector<BarGroup> groups;
};

[[nodiscard]] std::string to_svg(const LineChart& chart);
[[nodiscard]] std::string to_svg(const BarChart& chart);

// "250,000"
[[nodiscard]] std::string with_commas(std::uint64_t number);

}  // namespace redoubt::app
