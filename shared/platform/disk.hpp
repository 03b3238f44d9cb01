// Files that must survive a crash: unbuffered appends, syncs, atomic replacement and a lock.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "shared/core/result.hpp"

namespace redoubt::platform {

// A file that is written at its end. If it is made here, only its owner can read it. One thread may
// sync while another appends.
class AppendFile {
 public:
  // Makes it if need be, and cuts it to that size.
  [[nodiscard]] static Result<std::unique_ptr<AppendFile>> open(const std::filesystem::path& path,
                                                                std::uint64_t keep_bytes = 0);

  AppendFile(std::filesystem::path path, int descriptor);
  AppendFile(const AppendFile&) = delete;
  AppendFile& operator=(const AppendFile&) = delete;
  ~AppendFile();

  // On success the bytes outlive this process. On failure some of them may have been written.
  [[nodiscard]] Result<> append(std::span<const std::uint8_t> bytes);
  // On success what was appended outlives a power cut.
  [[nodiscard]] Result<> sync();
  // False if another process has the lock. It lasts until the file is closed.
  [[nodiscard]] bool try_lock();

 private:
  std::filesystem::path path_;
  int descriptor_;
};

// Makes the names in a folder outlive a power cut.
[[nodiscard]] Result<> sync_folder(const std::filesystem::path& folder);

// After a crash at any moment, the file is either as it was or whole.
[[nodiscard]] Result<> replace_file(const std::filesystem::path& path,
                                    std::span<const std::uint8_t> bytes);

}  // namespace redoubt::platform
