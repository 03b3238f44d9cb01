// Writes down all that it takes to resume a match after a crash. The tick only hands things over:
// threads that all matches share do the writing.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>

#include "server/match/errands.hpp"
#include "server/match/syncer.hpp"
#include "server/store/saved_match.hpp"

namespace redoubt::match {

// Answers wait for `entries` alone, so they never wait for a sync or a checkpoint. Each member may
// give work to those above it.
struct Scribes {
  std::atomic<std::size_t> failing_matches = 0;
  std::atomic<std::uint64_t> write_errors = 0;
  Errands checkpoints;
  Syncer syncer;
  Errands entries;
};

// One thread at a time calls its public methods, and none of them blocks.
class Journal : public std::enable_shared_from_this<Journal> {
 public:
  // Told whether the entry, and all before it, would outlive a crash of this process.
  using Written = std::function<void(bool durable)>;

  Journal(Scribes& scribes, store::MatchFolder folder, store::Origin origin,
          std::shared_ptr<const store::PackedMap> map);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  // Call one of these two first.
  void begin();
  void resume(Tick checkpoint, store::JournalEnd end, store::Company company);

  // `written` may be empty.
  void append(store::Entry entry, Written written);
  // Starts a new file. After a failed write, this is what makes the journal whole again.
  void checkpoint(store::Save save);
  // The match will not be resumed.
  void erase();

 private:
  // These run among the entries.
  std::shared_ptr<SyncedFile> synced(std::unique_ptr<platform::AppendFile> file,
                                     const std::filesystem::path& folder);
  void open_file(store::JournalEnd end, const store::Company& company);
  void write(const store::Entry& entry);
  void break_off(const Error& error);
  // Whether all that has been appended is durable.
  bool review();

  void report(const Error& error);

  Scribes& scribes_;
  const store::MatchFolder folder_;
  const store::Origin origin_;
  const std::shared_ptr<const store::PackedMap> map_;

  std::atomic<std::size_t> entries_waiting_ = 0;
  std::atomic<int> checkpoints_waiting_ = 0;
  std::atomic<bool> sync_failed_ = false;
  std::atomic<bool> complained_ = false;
  std::atomic<Tick> saved_tick_ = 0;  // the newest that recovery can start from
  bool dropped_entries_ = false;      // the caller's own

  bool has_folder_ = false;
  std::shared_ptr<SyncedFile> file_;  // null from a failure until the next checkpoint
  Tick whole_since_ = 0;              // no entry from this tick on is missing
  bool failing_ = false;
};

}  // namespace redoubt::match
