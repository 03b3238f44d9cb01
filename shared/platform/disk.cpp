#include "shared/platform/disk.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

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
  if (fsync(descriptor_) != 0) return failure(path_, "sync");
  return {};
}

bool AppendFile::try_lock() { return flock(descriptor_, LOCK_EX | LOCK_NB) == 0; }

Result<> sync_folder(const fs::path& folder) {
  const int descriptor = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return failure(folder, "open the folder");
  return AppendFile(folder, descriptor).sync();
}

Result<> replace_file(const fs::path& path, std::span<const std::uint8_t> bytes) {
  const fs::path draft = fs::path(path) += ".part";
  Result<> done = AppendFile::open(draft).and_then([&](const std::unique_ptr<AppendFile>& file) {
    return file->append(bytes).and_then([&] { return file->sync(); });
  });
  if (done && rename(draft.c_str(), path.c_str()) != 0) done = failure(path, "replace the file");
  if (done) return sync_folder(path.has_parent_path() ? path.parent_path() : ".");
  unlink(draft.c_str());
  return done;
}

}  // namespace redoubt::platform
