// Turns a PNG heightmap into ground. The top left pixel is at (0, 0), and brighter is higher.
#pragma once

#include <optional>
#include <string_view>

#include "server/terrain/terrain.hpp"
#include "shared/core/result.hpp"

namespace redoubt::terrain {

// An image has no units, so what is not given here is chosen to make the ground playable.
struct HeightmapScale {
  std::optional<float> metres_per_pixel;
  std::optional<float> white_m;  // the height of white, where black is zero
};

[[nodiscard]] Result<Terrain> parse_heightmap(std::string_view bytes, std::string_view source,
                                              const HeightmapScale& scale = {});

}  // namespace redoubt::terrain
