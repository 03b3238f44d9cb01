// Writes a match's journal files in an order that leaves them recoverable after a power cut at any
// point.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "server/store/commit_log.hpp"
#include "server/store/match_folder.hpp"
#include "server/store/storage.hpp"

namespace redoubt::store {

class JournalAppender final : public JournalWriter {
 public:
  JournalAppender(MatchFolder folder, JournalStart start, CommitLog& log);

  [[nodiscard]] Result<bool> stage(ByteView records, bool needs_sync) override;
  [[nodiscard]] Result<> write(ByteView records, bool sync) override;
  [[nodiscard]] Result<> roll_over(Tick start, ByteView head, ByteView pointer) override;
  // Syncs what only the log has made durable, if it can.
  void close() override;
  void forget() override;

 private:
  [[nodiscard]] Result<> prepare_folder();
  [[nodiscard]] Result<> open_file();

  MatchFolder folder_;
  std::optional<JournalStart> unprepared_;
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
