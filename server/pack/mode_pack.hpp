// A mode in one file: rules, their script, and any maps with their terrain. See docs/storage.md.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "shared/core/file.hpp"
#include "shared/core/result.hpp"

namespace redoubt::pack {

inline constexpr std::string_view kExtension = ".rdm";
inline constexpr std::string_view kModesFolder = "modes";  // within a data folder

inline constexpr std::size_t kMaxPacks = 64;  // in a folder, and in a cluster
inline constexpr std::size_t kMaxMaps = 16;
inline constexpr std::size_t kMaxFiles = 128;
inline constexpr std::size_t kMaxPathBytes = 200;
inline constexpr std::size_t kMaxContentBytes = 64 * kMebibyte;  // of its files together
inline constexpr std::size_t kMaxPackBytes = kMaxContentBytes + kMebibyte;

// Paths are as in a data folder, with forward slashes.
struct ModePack {
  std::string game;
  std::string rules;  // "rules/siege.toml"
  std::vector<std::string> maps;
  std::map<std::string, std::string> files;  // the bytes at each path

  bool operator==(const ModePack&) const = default;
};

// An error has no place.
[[nodiscard]] Result<> check_size(const ModePack& pack);
// Checks the size, and that each path is a portable one below maps/ or rules/. An error has no
// place.
[[nodiscard]] Result<> check_layout(const ModePack& pack);

// The bytes of its file. The same pack always gives the same bytes.
[[nodiscard]] std::string encode(const ModePack& pack);
// What it returns has passed check_layout(). `place` names the bytes in errors.
[[nodiscard]] Result<ModePack> decode(std::string_view bytes, const std::string& place);
[[nodiscard]] Result<ModePack> read_pack(const std::filesystem::path& path);

// The name that the rules or the map at this path are offered under.
[[nodiscard]] std::string offered_name(const std::filesystem::path& path);

// The packs in a folder. Of those whose names differ only in letter case, it lists the first.
[[nodiscard]] Result<std::vector<std::filesystem::path>> list_packs(
    const std::filesystem::path& folder);

}  // namespace redoubt::pack
