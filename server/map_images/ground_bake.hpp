// Makes the ground texture of a map, from its own image or else by painting it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <stop_token>
#include <vector>

#include "server/host/catalog.hpp"
#include "server/map_images/texture_folder.hpp"

namespace redoubt::map_images {

// Part of every cache key. Raise it whenever the same map would bake to different bytes.
inline constexpr std::uint64_t kBakeVersion = 1;

struct GroundTexture {
  std::vector<std::uint8_t> dds;  // with mipmaps, and sides that are powers of two
  bool painted = true;
};

// Null if the path is empty.
[[nodiscard]] std::shared_ptr<const host::GroundImage> read_ground_image(
    const std::filesystem::path& path);

// Works on the calling thread, and only if the folder lacks the texture. `image` may be null, and
// one that cannot be read is logged and passed over. It fails only when it is stopped.
[[nodiscard]] Result<GroundTexture> bake_texture(const host::LoadedMap& ground,
                                                 const host::GroundImage* image, int max_side,
                                                 const TextureFolder& folder,
                                                 const std::stop_token& stop = {});

// A hash of a map that a client can work out from its Welcome, as docs/protocol.md lays down. It
// tells the map that is hosted now from an earlier one of the same name.
[[nodiscard]] std::uint32_t shape_of(const stream::MapInfo& map);

}  // namespace redoubt::map_images
