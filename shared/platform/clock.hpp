// The clock of deadlines and time-outs. Most code is told the time, so that tests can set it.
#pragma once

#include <chrono>

namespace redoubt {

using Clock = std::chrono::steady_clock;

}  // namespace redoubt
