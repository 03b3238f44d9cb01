// One match's rows in a cluster's database, as its owner of one epoch uses them.
#pragma once

#include <atomic>

#include "server/store/postgres_storage.hpp"

namespace redoubt::store {

// A read that fails says nothing of the data, but recovery would take it for damage. So the match
// is then lost to this server, which changes nothing more, and is claimed afresh.
class PostgresMatch final : public MatchStore {
 public:
  // A new match, which has no row until create().
  PostgresMatch(PostgresStorage& storage, std::string id, std::string opener);
  // A claimed one.
  PostgresMatch(PostgresStorage& storage, std::string id, std::int64_t epoch, int crashes);

  [[nodiscard]] bool has_row() const { return has_row_; }
  void lose(std::string_view why) const;
  // Safe to repeat. If another match has the id, this one is lost.
  [[nodiscard]] Result<> create(const Origin& origin, const PackedMap& map, ByteView journal) const;
  // Puts these bytes in place of the whole journal.
  [[nodiscard]] Result<> replace_journal(const OpenJournal& journal) const;
  [[nodiscard]] Result<> append(JournalRows rows) const;

  [[nodiscard]] const std::string& match_id() const override { return id_; }
  [[nodiscard]] std::int64_t epoch() const override { return epoch_; }
  [[nodiscard]] Ownership ownership(Clock::time_point now) const override;
  [[nodiscard]] std::string place(Part part) const override;
  [[nodiscard]] std::string crash_mark() const override { return id_; }
  [[nodiscard]] int count_crashes() const override { return crashes_; }
  [[nodiscard]] Result<Contents> contents() const override;
  [[nodiscard]] Result<Bytes> read(Part part) const override;
  [[nodiscard]] Result<> write_checkpoint(Tick tick, const Bytes& file,
                                          Tick keep_from) const override;
  void discard(std::span<const Part> parts, bool preserves) const override;
  [[nodiscard]] Result<std::string> keep_copies(std::span<const Part> parts) const override;
  [[nodiscard]] Result<std::string> set_aside() const override;
  [[nodiscard]] Result<> remove() const override;

 private:
  [[nodiscard]] Result<sql::Rows> transact(std::span<const sql::Statement> statements,
                                           std::size_t bytes) const;
  [[nodiscard]] Result<sql::Rows> read_or_lose(const sql::Statement& statement) const;
  // The statement gets the id, the owner and the epoch as $1 to $3, and returns a row if they hold.
  [[nodiscard]] Result<> write_fenced(sql::Sql text, std::vector<sql::Value> more,
                                      std::size_t bytes = 0) const;
  [[nodiscard]] Result<> refuse() const;

  PostgresStorage& storage_;
  const std::string id_;
  const std::string opener_;
  const std::int64_t epoch_ = 1;
  const int crashes_ = 0;
  mutable std::atomic<bool> has_row_ = false;
  mutable std::atomic<bool> is_lost_ = false;
  mutable std::atomic<std::uintmax_t> stored_bytes_ = 0;  // as contents() last found them
};

// Safe to repeat. The map is then kept for a day, even if no match refers to it.
[[nodiscard]] sql::Statement insert_map(const PackedMap& map);

}  // namespace redoubt::store
