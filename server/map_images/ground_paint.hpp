// Paints a map's ground as seen from above, from its heights, slopes, routes and what stands on it.
#pragma once

#include "server/map_images/ground_features.hpp"
#include "server/texture/image.hpp"

namespace redoubt::map_images {

// It is stretched over the whole map, with x to the right and z down. The sun is left to the
// client.
[[nodiscard]] texture::Image paint_ground(const GroundPlan& plan, texture::Size size, Fork& fork);

}  // namespace redoubt::map_images
