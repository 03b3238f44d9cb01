// The maps and rules bundled in the binary, and the way to load either those or a host's own files.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "server/games/defense/rules_file.hpp"
#include "server/terrain/map.hpp"
#include "shared/core/result.hpp"

namespace redoubt::content {

inline constexpr std::string_view kDefaultMap = "meadow";
inline constexpr std::string_view kDefaultRules = "classic";

// In alphabetical order.
[[nodiscard]] std::vector<std::string> bundled_maps();
[[nodiscard]] std::vector<std::string> bundled_rules();

// A word with no dot or slash is a bundled name, and anything else a path. So these open files:
// pass them what the host typed, and a client's word only if it is in a list above.
[[nodiscard]] Result<terrain::Map> load_map(std::string_view name_or_path);
[[nodiscard]] Result<defense::Rules> load_rules(std::string_view name_or_path);
// The text of rules that load, followed by that of the bundled rules that they borrow from.
[[nodiscard]] Result<std::vector<defense::RulesText>> load_rules_texts(std::string_view name_or_path);

enum class FileKind { map, rules };

inline constexpr std::size_t kMaxFolderFiles = 256;  // of one kind

// The maps or the rules that a host has put in a folder, ordered by name in any letter case. No two
// have the same name: of ford.toml and ford.png, the map is the first. Left out are subfolders,
// hidden files, the terrain files of TOML maps, and TOML files of the other kind.
[[nodiscard]] Result<std::vector<std::filesystem::path>> list_folder(
    const std::filesystem::path& folder, FileKind kind);

}  // namespace redoubt::content
