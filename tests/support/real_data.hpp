// Where to find real maps and meshes, which are not part of the project.
#pragma once

#include <cstdlib>
#include <filesystem>

namespace redoubt {

// It may not exist, and a test that needs it then skips.
inline std::filesystem::path real_data_folder() {
  const char* set = std::getenv("REDOUBT_TEST_DATA");  // NOLINT(concurrency-mt-unsafe)
  return set != nullptr ? set : "../shared/data";
}

}  // namespace redoubt
