// One server's share of a cluster's matches. Every write is conditional on the server still being
// the match's owner at the same epoch, and locks the match's row against a claim until it commits.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "server/sql/postgres.hpp"
#include "server/store/storage.hpp"

namespace redoubt::store {

class PostgresMatch;

struct HandoverCounts {
  std::uint64_t released = 0;
  std::uint64_t claimed = 0;
  std::uint64_t lost = 0;
};

// Bytes for journals, as the columns of the rows that will hold them.
struct JournalRows {
  std::vector<std::string> match_ids;
  std::vector<std::int64_t> epochs;
  std::vector<std::int64_t> starts;
  std::vector<std::int64_t> positions;
  std::vector<Bytes> bytes;

  void add(const MatchStore& match, Tick start, std::uint64_t position, ByteView more);
};

class PostgresStorage final : public Storage {
 public:
  // Waits for whatever else must be saved before a match is removed or released, such as its
  // result. Returns false if that failed.
  using Flush = std::function<bool()>;
  using BeforeCheckpoint = std::function<void(const std::string& match_id)>;

  PostgresStorage(sql::Postgres& database, std::string server_id, Flush flush);

  [[nodiscard]] Tuning tuning() const override { return {2, std::chrono::milliseconds(16)}; }
  [[nodiscard]] Result<MatchStores> inherited_matches() override { return {}; }
  [[nodiscard]] Result<UnreadyMatches> prepare_recovery() override { return {}; }
  [[nodiscard]] std::shared_ptr<const MatchStore> add_match(const std::string& id,
                                                            const std::string& opener) override;
  [[nodiscard]] std::unique_ptr<JournalWriter> open_journal(const MatchStore& match,
                                                            JournalStart start) override;
  [[nodiscard]] Result<RefusedMatches> commit() override;

  [[nodiscard]] const std::string& server_id() const { return server_id_; }
  // `wait` is called with a match's id before each of its checkpoints is stored. Set it before
  // any match is held.
  void before_checkpoints(BeforeCheckpoint wait) { before_checkpoint_ = std::move(wait); }
  // Until then, no other server will claim this one's matches.
  void set_lease(Clock::time_point until) { lease_until_ = until; }
  [[nodiscard]] bool has_lease(Clock::time_point now) const { return now < lease_until_.load(); }
  // Every match is `leaving` from now on.
  void hand_over() { is_handing_over_ = true; }
  [[nodiscard]] bool is_handing_over() const { return is_handing_over_; }

  // The server holds a match for as long as something keeps its MatchStore.
  [[nodiscard]] std::size_t held_count();
  [[nodiscard]] HandoverCounts handovers() const { return {released_, claimed_, lost_}; }

  // Takes matches that have no owner, and with `from_lapsed` those whose owner has no lease. Those
  // that are being played come first, the smallest first.
  [[nodiscard]] Result<MatchStores> claim(const std::vector<std::string>& games, std::size_t most,
                                          bool from_lapsed);
  // Ends the sessions that have stalled with locks on matches, as one does whose server froze
  // half-way through sending a transaction.
  [[nodiscard]] Result<> end_stalled_sessions();
  // Marks as lost each match that is held here, but that the database gives to another server.
  [[nodiscard]] Result<> find_lost();
  // Gives up each match that the database gives to this server, but that is no longer held.
  [[nodiscard]] Result<> release_unheld();
  // Deletes what has outlasted its retention.
  [[nodiscard]] Result<> sweep();

 private:
  friend class PostgresMatch;
  friend class PostgresJournal;

  using HeldMatches = std::map<std::string, std::shared_ptr<PostgresMatch>>;

  [[nodiscard]] std::shared_ptr<PostgresMatch> hold(std::shared_ptr<PostgresMatch> match);
  [[nodiscard]] HeldMatches held();
  // Fails at once without a lease. Its patience grows with `bytes`.
  [[nodiscard]] Result<sql::Rows> transact(std::span<const sql::Statement> statements,
                                           std::size_t bytes = 0);
  // Its rows are the ids of the matches that the server no longer owns.
  [[nodiscard]] sql::Statement append_statement(JournalRows rows) const;

  sql::Postgres& database_;
  const std::string server_id_;
  const Flush flush_;
  BeforeCheckpoint before_checkpoint_;
  std::atomic<Clock::time_point> lease_until_{Clock::time_point::min()};
  std::atomic<bool> is_handing_over_ = false;
  std::atomic<std::uint64_t> released_ = 0;
  std::atomic<std::uint64_t> claimed_ = 0;
  std::atomic<std::uint64_t> lost_ = 0;
  JournalRows staged_;

  std::mutex claim_mutex_;  // or a match could be released between its claim and its hold
  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<PostgresMatch>> held_;
};

}  // namespace redoubt::store
