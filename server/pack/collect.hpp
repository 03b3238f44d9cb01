// Gathers a mode's files into a pack.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "server/pack/mode_pack.hpp"

namespace redoubt::pack {

// Reads the rules, the maps and every file that they name, which must be in or below the folder of
// the file that names it, even after symbolic links are followed. The result has passed
// check_layout().
[[nodiscard]] Result<ModePack> collect(std::string_view game, const std::filesystem::path& rules,
                                       const std::vector<std::filesystem::path>& maps);

}  // namespace redoubt::pack
