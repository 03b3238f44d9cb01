// Calendar time, as bans and records keep it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace redoubt::admin {

// Seconds since 1970, in UTC.
using UnixTime = std::int64_t;

[[nodiscard]] UnixTime unix_now();
// "2026-03-01T18:30:00Z"
[[nodiscard]] std::string iso_time(UnixTime time);

// Days since 1970, in UTC.
using Day = std::int64_t;

inline constexpr UnixTime kDayS = 86'400;

[[nodiscard]] constexpr Day day_of(UnixTime time) { return time / kDayS; }
// The first day of that day's week. Day 0 was a Thursday.
[[nodiscard]] constexpr Day monday_of(Day day) { return day - ((day + 3) % 7); }
// "2026-03-01"
[[nodiscard]] std::string iso_date(Day day);
// Reads what iso_date() writes, and nothing else.
[[nodiscard]] std::optional<Day> parse_date(std::string_view text);

}  // namespace redoubt::admin
