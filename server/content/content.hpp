// Finds maps and rules by name: those bundled in the binary, and an operator's own files.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "server/game/settings.hpp"
#include "server/terrain/map.hpp"
#include "shared/core/embedded.hpp"
#include "shared/core/result.hpp"

namespace redoubt::content {

inline constexpr std::string_view kDefaultMap = "meadow";

// These two are in alphabetical order.
[[nodiscard]] std::vector<std::string> names_of(EmbeddedFiles files);
[[nodiscard]] std::vector<std::string> bundled_maps();
// The first of a game's own maps, or else kDefaultMap.
[[nodiscard]] std::string default_map(EmbeddedFiles own);

// A word with no dot or slash is a bundled name, and anything else a path.
[[nodiscard]] bool is_path(std::string_view word);
// These open files, so pass only operator input, or a client's string if it is a bundled name.
// `own` are a game's further bundled maps.
[[nodiscard]] Result<terrain::Map> load_map(std::string_view name_or_path, EmbeddedFiles own = {});
[[nodiscard]] Result<game::RulesText> read_rules(EmbeddedFiles bundled,
                                                 std::string_view name_or_path);

enum class FileKind { map, rules };

inline constexpr std::size_t kMaxFolderFiles = 256;  // of one kind
inline constexpr std::size_t kMaxFolderEntries = 4096;

// These two are within a data folder.
inline constexpr std::string_view kMapsFolder = "maps";
[[nodiscard]] std::filesystem::path rules_folder(std::string_view game);

// The rules' own file, and then the script that it names, whether or not they exist.
[[nodiscard]] std::vector<std::filesystem::path> files_of_rules(const std::filesystem::path& path);

[[nodiscard]] bool is_missing(const std::filesystem::path& path);
// In order, without subfolders and hidden files.
[[nodiscard]] Result<std::vector<std::filesystem::path>> files_in(
    const std::filesystem::path& folder);

// The maps or the rules that an operator has put in a folder, ordered by name in any letter case.
// No two have the same name: of ford.toml and ford.png, the map is the first. Left out are
// subfolders, hidden files, the terrain files of TOML maps, and TOML files of the other kind.
[[nodiscard]] Result<std::vector<std::filesystem::path>> list_folder(
    const std::filesystem::path& folder, FileKind kind);

}  // namespace redoubt::content
