#include "server/reload/footprint.hpp"

#include <fmt/format.h>

#include <span>

#include "server/terrain/ground_image.hpp"
#include "server/terrain/map_file.hpp"

namespace redoubt::reload {

Result<Footprint> footprint_of(const std::string& map_file) {
  return terrain::load_map(map_file).map([&](const terrain::Map& map) {
    const terrain::Terrain& land = map.terrain;
    std::error_code no_image;
    const std::uintmax_t image =
        std::filesystem::file_size(terrain::ground_image_of(map_file), no_image);
    const std::size_t geometry =
        std::span(land.ground.heights_m).size_bytes() + std::span(land.blocks).size_bytes() +
        std::span(land.mesh.vertices).size_bytes() + std::span(land.mesh.triangles).size_bytes();
    return Footprint{double{land.size_m.x} * land.size_m.z, geometry + (no_image ? 0 : image)};
  });
}

Result<> check_footprint(const Footprint& footprint, const Footprint& limit,
                         std::string_view what) {
  if (footprint.area_m2 > limit.area_m2) {
    return fail({}, fmt::format("{} cover more than {:.0f} square metres", what, limit.area_m2));
  }
  if (footprint.bytes > limit.bytes) {
    return fail({}, fmt::format("{} have more than {} MiB of geometry and ground images, with a "
                                "shared file counted for each map",
                                what, limit.bytes / kMebibyte));
  }
  return {};
}

}  // namespace redoubt::reload
