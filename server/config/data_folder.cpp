#include "server/config/data_folder.hpp"

#include <fmt/format.h>

#include "shared/platform/log.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::config {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFolderRemedy =
    "name a folder with --data-dir, or store nothing with --ephemeral";

// Each missing folder on the path is made private, and its name is synced. A folder that exists is
// left as it is.
std::error_code make_folders(const fs::path& folder) {
  std::error_code error;
  const fs::path whole = fs::absolute(folder, error);
  fs::path path = whole.root_path();
  for (const fs::path& name : whole.relative_path()) {
    const fs::path parent = path;
    path /= name;
    if (std::error_code unknown; fs::is_directory(path, unknown)) continue;
    if (!fs::create_directory(path, error)) {
      if (error) break;
      continue;  // another process has just made it
    }
    // Some mounted file systems have no modes, or cannot sync a folder.
    std::error_code no_modes;
    fs::permissions(path, fs::perms::owner_all, no_modes);
    if (no_modes) log::warn("{}: cannot make it private: {}", path.string(), no_modes.message());
    if (const Result<> synced = platform::sync_folder(parent); !synced) {
      log::warn("{}", synced.error().message());
    }
  }
  return error;
}

// A cluster can do without its caches.
void share_data_folder(const fs::path& folder) {
  if (const std::error_code error = make_folders(folder)) {
    log::warn("{}: cannot make the data folder: {}", folder.string(), error.message());
  } else if (std::error_code absent; fs::exists(folder / kLockFile, absent)) {
    log::info(
        "{} has a single server's data, which the cluster has only after `redoubt admin import`",
        folder.string());
  }
}

}  // namespace

// The XDG specification says to ignore a relative path.
fs::path state_folder(const Environment& environment) {
  for (const auto [variable, below] :
       {platform::StateLocation{"XDG_STATE_HOME", "redoubt"}, platform::state_location()}) {
    const fs::path base = read_variable(variable, environment).value_or("");
    if (base.is_absolute()) return base / below;
  }
  return {};
}

Result<> check_has_data_folder(const Settings& settings) {
  if (settings.ephemeral || !settings.data_dir.empty() || !settings.database_url.empty()) return {};
  return fail("",
              fmt::format("there is no default data folder, since neither {} nor XDG_STATE_HOME is "
                          "set to an absolute path",
                          platform::state_location().variable),
              kFolderRemedy);
}

Result<FolderClaim> claim_data_folder(const Settings& settings) {
  if (const Result<> found = check_has_data_folder(settings); !found) return fail(found.error());
  if (settings.ephemeral) {
    log::info("ephemeral: matches end with the server, and none is recorded");
    return nullptr;
  }
  const fs::path folder = settings.data_dir;
  if (!settings.database_url.empty()) {
    if (!folder.empty()) share_data_folder(folder);
    return nullptr;
  }
  if (const std::error_code error = make_folders(folder)) {
    return fail(folder.string(), "cannot make the data folder: " + error.message(), kFolderRemedy);
  }
  Result<FolderClaim> claim = platform::AppendFile::open(folder / kLockFile);
  if (!claim) return fail(claim.error().place, claim.error().cause, kFolderRemedy);
  if (!(*claim)->try_lock()) {
    return fail(
        folder.string(), "another server is using this data folder",
        "stop it first, or start this one with a --data-dir of its own or with --ephemeral");
  }
  log::info("the data folder is {}", folder.string());
  return claim;
}

}  // namespace redoubt::config
