// Where a server keeps its matches: its data folder, or a cluster's database.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "server/store/match_store.hpp"

namespace redoubt::store {

// The journal that the next entry goes into.
struct OpenJournal {
  Tick start = 0;
  Bytes bytes;  // contents up to the last valid entry; empty if it was lost
};

struct JournalStart {
  Origin origin;
  std::shared_ptr<const PackedMap> map;
  OpenJournal journal;  // with its header and at least one entry
  bool is_new_match = true;
  // The previous journal, whose last entry may be unsynced if the server was killed.
  std::optional<Tick> previous;
};

// Writes one match's journals. It stores nothing until the first write, and is not thread-safe. A
// failed call is safe to repeat, and must be repeated before any other.
class JournalWriter {
 public:
  JournalWriter() = default;
  JournalWriter(const JournalWriter&) = delete;
  JournalWriter& operator=(const JournalWriter&) = delete;
  virtual ~JournalWriter() = default;

  // Returns true if these records and all earlier ones are now part of the storage's next commit,
  // as they always are with `needs_sync`. If that commit fails, call write() with `sync`.
  [[nodiscard]] virtual Result<bool> stage(ByteView records, bool needs_sync) = 0;
  // With `sync`, these records and all earlier ones are durable on return.
  [[nodiscard]] virtual Result<> write(ByteView records, bool sync) = 0;
  // Ends the journal with `pointer`. Later records go into a new one, which begins with `head`.
  [[nodiscard]] virtual Result<> roll_over(Tick start, ByteView head, ByteView pointer) = 0;
  // No more is written.
  virtual void close() {}
  // The match is gone, so nothing need be kept for its journals' sake.
  virtual void forget() {}
};

using UnreadyMatches = std::map<std::string, Error>;  // by id
using RefusedMatches = std::set<std::string>;
using MatchStores = std::vector<std::shared_ptr<const MatchStore>>;

// Thread-safe. It outlives its matches' stores and writers.
class Storage {
 public:
  struct Tuning {
    std::size_t writing_threads = 1;
    // A commit costs the same for one entry as for a hundred, so a busy server lets them gather.
    std::chrono::milliseconds least_commit_period{};
  };

  Storage() = default;
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  virtual ~Storage() = default;

  [[nodiscard]] virtual Tuning tuning() const = 0;
  // The matches that an earlier run left to this one. The smallest come first, so that they do not
  // wait while a large one is replayed. Call it once, before any match is added.
  [[nodiscard]] virtual Result<MatchStores> inherited_matches() = 0;
  // A stored match may be read once this has succeeded and does not list it.
  [[nodiscard]] virtual Result<UnreadyMatches> prepare_recovery() = 0;

  // `opener` is the network whose quota the match counts against, or empty.
  [[nodiscard]] virtual std::shared_ptr<const MatchStore> add_match(const std::string& id,
                                                                    const std::string& opener) = 0;
  [[nodiscard]] virtual std::unique_ptr<JournalWriter> open_journal(const MatchStore& match,
                                                                    JournalStart start) = 0;
  // Makes all that was staged durable, but for the matches that it returns. The thread that stages
  // calls it.
  [[nodiscard]] virtual Result<RefusedMatches> commit() = 0;
  // Every writer has been closed.
  virtual void close() {}
};

}  // namespace redoubt::store
