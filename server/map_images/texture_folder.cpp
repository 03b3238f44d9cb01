#include "server/map_images/texture_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "server/texture/dds.hpp"
#include "shared/core/file.hpp"
#include "shared/core/hash.hpp"
#include "shared/platform/disk.hpp"

namespace redoubt::map_images {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxTextureBytes = 16 * kMebibyte;
constexpr std::size_t kHashDigits = 16;

// Any bytes are valid blocks, so only a checksum shows damage. Putting it in the name keeps the
// file a standard DDS.
std::string name_of(std::uint64_t key, std::span<const std::uint8_t> dds) {
  return fmt::format("{:016x}-{:016x}.dds", key, hash_bytes(std::as_bytes(dds)));
}

// Includes drafts left by a crash, but not the operator's other files.
std::vector<fs::path> textures_in(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    const std::size_t stem = name.find_first_not_of("0123456789abcdef-");
    if (stem != (2 * kHashDigits) + 1) continue;
    if (name.substr(stem) == ".dds" || name.substr(stem) == ".dds.part") paths.push_back(*entry);
  }
  return paths;
}

void trim_to(const fs::path& folder, std::uint64_t max_bytes) {
  std::error_code error;
  std::vector<std::pair<fs::file_time_type, fs::path>> by_age;
  for (fs::path& path : textures_in(folder)) {
    const fs::file_time_type used = fs::last_write_time(path, error);
    by_age.emplace_back(used, std::move(path));
  }
  std::ranges::sort(by_age, std::greater{});
  std::uint64_t bytes = 0;
  for (const auto& [used, path] : by_age) {
    const std::uint64_t size = fs::file_size(path, error);
    if (!error) bytes += size;
    if (bytes > max_bytes) fs::remove(path, error);
  }
}

}  // namespace

TextureFolder::TextureFolder(fs::path path, std::uint64_t max_bytes)
    : path_(std::move(path)), max_bytes_(max_bytes) {
  std::error_code ignored;
  for (const fs::path& file : textures_in(path_)) {
    if (file.extension() == ".part") fs::remove(file, ignored);
  }
}

std::optional<std::vector<std::uint8_t>> TextureFolder::find(std::uint64_t key) const {
  if (path_.empty()) return std::nullopt;
  const std::string prefix = fmt::format("{:016x}", key);
  for (const fs::path& path : textures_in(path_)) {
    if (!path.filename().string().starts_with(prefix)) continue;
    const std::string bytes = read_file(path, kMaxTextureBytes).value_or("");
    std::vector<std::uint8_t> dds(bytes.begin(), bytes.end());
    std::error_code ignored;
    if (path.filename().string() == name_of(key, dds) && texture::read_layout(dds)) {
      fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
      return dds;
    }
    fs::remove(path, ignored);
  }
  return std::nullopt;
}

Result<> TextureFolder::keep(std::uint64_t key, std::span<const std::uint8_t> dds) const {
  if (path_.empty()) return {};
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) return fail(path_.string(), "cannot make the folder: " + error.message());
  trim_to(path_, max_bytes_ - std::min<std::uint64_t>(max_bytes_, dds.size()));
  return platform::replace_file(path_ / name_of(key, dds), dds);
}

}  // namespace redoubt::map_images
