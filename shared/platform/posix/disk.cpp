#include "shared/platform/disk.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

#include "shared/platform/os_differences.hpp"
#include "shared/platform/posix/kernel.hpp"
#include "shared/platform/system.hpp"

namespace redoubt::platform {
namespace {

namespace fs = std::filesystem;

tl::unexpected<Error> failure(const fs::path& path, const std::string& verb) {
  const int number = errno;
  return fail(path.string(), "cannot " + verb + ": " + std::generic_category().message(number));
}

}  // namespace

Result<std::unique_ptr<AppendFile>> AppendFile::open(const fs::path& path,
                                                     std::uint64_t keep_bytes) {
  std::signal(SIGXFSZ, SIG_IGN);  // so that a limit on file size fails a write, like a full disk
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (descriptor < 0) return failure(path, "open the file");
  auto file = std::make_unique<AppendFile>(path, descriptor);
  if (ftruncate(descriptor, static_cast<off_t>(keep_bytes)) != 0) return failure(path, "cut it");
  return file;
}

AppendFile::AppendFile(fs::path path, int descriptor)
    : path_(std::move(path)), descriptor_(descriptor) {}

AppendFile::~AppendFile() { close(descriptor_); }

Result<> AppendFile::append(std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return failure(path_, "write");
    if (written > 0) bytes = bytes.subspan(static_cast<std::size_t>(written));
  }
  return {};
}

Result<> AppendFile::sync() {
  if (!kernel::sync(descriptor_)) return failure(path_, "sync");
  return {};
}

bool AppendFile::try_lock() { return flock(descriptor_, LOCK_EX | LOCK_NB) == 0; }

Result<> sync_folder(const fs::path& folder) {
  const int descriptor = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return failure(folder, "open the folder");
  return AppendFile(folder, descriptor).sync();
}

Result<> rename_over(const fs::path& from, const fs::path& to) {
  if (rename(from.c_str(), to.c_str()) != 0) return failure(to, "replace the file");
  return {};
}

bool others_can_read(const fs::path& file) {
  std::error_code error;
  const fs::perms granted = fs::status(file, error).permissions();
  return !error && (granted & (fs::perms::group_all | fs::perms::others_all)) != fs::perms::none;
}

void drop_inherited_access(const fs::path& /*file*/) {}

}  // namespace redoubt::platform
