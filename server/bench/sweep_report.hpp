// Formats a finished sweep as JSON, tables or a chart.
#pragma once

#include <span>
#include <string>

#include "server/bench/sweep.hpp"

namespace redoubt::bench {

inline constexpr std::string_view kSweepLegend =
    "Spread is the range of the rounds' mean ticks, as a share of their median. A speed-up marked "
    "~ "
    "is within the noise. One marked ? comes from a single round, which cannot show the noise.";

// The scene, and the settings that are not swept.
[[nodiscard]] std::string title_of(const Sweep& sweep);
// The settings that are.
[[nodiscard]] std::string label_of(const Sweep& sweep, const SweepPoint& point);
[[nodiscard]] std::string spread_text(const SweepPoint& point);
[[nodiscard]] std::string speed_up_text(const SweepPoint& point);

// There must be at least one point.
[[nodiscard]] nlohmann::ordered_json to_json(std::span<const SweepPoint> points);

// One table of whole ticks, and one of the mean time in each stage.
[[nodiscard]] std::string to_table(const Sweep& sweep, std::span<const SweepPoint> points);
// Draws lines against enemies or else threads, or bars if only schedules were swept. A single line
// against threads is projected beyond the machine's `cores`.
[[nodiscard]] std::string to_svg(const Sweep& sweep, std::span<const SweepPoint> points, int cores);

}  // namespace redoubt::bench
