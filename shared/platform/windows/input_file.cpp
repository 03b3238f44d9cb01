#include "shared/platform/input_file.hpp"

#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <tuple>
#include <utility>

#include "shared/platform/windows/api.hpp"

namespace redoubt::platform {
namespace {

namespace fs = std::filesystem;

tl::unexpected<Error> failure(const fs::path& path) {
  const int number = errno;
  return fail(path.string(), "cannot read the file: " + std::generic_category().message(number));
}

}  // namespace

// The standard library's streams would keep others from renaming or removing the file.
Result<std::unique_ptr<InputFile>> InputFile::open(const fs::path& path) {
  Handle handle = own(CreateFileW(path.c_str(), GENERIC_READ,
                                  FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                  OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr));
  if (!handle) {
    const DWORD reason = GetLastError();
    if (reason == ERROR_FILE_NOT_FOUND || reason == ERROR_PATH_NOT_FOUND) return nullptr;
    return last_failure(path, "cannot read the file");
  }
  const int descriptor = _open_osfhandle(reinterpret_cast<std::intptr_t>(handle.get()), _O_RDONLY);
  if (descriptor < 0) return failure(path);
  std::ignore = handle.release();
  auto file = std::make_unique<InputFile>(path, descriptor);
  struct _stat64 status{};
  if (_fstat64(descriptor, &status) != 0) return failure(path);
  file->attributes_ = {static_cast<std::uint64_t>(status.st_size), status.st_mtime, 0, 0};
  return file;
}

InputFile::InputFile(fs::path path, int descriptor)
    : path_(std::move(path)), descriptor_(descriptor) {}

InputFile::~InputFile() { _close(descriptor_); }

bool InputFile::try_lock() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  auto* const handle = reinterpret_cast<HANDLE>(_get_osfhandle(descriptor_));
  return LockFile(handle, 0, MAXLONG, 1, 0) != FALSE;
}

Result<std::size_t> InputFile::read(std::span<std::uint8_t> into) {
  const auto wanted = static_cast<unsigned>(std::min<std::size_t>(into.size(), INT_MAX));
  const int count = _read(descriptor_, into.data(), wanted);
  if (count < 0) return failure(path_);
  return static_cast<std::size_t>(count);
}

}  // namespace redoubt::platform
