// Writes a match's journals in an order that leaves them recoverable after a power cut at any
// point.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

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
                  Start start);

  // With `sync`, these records and all earlier ones are durable on return.
  [[nodiscard]] Result<> write(ByteView records, bool sync);
  // Later records go into a new journal, which begins with `head`. Unless entries were dropped
  // between the two, the old one points to it.
  [[nodiscard]] Result<> roll_over(Tick start, ByteView head, bool after_a_gap);
  void close() { file_.reset(); }

 private:
  [[nodiscard]] Result<> prepare_folder();
  [[nodiscard]] Result<> open_file();

  MatchFolder folder_;
  Origin origin_;
  std::shared_ptr<const PackedMap> map_;
  std::optional<Start> unprepared_;

  Tick start_;
  std::unique_ptr<FileSystem::File> file_;  // null after a failure
  std::uint64_t synced_bytes_;
  Bytes unsynced_;  // a failed sync may drop any of these, so they are then written again
};

}  // namespace redoubt::store
