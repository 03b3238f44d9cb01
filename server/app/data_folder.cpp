#include "server/app/data_folder.hpp"

#include <spdlog/spdlog.h>

namespace redoubt::app {

Result<FolderClaim> claim_data_folder(const std::filesystem::path& folder) {
  if (folder.empty()) {
    spdlog::info("no --data-dir: matches end with the server, and none is recorded");
    return nullptr;
  }
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return fail(folder.string(), "cannot make the data folder: " + error.message());
  Result<FolderClaim> claim = platform::AppendFile::open(folder / "lock");
  if (!claim || (*claim)->try_lock()) return claim;
  return fail(folder.string(), "another server is using this data folder",
              "stop it first, or give this one a folder of its own");
}

}  // namespace redoubt::app
