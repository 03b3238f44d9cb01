#include "shared/platform/input_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace redoubt::platform {
namespace {

namespace fs = std::filesystem;

tl::unexpected<Error> read_failure(const fs::path& path) {
  const int number = errno;
  return fail(path.string(), "cannot read the file: " + std::generic_category().message(number));
}

}  // namespace

Result<std::unique_ptr<InputFile>> InputFile::open(const fs::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0 && errno == ENOENT) return nullptr;
  if (descriptor < 0) return read_failure(path);
  auto file = std::make_unique<InputFile>(path, descriptor);
  struct stat status{};
  if (fstat(descriptor, &status) != 0) return read_failure(path);
  file->attributes_ = {static_cast<std::uint64_t>(status.st_size), status.st_mtime, status.st_uid,
                       status.st_gid};
  return file;
}

InputFile::InputFile(fs::path path, int descriptor)
    : path_(std::move(path)), descriptor_(descriptor) {}

InputFile::~InputFile() { close(descriptor_); }

bool InputFile::try_lock() { return flock(descriptor_, LOCK_SH | LOCK_NB) == 0; }

Result<std::size_t> InputFile::read(std::span<std::uint8_t> into) {
  while (true) {
    const ssize_t count = ::read(descriptor_, into.data(), into.size());
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno != EINTR) return read_failure(path_);
  }
}

}  // namespace redoubt::platform
