// The picture that a TOML map may name for its ground. It is no part of a Map, since the game never
// sees it and it is not stored with a match.
#pragma once

#include <filesystem>

#include "shared/core/toml_table.hpp"

namespace redoubt::terrain {

// These return an empty path if the map names none. The first notes any problem in `file`.
std::filesystem::path read_ground_image(TomlTable file, const std::filesystem::path& folder);
// The ground image of a map file, which must be valid.
[[nodiscard]] std::filesystem::path ground_image_of(const std::filesystem::path& map_file);

}  // namespace redoubt::terrain
