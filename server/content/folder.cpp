#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "server/content/content.hpp"
#include "server/terrain/ground_image.hpp"
#include "server/terrain/map_file.hpp"
#include "shared/core/text.hpp"
#include "shared/core/toml_table.hpp"

namespace redoubt::content {
namespace {

namespace fs = std::filesystem;

// Among files with the same name, the lowest rank wins. kMapExtensions.size() means that the file
// is not of this kind.
std::size_t rank_of(const fs::path& path, FileKind kind) {
  const auto& known = terrain::kMapExtensions;
  const auto found = std::ranges::find(known, lower_case(path.extension().string()));
  return kind == FileKind::map || found == known.begin() ? found - known.begin() : known.size();
}

Result<std::vector<fs::path>> candidates_in(const fs::path& folder, FileKind kind) {
  Result<std::vector<fs::path>> files = files_in(folder);
  if (!files) return files;
  std::vector<fs::path> paths = std::move(*files);
  std::erase_if(paths, [kind](const fs::path& path) {
    return rank_of(path, kind) == terrain::kMapExtensions.size();
  });
  std::ranges::sort(paths, {},
                    [kind](const fs::path& path) { return std::pair(rank_of(path, kind), path); });
  return paths;
}

// Files that are not to be listed: the terrain and images of TOML maps, and TOML files of the other
// kind. One that cannot be read stays listed, so that loading it says what is wrong.
std::set<fs::path> passed_over(const std::vector<fs::path>& paths, FileKind kind) {
  std::set<fs::path> passed;
  for (const fs::path& path : paths) {
    if (rank_of(path, kind) != 0) continue;
    Result<TomlTable> file = terrain::read_toml_file(path);
    if (!file) continue;
    const bool is_map = file->has("terrain") || file->has("generator");
    const bool is_rules = file->has("enemy") || file->has("wave");
    if (is_map != is_rules && is_map != (kind == FileKind::map)) {
      passed.insert(path.lexically_normal());
    }
    passed.insert(terrain::terrain_path(file->table("terrain").text("file", ""), path.parent_path())
                      .lexically_normal());
    passed.insert(terrain::read_ground_image(*file, path.parent_path()).lexically_normal());
  }
  return passed;
}

}  // namespace

Result<std::vector<fs::path>> files_in(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::size_t entries = 0;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (++entries > kMaxFolderEntries) {
      return fail(folder.string(),
                  fmt::format("the folder has more than {} entries", kMaxFolderEntries),
                  "give maps and rules a folder of their own");
    }
    std::error_code ignored;
    const bool hidden = entry->path().filename().string().starts_with('.');
    if (!hidden && !entry->is_directory(ignored)) paths.push_back(*entry);
  }
  if (error) return fail(folder.string(), "cannot read the folder: " + error.message());
  std::ranges::sort(paths);
  return paths;
}

bool is_missing(const fs::path& path) {
  std::error_code ignored;
  return fs::status(path, ignored).type() == fs::file_type::not_found;
}

fs::path rules_folder(std::string_view game) {
  return game == game::kDefaultGame ? fs::path("rules") : fs::path("rules") / game;
}

std::vector<fs::path> files_of_rules(const fs::path& path) {
  Result<TomlTable> file = terrain::read_toml_file(path);
  const std::string script = file ? file->text("script", "") : "";
  if (script.empty()) return {path};
  return {path, terrain::terrain_path(script, path.parent_path())};
}

Result<std::vector<fs::path>> list_folder(const fs::path& folder, FileKind kind) {
  const Result<std::vector<fs::path>> candidates = candidates_in(folder, kind);
  if (!candidates) return fail(candidates.error());
  const std::set<fs::path> passed = passed_over(*candidates, kind);
  std::map<std::string, fs::path> by_name;
  for (const fs::path& path : *candidates) {
    if (!passed.contains(path.lexically_normal())) {
      by_name.emplace(lower_case(path.stem().string()), path);
    }
  }
  if (by_name.size() > kMaxFolderFiles) {
    return fail(folder.string(),
                fmt::format("the folder has {} {}, and the limit is {}", by_name.size(),
                            kind == FileKind::map ? "maps" : "rules files", kMaxFolderFiles));
  }
  std::vector<fs::path> listed;
  listed.reserve(by_name.size());
  for (auto& [name, path] : by_name) listed.push_back(std::move(path));
  return listed;
}

}  // namespace redoubt::content
