// Line charts, bar charts and timelines as self-contained SVG, in the reader's light or dark
// colours. Axes start at zero, and no value may be negative.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace redoubt {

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
struct ChartLimit {
  std::string name;
  double y = 0;
};

enum class ChartStyle : std::uint8_t {
  marked,   // each point has a marker
  plain,    // for many points
  stacked,  // areas, each on top of the one before; all lines must have the same x values
};

struct LineChart {
  std::string title;
  std::string x_axis;
  std::string y_axis;
  std::vector<ChartLine> lines;
  std::optional<ChartLimit> limit;
  ChartStyle style = ChartStyle::marked;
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

struct TimelineSpan {
  std::size_t lane = 0;
  std::size_t series = 0;
  double start = 0;
  double end = 0;
};

struct Timeline {
  std::string title;
  std::string axis;
  std::vector<std::string> lanes;  // at least one
  std::vector<std::string> series;
  std::vector<TimelineSpan> spans;
};

[[nodiscard]] std::string to_svg(const Timeline& chart);
[[nodiscard]] std::string to_svg(const LineChart& chart);
[[nodiscard]] std::string to_svg(const BarChart& chart);

// Fit to stand between the tags of SVG or HTML, though not inside one.
[[nodiscard]] std::string escaped_markup(std::string_view text);

// "250,000"
[[nodiscard]] std::string with_commas(std::uint64_t number);

}  // namespace redoubt
