// The file operations that matches are stored through. Tests put a disk in their place that fills
// up, flips bits and loses power.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "server/store/records.hpp"

namespace redoubt::store {

// What has not been synced may be lost to a power cut: a file's bytes until the file is, and a new,
// changed or removed name until its folder is. Any thread may call it.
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

  // Makes the file if need be, and cuts it to that size.
  [[nodiscard]] virtual Result<std::unique_ptr<File>> open(const Path& file,
                                                           std::uint64_t keep_bytes) = 0;
  [[nodiscard]] virtual Result<Bytes> read(const Path& file) = 0;
  // A folder that does not exist is empty.
  [[nodiscard]] virtual Result<std::vector<Child>> list(const Path& folder) = 0;
  [[nodiscard]] virtual bool exists(const Path& path) = 0;
  // It may be there already.
  [[nodiscard]] virtual Result<> make_folder(const Path& folder) = 0;
  [[nodiscard]] virtual Result<> sync_folder(const Path& folder) = 0;
  // In one step, and over any file that has the name.
  [[nodiscard]] virtual Result<> rename(const Path& from, const Path& to) = 0;
  // With all that is in it. It may be gone already.
  [[nodiscard]] virtual Result<> remove(const Path& path) = 0;
};

[[nodiscard]] FileSystem& local_file_system();

// The ending of a file or folder that is not yet whole, or is being removed.
inline constexpr const char* kDraftExtension = ".part";

// Writes and syncs the file, but not its name.
[[nodiscard]] Result<> write_synced(FileSystem& files, const FileSystem::Path& file,
                                    ByteView bytes);
// After a crash at any moment, the file is either as it was or whole. The draft is in its folder.
[[nodiscard]] Result<> write_atomically(FileSystem& files, const FileSystem::Path& file,
                                        ByteView bytes, FileSystem::Path draft = {});

}  // namespace redoubt::store
