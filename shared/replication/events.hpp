// One region's events in one snapshot. They have no baseline, so every rate shares them.
#pragma once

#include <span>
#include <vector>

#include "shared/replication/bits.hpp"
#include "shared/replication/entities.hpp"

namespace redoubt::replication {

// Writes nothing if there are none. Those past kMaxRecordEvents are left out.
void write_events(std::span<const Event> events, Tick now, Vec2 centre, Bytes& payload);

// Adds them to `events`; or adds none and returns false, if the payload is corrupt.
[[nodiscard]] bool read_events(std::span<const std::uint8_t> payload, Tick now, Vec2 centre,
                               std::vector<Event>& events);

}  // namespace redoubt::replication
