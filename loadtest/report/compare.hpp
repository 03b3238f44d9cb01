// Sets two reports side by side, to show what changed and in which stage of the tick.
#pragma once

#include <string>

#include "loadtest/report/report.hpp"

namespace redoubt::loadtest {

// A table, and under it whatever makes the comparison unfair.
[[nodiscard]] std::string compare(const Report& before, const Report& after);

}  // namespace redoubt::loadtest
