// Tells when a file, or one that it names, has changed and then stayed the same for one poll.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <utility>
#include <vector>

namespace redoubt::reload {

using Paths = std::vector<std::filesystem::path>;

// A missing file has one too.
struct FileStamp {
  std::uintmax_t bytes = 0;
  std::filesystem::file_time_type modified;
  std::filesystem::perms permissions{};

  bool operator==(const FileStamp&) const = default;
};

using FileStamps = std::map<std::filesystem::path, FileStamp>;

[[nodiscard]] FileStamps stamps_of(const Paths& paths);

class FileWatch {
 public:
  // Returns the file and those that it names.
  using FilesOf = Paths (*)(const std::filesystem::path& path);

  FileWatch(const std::filesystem::path& path, FilesOf files_of)
      : path_(path), files_of_(files_of), files_{path} {}

  // Returns true once for each change, and for the file as it is at first. An editor may save in
  // several steps, so with `waits` a change counts only at the poll after its last step.
  [[nodiscard]] bool poll(bool waits);

  [[nodiscard]] bool has_pending_change() const { return is_pending_; }
  [[nodiscard]] const Paths& files() const { return files_; }

 private:
  std::filesystem::path path_;
  FilesOf files_of_;
  Paths files_;
  FileStamps seen_;
  bool is_pending_ = false;
};

}  // namespace redoubt::reload
