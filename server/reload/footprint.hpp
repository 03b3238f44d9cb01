// What the maps of mode packs keep in memory, and the limits on that.
#pragma once

#include <cstdint>
#include <string>

#include "server/terrain/terrain.hpp"
#include "shared/core/file.hpp"

namespace redoubt::reload {

struct Footprint {
  double area_m2 = 0;
  std::uint64_t bytes = 0;  // of geometry and ground images

  Footprint& operator+=(const Footprint& more) {
    area_m2 += more.area_m2;
    bytes += more.bytes;
    return *this;
  }
};

inline constexpr Footprint kMaxPackFootprint{double{terrain::kMaxSideM} * terrain::kMaxSideM,
                                             64 * kMebibyte};
inline constexpr Footprint kMaxFootprintOfAllPacks{2 * kMaxPackFootprint.area_m2, 128 * kMebibyte};

// Reads the map, and does not bake it.
[[nodiscard]] Result<Footprint> footprint_of(const std::string& map_file);

// `what` names the maps in the error, which has no place or remedy.
[[nodiscard]] Result<> check_footprint(const Footprint& footprint, const Footprint& limit,
                                       std::string_view what);

}  // namespace redoubt::reload
