// Calendar time, as bans and records keep it.
#pragma once

#include <cstdint>
#include <string>

namespace redoubt::admin {

// Seconds since 1970, in UTC.
using UnixTime = std::int64_t;

[[nodiscard]] UnixTime unix_now();
// "2026-03-01T18:30:00Z"
[[nodiscard]] std::string iso_time(UnixTime time);

}  // namespace redoubt::admin
