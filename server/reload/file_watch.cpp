#include "server/reload/file_watch.hpp"

namespace redoubt::reload {

FileStamps stamps_of(const Paths& paths) {
  namespace fs = std::filesystem;
  FileStamps stamps;
  std::error_code ignored;
  for (const fs::path& path : paths) {
    stamps[path] = {fs::file_size(path, ignored), fs::last_write_time(path, ignored),
                    fs::status(path, ignored).permissions()};
  }
  return stamps;
}

bool FileWatch::poll(bool waits) {
  const FileStamps before = stamps_of(files_);
  if (before != seen_) {
    files_ = files_of_(path_);
    seen_ = stamps_of(files_);
    // These are from before the files were read, so a change during that is seen next time.
    for (const auto& [path, stamp] : before) {
      if (seen_.contains(path)) seen_[path] = stamp;
    }
    is_pending_ = true;
    if (waits) return false;
  }
  return std::exchange(is_pending_, false);
}

}  // namespace redoubt::reload
