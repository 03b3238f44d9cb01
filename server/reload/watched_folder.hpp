// The files of one kind in a folder, each loaded again whenever it changes.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>

#include "server/reload/file_watch.hpp"
#include "server/reload/poll.hpp"
#include "server/reload/retry.hpp"

namespace redoubt::reload {

class WatchedFolder {
 public:
  using List = std::function<Result<Paths>(const std::filesystem::path& folder)>;
  using Load = std::function<LoadAttempt(const std::filesystem::path& file, const Poll& poll)>;

  struct Entry {
    FileWatch watch;
    Source source;
    Paths in_use;  // the files of the last version that loaded
    bool is_missing = false;
    Retry retry;
  };

  // The folder need not exist.
  WatchedFolder(std::filesystem::path folder, List list, FileWatch::FilesOf files_of, Load load);
  // Watches one file, whose absence is an error like any other.
  WatchedFolder(const std::filesystem::path& file, FileWatch::FilesOf files_of, Load load);

  void poll(const Poll& poll);

  [[nodiscard]] std::map<std::filesystem::path, Entry>& entries() { return entries_; }
  // While the folder cannot be listed, it keeps the files that it had.
  [[nodiscard]] std::optional<host::ContentNote> note() const;

 private:
  void list();
  void follow_listing();

  std::filesystem::path folder_;
  List list_;  // empty for one file
  FileWatch::FilesOf files_of_;
  Load load_;
  std::optional<FileStamps> listed_at_;
  Paths listed_;
  std::optional<Error> error_;
  std::map<std::filesystem::path, Entry> entries_;
};

}  // namespace redoubt::reload
