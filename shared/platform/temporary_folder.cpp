#include "shared/platform/temporary_folder.hpp"

#include <fmt/format.h>

#include <random>

namespace redoubt::platform {

Result<std::unique_ptr<TemporaryFolder>> TemporaryFolder::make(std::string_view prefix) {
  std::error_code error;
  std::random_device entropy;
  std::filesystem::path path = std::filesystem::temp_directory_path(error) /
                               fmt::format("{}-{:08x}{:08x}", prefix, entropy(), entropy());
  if (error || !std::filesystem::create_directory(path, error)) {
    return fail(std::string(prefix), "cannot make a temporary folder: " + error.message(),
                "set TMPDIR to a folder that can be written");
  }
  return std::unique_ptr<TemporaryFolder>(new TemporaryFolder(std::move(path)));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace redoubt::platform
