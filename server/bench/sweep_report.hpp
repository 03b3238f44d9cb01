// Formats a finished sweep as JSON, tables or a chart.
#pragma once

#include <span>
#include <string>

#include "server/bench/sweep.hpp"

namespace redoubt::bench {

[[nodiscard]] nlohmann::ordered_json to_json(std::span<const SweepPoint> points);
// One table of whole ticks, and one of the mean time in each stage.
[[nodiscard]] std::string to_table(const Sweep& sweep, std::span<const SweepPoint> points);
// Draws lines against enemies or else threads, or bars if only schedules were swept. A single line
// against threads is projected beyond the machine's `cores`.
[[nodiscard]] std::string to_svg(const Sweep& sweep, std::span<const SweepPoint> points, int cores);

}  // namespace redoubt::bench
