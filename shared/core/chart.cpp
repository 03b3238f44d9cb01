#include "shared/core/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

namespace redoubt {
namespace {

// In pixels. The legend stands to the right of the plot.
constexpr double kWidth = 860;
constexpr double kHeight = 400;
constexpr double kLeft = 88;
constexpr double kRight = 590;
constexpr double kTop = 56;
constexpr double kBottom = 340;
constexpr double kLegendX = 610;

// The chart paints its own background, so it can be read on a page whose theme is not the
// browser's. The colours are Okabe and Ito's, which stay apart under colour blindness.
constexpr std::string_view kStyle = R"(<style>
svg{--paper:#fff;--ink:#1f2328;--grid:#d8dee4;--s0:#0072b2;--s1:#d55e00;--s2:#009e73;--s3:#cc79a7;--s4:#e69f00;--s5:#56b4e9;--s6:#1f2328;--s7:#8c959f}
@media(prefers-color-scheme:dark){svg{--paper:#0d1117;--ink:#e6edf3;--grid:#30363d;--s0:#56b4e9;--s5:#0072b2;--s6:#f0e442}}
text{fill:var(--ink);font:13px system-ui,sans-serif;dominant-baseline:central}
.title{font-size:16px;font-weight:600}.middle{text-anchor:middle}.end{text-anchor:end}
.paper{fill:var(--paper)}.grid{stroke:var(--grid)}.axis{stroke:var(--ink)}.limit{stroke:var(--ink);stroke-dasharray:2 4}
polyline{fill:none;stroke:currentColor;stroke-width:2}.dashed{stroke-dasharray:6 4}.mark{fill:currentColor}
</style>
)";

// One for each colour, so that lines differ in more than that.
constexpr std::array<std::string_view, 8> kMarkers{"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
                                                   "m-4-4h8v8h-8z",
                                                   "m0-5l5 9h-10z",
                                                   "m0-6l5 6l-5 6l-5-6z",
                                                   "m0 5l5-9h-10z",
                                                   "m-2-5h4v3h3v4h-3v3h-4v-3h-3v-4h3z",
                                                   "m-5 0l9-5v10z",
                                                   "m5 0l-9-5v10z"};

// From zero to a round number, in round steps, laid between two pixel positions.
struct Scale {
  double step = 1;
  int steps = 1;
  double from = 0;
  double to = 0;

  static Scale reaching(double most, double least_step, double from, double to) {
    const double rough = std::max(most / 8, least_step);
    const double power = std::pow(10, std::floor(std::log10(rough)));
    const double step = power * (rough <= power       ? 1
                                 : rough <= 2 * power ? 2
                                 : rough <= 5 * power ? 5
                                                      : 10);
    // A hair over a round number is not worth another step.
    return {step, std::max(1, static_cast<int>(std::ceil((most / step) - 0.03))), from, to};
  }

  [[nodiscard]] double pixel(double value) const {
    return from + ((to - from) * value / (step * steps));
  }

  [[nodiscard]] std::string label(int index) const {
    return step >= 1 ? with_commas(std::llround(index * step)) : fmt::format("{:g}", index * step);
  }
};

class Canvas {
 public:
  explicit Canvas(std::string_view title)
      : svg_(fmt::format(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} "
            "{1}' role='img'>\n"
            "<title>{2}</title>\n{3}<rect class='paper' width='{0}' height='{1}' rx='6'/>\n",
            kWidth, kHeight, escaped_markup(title), kStyle)) {
    text({kLeft, 26}, title, "title");
  }

  void text(ChartPoint at, std::string_view words, std::string_view style = "") {
    svg_ += fmt::format("<text class='{}' x='{:.1f}' y='{:.1f}'>{}</text>\n", style, at.x, at.y,
                        escaped_markup(words));
  }

  void rule(ChartPoint from, ChartPoint to, std::string_view style) {
    svg_ += fmt::format("<path class='{}' d='M{:.1f} {:.1f}L{:.1f} {:.1f}'/>\n", style, from.x,
                        from.y, to.x, to.y);
  }

  void bar(std::size_t series, ChartPoint corner, double width, double height) {
    svg_ += fmt::format(
        "<rect class='mark' {} x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}'/>\n",
        colour(series), corner.x, corner.y, width, height);
  }

  void line(std::size_t series, const std::vector<ChartPoint>& points, bool dashed) {
    svg_ += fmt::format("<polyline class='{}' {} points='", dashed ? "dashed" : "", colour(series));
    for (const ChartPoint point : points) svg_ += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
    svg_ += "'/>\n";
  }

  // Down to the axis.
  void area(std::size_t series, const std::vector<ChartPoint>& points) {
    if (points.empty()) return;
    svg_ +=
        fmt::format("<path class='mark' {} d='M{:.1f} {}", colour(series), points[0].x, kBottom);
    for (const ChartPoint point : points) svg_ += fmt::format("L{:.1f} {:.1f}", point.x, point.y);
    svg_ += fmt::format("V{}z'/>\n", kBottom);
  }

  void marker(std::size_t series, ChartPoint at) {
    svg_ += fmt::format("<path class='mark' {} d='M{:.1f} {:.1f}{}'/>\n", colour(series), at.x,
                        at.y, kMarkers[series % kMarkers.size()]);
  }

  void x_axis(const Scale& scale, std::string_view name) {
    for (int i = 0; i <= scale.steps; ++i) {
      const double x = scale.pixel(i * scale.step);
      rule({x, kTop}, {x, kBottom}, i == 0 ? "axis" : "grid");
      text({x, kBottom + 16}, scale.label(i), "middle");
    }
    text({(kLeft + kRight) / 2, kBottom + 40}, name, "middle");
  }

  void y_axis(const Scale& scale, std::string_view name) {
    for (int i = 0; i <= scale.steps; ++i) {
      const double y = scale.pixel(i * scale.step);
      rule({kLeft, y}, {kRight, y}, i == 0 ? "axis" : "grid");
      text({kLeft - 10, y}, scale.label(i), "end");
    }
    svg_ += "<g transform='rotate(-90)'>";
    text({-(kTop + kBottom) / 2, 30}, name, "middle");
    svg_ += "</g>\n";
  }

  [[nodiscard]] std::string finish() const { return svg_ + "</svg>\n"; }

 private:
  static std::string colour(std::size_t series) {
    return fmt::format("style='color:var(--s{})'", series % kMarkers.size());
  }

  std::string svg_;
};

double legend_y(std::size_t series) { return kTop + 8 + (24 * static_cast<double>(series)); }

std::vector<ChartLine> piled_up(std::vector<ChartLine> lines) {
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const std::vector<ChartPoint>& below = lines[i - 1].points;
    for (std::size_t at = 0; at < std::min(below.size(), lines[i].points.size()); ++at)
      lines[i].points[at].y += below[at].y;
  }
  return lines;
}

// The highest is painted first, and leads the legend.
void draw_areas(Canvas& canvas, const std::vector<ChartLine>& lines) {
  for (std::size_t row = 0; row < lines.size(); ++row) {
    const std::size_t i = lines.size() - 1 - row;
    canvas.area(i, lines[i].points);
    canvas.bar(i, {kLegendX, legend_y(row) - 6}, 26, 12);
    canvas.text({kLegendX + 34, legend_y(row)}, lines[i].name);
  }
}

void draw_lines(Canvas& canvas, const std::vector<ChartLine>& lines, bool marked) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const ChartLine& line = lines[i];
    canvas.line(i, line.points, line.dashed);
    canvas.line(i, {{kLegendX, legend_y(i)}, {kLegendX + 26, legend_y(i)}}, line.dashed);
    canvas.text({kLegendX + 34, legend_y(i)}, line.name);
    if (line.dashed || !marked) continue;
    for (const ChartPoint pixel : line.points) canvas.marker(i, pixel);
    canvas.marker(i, {kLegendX + 13, legend_y(i)});
  }
}

