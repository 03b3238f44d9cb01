// The preview image that players choose a map by. It needs no navmesh.
#pragma once

#include <string>

#include "server/terrain/map.hpp"
#include "shared/core/result.hpp"

namespace redoubt::map_images {

inline constexpr int kPreviewPixels = 256;  // on the longer side

// The bytes of a PNG file: the map from above in its theme, sunlit, with the base and spawns if it
// names them.
[[nodiscard]] Result<std::string> draw_preview(const terrain::Map& map);

}  // namespace redoubt::map_images
