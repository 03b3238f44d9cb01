// The file operations used to store matches. Tests substitute a simulated disk that fills up, flips
// bits and loses power.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "server/store/records.hpp"

namespace redoubt::store {

// A power cut may lose anything unsynced: a file's bytes until the file is synced, and a created,
// renamed or removed name until its folder is synced. Thread-safe.
class FileSystem {
 public:
  using Path = std::filesystem::path;

  class File {
   public:
    File() = default;
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    virtual ~File() = default;

    // On failure some of the bytes may have been written.
    [[nodiscard]] virtual Result<> append(ByteView bytes) = 0;
    [[nodiscard]] virtual Result<> sync() = 0;
  };

  struct Child {
    Path path;
    bool is_folder = false;
    std::uintmax_t bytes = 0;
  };

  FileSystem() = default;
  FileSystem(const FileSystem&) = delete;
  FileSystem& operator=(const FileSystem&) = delete;
  virtual ~FileSystem() = default;

  // Creates the file if necessary, and truncates it to `keep_bytes`.
  [[nodiscard]] virtual Result<std::unique_ptr<File>> open(const Path& file,
                                                           std::uint64_t keep_bytes) = 0;
  [[nodiscard]] virtual Result<Bytes> read(const Path& file) = 0;
  // A folder that does not exist is empty.
  [[nodiscard]] virtual Result<std::vector<Child>> list(const Path& folder) = 0;
  [[nodiscard]] virtual bool exists(const Path& path) = 0;
  // Succeeds if the folder already exists.
  [[nodiscard]] virtual Result<> make_folder(const Path& folder) = 0;
  [[nodiscard]] virtual Result<> sync_folder(const Path& folder) = 0;
  // Atomic. Replaces any existing file.
  [[nodiscard]] virtual Result<> rename(const Path& from, const Path& to) = 0;
  // Recursive. Succeeds if the path does not exist.
  [[nodiscard]] virtual Result<> remove(const Path& path) = 0;
};

[[nodiscard]] FileSystem& local_file_system();

// The extension of a file or folder that is being written or removed.
inline constexpr const char* kDraftExtension = ".part";

// Writes and syncs the file, but does not sync its folder.
[[nodiscard]] Result<> write_synced(FileSystem& files, const FileSystem::Path& file,
                                    ByteView bytes);
// After a crash, the file is either unchanged or complete. `draft` must be in the same folder.
[[nodiscard]] Result<> write_atomically(FileSystem& files, const FileSystem::Path& file,
                                        ByteView bytes, FileSystem::Path draft = {});

}  // namespace redoubt::store
