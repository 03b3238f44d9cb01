#include "server/terrain/ground_image.hpp"

#include "server/terrain/map_file.hpp"
#include "shared/core/text.hpp"

namespace redoubt::terrain {

namespace fs = std::filesystem;

fs::path read_ground_image(TomlTable file, const fs::path& folder) {
  constexpr std::string_view kKey = "ground_image";
  if (!file.has(kKey)) return {};
  const std::string name = file.text(kKey);
  const fs::path within = terrain_path(name, {}).lexically_normal();
  const std::string extension = lower_case(within.extension().string());
  std::error_code unreadable;
  if (extension != ".png" && extension != ".jpg" && extension != ".jpeg") {
    file.reject(kKey, quote(name) + " is not a .png, .jpg or .jpeg file");
  } else if (within.has_root_path() || *within.begin() == "..") {
    // The image is sent to players, so a third-party map must not reach the operator's other files.
    file.reject(kKey, quote(name) + " is outside the map's folder", "move it there, or below");
  } else if (!fs::exists(folder / within, unreadable) && !unreadable) {
    file.reject(kKey, "there is no file " + quote(name), "its path starts at the map's folder");
  } else {
    return folder / within;
  }
  return {};
}

fs::path ground_image_of(const fs::path& map_file) {
  if (lower_case(map_file.extension().string()) != kMapExtensions.front()) return {};
  const Result<TomlTable> file = read_toml_file(map_file);
  return file ? read_ground_image(*file, map_file.parent_path()) : fs::path();
}

}  // namespace redoubt::terrain
