#include "shared/platform/disk.hpp"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <utility>

#include "shared/platform/os_differences.hpp"
#include "shared/platform/system.hpp"
#include "shared/platform/windows/api.hpp"
#include "shared/platform/windows/file_access.hpp"

namespace redoubt::platform {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxWriteBytes = std::size_t{1} << 30U;

HANDLE handle_of(int descriptor) {
  return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

// Others may read, rename and delete it meanwhile, as on the other systems.
Result<std::unique_ptr<AppendFile>> AppendFile::open(const fs::path& path,
                                                     std::uint64_t keep_bytes) {
  const Descriptor owner_only = owner_only_descriptor();
  if (!owner_only) return last_failure(path, "cannot make its permissions");
  SECURITY_ATTRIBUTES attributes{sizeof(SECURITY_ATTRIBUTES), owner_only.get(), FALSE};
  Handle handle = own(CreateFileW(path.c_str(), GENERIC_WRITE,
                                  FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                  &attributes, OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr));
  if (!handle) return last_failure(path, "cannot open the file");
  if (GetLastError() == ERROR_ALREADY_EXISTS) drop_inherited_access(path);
  const LARGE_INTEGER end{.QuadPart = static_cast<LONGLONG>(keep_bytes)};
  if (!SetFilePointerEx(handle.get(), end, nullptr, FILE_BEGIN) || !SetEndOfFile(handle.get()))
    return last_failure(path, "cannot cut it");
  const int descriptor = _open_osfhandle(reinterpret_cast<std::intptr_t>(handle.get()), _O_WRONLY);
  if (descriptor < 0) return fail(path.string(), "cannot open the file: Too many open files");
  std::ignore = handle.release();
  return std::make_unique<AppendFile>(path, descriptor);
}

AppendFile::AppendFile(fs::path path, int descriptor)
    : path_(std::move(path)), descriptor_(descriptor) {}

AppendFile::~AppendFile() { _close(descriptor_); }

Result<> AppendFile::append(std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    const auto size = static_cast<DWORD>(std::min(bytes.size(), kMaxWriteBytes));
    DWORD written = 0;
    if (!WriteFile(handle_of(descriptor_), bytes.data(), size, &written, nullptr))
      return last_failure(path_, "cannot write");
    bytes = bytes.subspan(written);
  }
  return {};
}

Result<> AppendFile::sync() {
  if (!FlushFileBuffers(handle_of(descriptor_))) return last_failure(path_, "cannot sync");
  return {};
}

// Windows locks block readers too, so this locks one byte far beyond the file's end.
bool AppendFile::try_lock() { return LockFile(handle_of(descriptor_), 0, MAXLONG, 1, 0) != FALSE; }

// NTFS journals names itself, and rename_over writes through.
Result<> sync_folder(const fs::path& /*folder*/) { return {}; }

Result<> rename_over(const fs::path& from, const fs::path& to) {
  if (!MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
    return last_failure(to, "cannot replace the file");
  return {};
}

}  // namespace redoubt::platform
