// Writes a match's journals in an order that leaves them recoverable after a power cut at any
// point.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "server/store/commit_log.hpp"
#include "server/store/saved_match.hpp"

namespace redoubt::store {

// Not thread-safe. A failed call is safe to repeat, and must be repeated before any other.
class JournalAppender {
 public:
  struct Start {
    OpenJournal journal;  // with its header and at least one entry
    bool is_new_match = true;
    // The previous journal, whose last entry may be unsynced if the server was killed.
    std::optional<std::filesystem::path> previous;
  };

  // It touches no file until the first write.
  JournalAppender(MatchFolder folder, Origin origin, std::shared_ptr<const PackedMap> map,
                  Start start, CommitLog& log);

  // With `sync`, these records and all earlier ones are durable on return.
  [[nodiscard]] Result<> write(ByteView records, bool sync);
  // Adds all that was written and is not yet durable to the log's next commit. If that fails, sync.
  void add_to_log();
  // Later records go into a new journal, which begins with `head`. Unless entries were dropped
  // between the two, the old one points to it.
  [[nodiscard]] Result<> roll_over(Tick start, ByteView head, bool after_a_gap);
  // Syncs what only the log has made durable, if it can.
  void close();
  // The log need keep nothing for this journal.
  void unpin_log();

 private:
  [[nodiscard]] Result<> prepare_folder();
  [[nodiscard]] Result<> open_file();

  MatchFolder folder_;
  Origin origin_;
  std::shared_ptr<const PackedMap> map_;
  std::optional<Start> unprepared_;
  CommitLog& log_;

  Tick start_;
  std::unique_ptr<FileSystem::File> file_;  // null after a failure
  std::uint64_t synced_bytes_;
  Bytes unsynced_;  // a failed sync may drop any of these, so they are then written again
  bool must_rewrite_ = false;
  std::size_t logged_bytes_ = 0;  // of those
  std::vector<CommitLog::Segment> pins_;
};

}  // namespace redoubt::store
