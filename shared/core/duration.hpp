// Lengths of time as people write them.
#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

#include "shared/core/result.hpp"

namespace redoubt {

enum class BareNumber : std::uint8_t { seconds, refused };

// "30s", "1m30s", "500ms", "1.5h", "7d", or perhaps a number of seconds. The caller checks the
// range; a blank text reads as zero. An error has no place.
[[nodiscard]] Result<std::chrono::duration<double>> parse_time_span(
    std::string_view text, BareNumber bare = BareNumber::seconds);

}  // namespace redoubt