void draw_legend(Canvas& canvas, const std::vector<std::string>& series) {
  for (std::size_t i = 0; i < series.size(); ++i) {
    canvas.bar(i, {kLegendX, legend_y(i) - 6}, 26, 12);
    canvas.text({kLegendX + 34, legend_y(i)}, series[i]);
  }
}

}  // namespace

std::string to_svg(const LineChart& chart) {
  const bool stacked = chart.style == ChartStyle::stacked;
  std::vector<ChartLine> lines = stacked ? piled_up(chart.lines) : chart.lines;
  ChartPoint most;
  for (const ChartLine& line : lines) {
    for (const ChartPoint point : line.points)
      most = {std::max(most.x, point.x), std::max(most.y, point.y)};
  }
  const bool shows_limit = chart.limit && chart.limit->y < 3 * most.y;
  if (shows_limit) most.y = std::max(most.y, chart.limit->y);
  const Scale across = Scale::reaching(most.x, 1, kLeft, kRight);
  const Scale up = Scale::reaching(most.y, 1e-3, kBottom, kTop);

  Canvas canvas(chart.title);
  canvas.x_axis(across, chart.x_axis);
  canvas.y_axis(up, chart.y_axis);
  if (shows_limit) {
    const double y = up.pixel(chart.limit->y);
    canvas.rule({kLeft, y}, {kRight, y}, "limit");
    canvas.text({kLeft + 8, y < (kTop + kBottom) / 2 ? y + 11 : y - 11}, chart.limit->name);
  }
  for (ChartLine& line : lines) {
    for (ChartPoint& point : line.points) point = {across.pixel(point.x), up.pixel(point.y)};
  }
  stacked ? draw_areas(canvas, lines)
          : draw_lines(canvas, lines, chart.style == ChartStyle::marked);
  return canvas.finish();
}

