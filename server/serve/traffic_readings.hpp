// Hands the network layer's figures to the metrics, which know nothing of it.
#pragma once

#include "server/net/backend.hpp"
#include "server/telemetry/metrics.hpp"

namespace redoubt::serve {

// The fields that are not the network's are left for the caller to fill.
[[nodiscard]] telemetry::Readings readings_of(const net::Traffic& traffic);

}  // namespace redoubt::serve
