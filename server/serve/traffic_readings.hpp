// Converts the network layer's counters to metrics readings, keeping the two independent.
#pragma once

#include "server/net/backend.hpp"
#include "server/telemetry/metrics.hpp"

namespace redoubt::serve {

// The fields that are not the network's are left for the caller to fill.
[[nodiscard]] telemetry::Readings readings_of(const net::Traffic& traffic);

}  // namespace redoubt::serve