std::string to_svg(const BarChart& chart) {
  double most = 0;
  for (const BarGroup& group : chart.groups) most = std::max(most, std::ranges::max(group.values));
  const Scale across = Scale::reaching(most * 1.1, 1e-3, kLeft, kRight);  // with room for a label
  const double group_height = (kBottom - kTop) / static_cast<double>(chart.groups.size());
  const double bar_height = group_height / static_cast<double>(chart.series.size() + 1);

  Canvas canvas(chart.title);
  canvas.x_axis(across, chart.axis);
  for (std::size_t row = 0; row < chart.groups.size(); ++row) {
    const BarGroup& group = chart.groups[row];
    const double top = kTop + (group_height * static_cast<double>(row));
    canvas.text({kLeft - 10, top + (group_height / 2)}, group.name, "end");
    for (std::size_t i = 0; i < group.values.size(); ++i) {
      const ChartPoint end{across.pixel(group.values[i]),
                           top + (bar_height * static_cast<double>(i + 1))};
      canvas.bar(i, {kLeft, end.y - (bar_height / 2)}, end.x - kLeft, bar_height - 1);
      canvas.text({end.x + 6, end.y}, fmt::format("{:.3g}", group.values[i]));
    }
  }
  draw_legend(canvas, chart.series);
  return canvas.finish();
}

std::string to_svg(const Timeline& chart) {
  constexpr double kLineHeight = 16;
  double most = 0;
  for (const TimelineSpan& span : chart.spans) most = std::max(most, span.end);
  const Scale across = Scale::reaching(most, 1e-3, kLeft, kRight);
  const double lane_height = (kBottom - kTop) / static_cast<double>(chart.lanes.size());
  const auto y_of = [&](std::size_t lane, double share) {
    return kTop + (lane_height * (static_cast<double>(lane) + share));
  };

  Canvas canvas(chart.title);
  canvas.x_axis(across, chart.axis);
  const auto lanes_per_name = static_cast<std::size_t>(std::ceil(kLineHeight / lane_height));
  for (std::size_t lane = 0; lane < chart.lanes.size(); lane += lanes_per_name)
    canvas.text({kLeft - 10, y_of(lane, 0.5)}, chart.lanes[lane], "end");
  for (const auto& [lane, series, start, end] : chart.spans) {
    const double x = across.pixel(start);
    canvas.bar(series, {x, y_of(lane, 0.15)}, std::max(across.pixel(end) - x, 0.1),
               lane_height * 0.7);
  }
  draw_legend(canvas, chart.series);
  return canvas.finish();
}

std::string escaped_markup(std::string_view text) {
  std::string xml;
  for (const char c : text)
    xml += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c);
  return xml;
}

std::string with_commas(std::uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

}  // namespace redoubt
