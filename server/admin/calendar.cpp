#include "server/admin/calendar.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <chrono>
#include <ctime>

#include "shared/core/text.hpp"

namespace redoubt::admin {
namespace {

constexpr std::size_t kDateLength = 10;

}  // namespace

UnixTime unix_now() { return std::time(nullptr); }

std::string iso_time(UnixTime time) {
  // The operator may have edited the database, and gmtime throws on an out-of-range year.
  constexpr UnixTime kEndOf9999 = 253'402'300'799;
  return fmt::format("{:%FT%TZ}", fmt::gmtime(std::clamp<UnixTime>(time, 0, kEndOf9999)));
}

std::string iso_date(Day day) { return iso_time(day * kDayS).substr(0, kDateLength); }

std::optional<Day> parse_date(std::string_view text) {
  if (text.size() != kDateLength) return std::nullopt;
  const auto field = [&](std::size_t from, std::size_t length) {
    return static_cast<int>(parse_integer(text.substr(from, length)).value_or(0));
  };
  const std::chrono::year_month_day date =
      std::chrono::year(field(0, 4)) / field(5, 2) / field(8, 2);
  if (!date.ok()) return std::nullopt;
  const Day day = std::chrono::sys_days(date).time_since_epoch().count();
  return iso_date(day) == text ? std::optional(day) : std::nullopt;
}

}  // namespace redoubt::admin
