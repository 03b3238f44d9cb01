#include <system_error>

#include "shared/platform/disk.hpp"
#include "shared/platform/system.hpp"

namespace redoubt::platform {

Result<> replace_file(const std::filesystem::path& path, std::span<const std::uint8_t> bytes) {
  const std::filesystem::path draft = std::filesystem::path(path) += ".part";
  Result<> done = AppendFile::open(draft).and_then([&](const std::unique_ptr<AppendFile>& file) {
    return file->append(bytes).and_then([&] { return file->sync(); });
  });
  if (done) done = rename_over(draft, path);
  if (done) return sync_folder(path.has_parent_path() ? path.parent_path() : ".");
  std::error_code ignored;
  std::filesystem::remove(draft, ignored);
  return done;
}

}  // namespace redoubt::platform
