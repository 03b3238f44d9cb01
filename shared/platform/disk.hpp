// Files that must survive a crash: unbuffered appends, syncs, atomic replacement and a lock.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "shared/core/result.hpp"

namespace redoubt::platform {

// An append-only file, created readable only by its owner. One thread may sync while another
// appends.
class AppendFile {
 public:
  // Creates the file if necessary, and truncates it to the given size.
  [[nodiscard]] static Result<std::unique_ptr<AppendFile>> open(const std::filesystem::path& path,
                                                                std::uint64_t keep_bytes = 0);

  AppendFile(std::filesystem::path path, int descriptor);
  AppendFile(const AppendFile&) = delete;
  AppendFile& operator=(const AppendFile&) = delete;
  ~AppendFile();

  // On success the bytes outlive this process. On failure some of them may have been written.
  [[nodiscard]] Result<> append(std::span<const std::uint8_t> bytes);
  // On success, everything appended so far is durable.
  [[nodiscard]] Result<> sync();
  // Returns false if another process holds the lock. The lock lasts until the file is closed.
  [[nodiscard]] bool try_lock();

 private:
  std::filesystem::path path_;
  int descriptor_;
};

// Makes the folder's entries durable.
[[nodiscard]] Result<> sync_folder(const std::filesystem::path& folder);

// After a crash at any moment, the file is either unchanged or complete.
[[nodiscard]] Result<> replace_file(const std::filesystem::path& path,
                                    std::span<const std::uint8_t> bytes);

}  // namespace redoubt::platform
