// Lengths of time as people write them.
#pragma once

#include <chrono>
#include <string_view>

#include "shared/core/result.hpp"

namespace redoubt {

// "30s", "1m30s", "500ms", "1.5h", "7d", or a number of seconds. The caller checks the range; a
// blank text reads as zero. An error has no place.
[[nodiscard]] Result<std::chrono::duration<double>> parse_time_span(std::string_view text);

}  // namespace redoubt
