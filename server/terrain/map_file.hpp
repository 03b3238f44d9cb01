// Reads maps: Redoubt's own TOML format, and bare terrain files.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "server/terrain/map.hpp"
#include "shared/core/result.hpp"
#include "shared/core/toml_table.hpp"

namespace redoubt::terrain {

inline constexpr std::size_t kMaxSpawns = 16;
// The first is Redoubt's own, and the others are terrain files.
inline constexpr std::array<std::string_view, 6> kMapExtensions{".toml", ".glb", ".gltf",
                                                                ".obj",  ".map", ".png"};

// Chooses by extension, in any letter case.
[[nodiscard]] Result<Map> load_map(const std::filesystem::path& path);

// A TOML map. A terrain file that it names is looked for from the folder.
[[nodiscard]] Result<Map> parse_map(std::string_view text, std::string name, std::string source,
                                    const std::filesystem::path& folder);

// The map's own file, and then its terrain, ground image and glTF buffers, whether or not they
// exist. Of a bad map it gives as many as it can tell.
[[nodiscard]] std::vector<std::filesystem::path> files_of_map(const std::filesystem::path& path);

[[nodiscard]] Result<TomlTable> read_toml_file(const std::filesystem::path& path);

// Where the terrain file is that a TOML map in the folder names.
[[nodiscard]] std::filesystem::path terrain_path(std::string name,
                                                 const std::filesystem::path& folder);

}  // namespace redoubt::terrain
