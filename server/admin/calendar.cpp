#include "server/admin/calendar.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>

namespace redoubt::admin {

UnixTime unix_now() { return std::time(nullptr); }

std::string iso_time(UnixTime time) {
  // The operator may have edited the database, and gmtime throws on an out-of-range year.
  constexpr UnixTime kEndOf9999 = 253'402'300'799;
  return fmt::format("{:%FT%TZ}", fmt::gmtime(std::clamp<UnixTime>(time, 0, kEndOf9999)));
}

}  // namespace redoubt::admin
