// The clock for deadlines and timeouts. Most code takes the time as a parameter, so that tests can
// set it.
#pragma once

#include <chrono>

namespace redoubt {

using Clock = std::chrono::steady_clock;

}  // namespace redoubt
