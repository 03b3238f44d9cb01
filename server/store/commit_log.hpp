// One file that makes the new entries of many journals durable with a single sync. The journals
// are written too, but synced much less often, and the log mends them after a power cut.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "server/store/file_system.hpp"
#include "server/store/storage.hpp"

namespace redoubt::store {

inline constexpr const char* kCommitLogFolder = "commit-log";
inline constexpr std::uint64_t kCommitLogSegmentBytes = std::uint64_t{4} << 20U;

// Bytes that were appended to a journal.
struct JournalPatch {
  std::string_view match_id;
  Tick journal_start = 0;
  std::uint64_t offset = 0;
  ByteView bytes;
};

// The log is a row of numbered files, called segments.
class CommitLog {
 public:
  using Segment = std::uint64_t;

  CommitLog(std::filesystem::path data_dir, FileSystem& files,
            std::uint64_t segment_bytes = kCommitLogSegmentBytes);

  // Applies the segments that earlier runs left to their journals, and removes them. A stored match
  // may be read once this has succeeded and does not list it. The patches of those that it lists
  // are kept, for another call. It may run beside the calls below.
  [[nodiscard]] Result<UnreadyMatches> mend_journals();

  // One thread at a time calls these three.

  void add(const JournalPatch& patch);
  // Makes all that was added durable, or else forgets it.
  [[nodiscard]] Result<> commit();
  // The last call. It leaves only the segments that are pinned.
  void close();

  // Adds the segment that is being written to `pins`, which keeps it until they are unpinned. Any
  // thread may call these.
  void pin(std::vector<Segment>& pins);
  void unpin(std::vector<Segment>& pins);

 private:
  [[nodiscard]] std::filesystem::path path_of(Segment segment) const;
  [[nodiscard]] Result<std::vector<Segment>> list_segments() const;
  [[nodiscard]] Result<> open_segment();
  void end_segment();
  void remove_unpinned();

  const std::filesystem::path data_dir_;
  FileSystem& files_;
  const std::uint64_t segment_bytes_;
  const Result<std::vector<Segment>> inherited_;

  std::unique_ptr<FileSystem::File> file_;  // null until the segment's first commit
  std::uint64_t file_bytes_ = 0;
  Bytes pending_;
  std::vector<Segment> ended_;  // and not yet removed

  std::mutex mutex_;
  Segment current_;
  std::multiset<Segment> pins_;
};

}  // namespace redoubt::store
