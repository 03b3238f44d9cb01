// Short rays against the scenery, such as a wheel's.
#pragma once

#include <optional>

#include "server/physics/scenery.hpp"

namespace redoubt::physics {

// The ground is taken to be the plane under the ray's end, so the ray must be short or upright.
[[nodiscard]] std::optional<Hit> cast_ray(const Scenery& scenery, Vec3 from, Vec3 travel);

}  // namespace redoubt::physics
