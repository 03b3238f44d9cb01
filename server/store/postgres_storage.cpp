#include "server/store/postgres_storage.hpp"

#include <array>
#include <utility>

#include "server/sql/migrations.hpp"
#include "server/store/postgres_journal.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::store {
namespace {

constexpr std::chrono::seconds kLeastPatience{2};
constexpr std::size_t kSlowestBytesPerMillisecond = 1000;

}  // namespace

void JournalRows::add(const MatchStore& match, Tick start, std::uint64_t position, ByteView more) {
  match_ids.push_back(match.match_id());
  epochs.push_back(match.epoch());
  starts.push_back(start);
  positions.push_back(static_cast<std::int64_t>(position));
  bytes.emplace_back(more.begin(), more.end());
}

PostgresStorage::PostgresStorage(sql::Postgres& database, std::string server_id, Flush flush)
    : database_(database), server_id_(std::move(server_id)), flush_(std::move(flush)) {}

std::shared_ptr<const MatchStore> PostgresStorage::add_match(const std::string& id,
                                                             const std::string& opener) {
  return hold(std::make_shared<PostgresMatch>(*this, id, opener));
}

std::unique_ptr<JournalWriter> PostgresStorage::open_journal(const MatchStore& match,
                                                             JournalStart start) {
  return std::make_unique<PostgresJournal>(*this, dynamic_cast<const PostgresMatch&>(match),
                                           std::move(start));
}

Result<RefusedMatches> PostgresStorage::commit() {
  if (staged_.match_ids.empty()) return {};
  std::size_t bytes = 0;
  for (const Bytes& each : staged_.bytes) bytes += each.size();
  const std::array append{append_statement(std::exchange(staged_, {}))};
  return transact(append, bytes).map([](const sql::Rows& rows) {
    RefusedMatches refused;
    for (const sql::Row& row : rows) refused.insert(row.text(0));
    return refused;
  });
}

// A retry may carry more bytes than the try before it, which may still arrive after it.
sql::Statement PostgresStorage::append_statement(JournalRows rows) const {
  return {R"(
    WITH given (id, epoch, start, position, bytes) AS (SELECT * FROM unnest($2, $3, $4, $5, $6)),
    owned AS (SELECT id, epoch FROM matches WHERE id = ANY ($2) AND owner = $1 FOR SHARE),
    written AS (
      INSERT INTO journals
      SELECT id, start, position, epoch, bytes FROM given JOIN owned USING (id, epoch)
      ON CONFLICT (match_id, start, position) DO UPDATE SET bytes = excluded.bytes
        WHERE length(excluded.bytes) > length(journals.bytes))
    SELECT id FROM given WHERE (id, epoch) NOT IN (SELECT * FROM owned))",
          {server_id_, std::move(rows.match_ids), std::move(rows.epochs), std::move(rows.starts),
           std::move(rows.positions), std::move(rows.bytes)}};
}

std::size_t PostgresStorage::held_count() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(held_, [](const auto& each) { return each.second.expired(); });
  return held_.size();
}

// Locking a lapsed server's row makes its next renewal wait, and so see what it has lost.
Result<MatchStores> PostgresStorage::claim(const std::vector<std::string>& games, std::size_t most,
                                           bool from_lapsed) {
  const std::scoped_lock lock(claim_mutex_);
  const std::array statements{sql::Statement{
      R"(
    WITH lapsed AS (
      SELECT id, suspects FROM servers WHERE $3 = 1 AND lease_until < now() FOR SHARE SKIP LOCKED),
    free AS (
      SELECT id FROM matches
      WHERE (owner IS NULL OR owner = ANY (ARRAY(SELECT id FROM lapsed))) AND set_aside IS NULL
        AND game = ANY ($4) AND migrations <= $5
        AND EXISTS (SELECT FROM servers WHERE id = $1 AND lease_until > now())
      LIMIT $2 FOR UPDATE SKIP LOCKED),
    counted AS (UPDATE servers SET matches = matches + (SELECT count(*) FROM free) WHERE id = $1),
    claimed AS (
      UPDATE matches SET owner = $1, epoch = epoch + 1, migrations = $5,
        crashes = CASE WHEN id IN (SELECT unnest(suspects) FROM lapsed) THEN crashes + 1 ELSE 0 END
      WHERE id = ANY (ARRAY(SELECT id FROM free))
      RETURNING id, epoch, crashes)
    SELECT id, epoch, crashes FROM claimed LEFT JOIN listings ON match_id = id
    ORDER BY (ended OR abandoned) IS TRUE,
             (SELECT sum(length(bytes)) FROM checkpoints WHERE match_id = id) NULLS FIRST)",
      {server_id_, static_cast<std::int64_t>(most), from_lapsed ? 1 : 0, games,
       std::ssize(sql::migration_scripts())}}};
  return transact(statements).map([&](const sql::Rows& rows) {
    MatchStores stores;
    for (const sql::Row& row : rows) {
      stores.push_back(hold(std::make_shared<PostgresMatch>(*this, row.text(0), row.integer(1),
                                                            static_cast<int>(row.integer(2)))));
      log::info(log::MatchId{row.text(0)}, "taken over at epoch {}", row.integer(1));
    }
    claimed_ += stores.size();
    return stores;
  });
}

Result<> PostgresStorage::end_stalled_sessions() {
  const std::array statements{sql::Statement{R"(
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE usename = current_user AND datname = current_database() AND backend_xid IS NOT NULL
      AND wait_event = 'ClientRead' AND state_change < now() - interval '1 second'
      AND pid IN (SELECT pid FROM pg_locks WHERE relation = 'matches'::regclass))"}};
  return transact(statements).map([](const sql::Rows& ended) {
    if (!ended.empty()) log::warn("ended {} stalled sessions of the database", ended.size());
  });
}

// A match that gets or gives up its row during the read is not lost.
Result<> PostgresStorage::find_lost() {
  const HeldMatches matches = held();
  std::vector<std::string> ids;
  std::set<std::string> with_rows;
  for (const auto& [id, match] : matches) {
    ids.push_back(id);
    if (match->has_row()) with_rows.insert(id);
  }
  const Result<sql::Rows> rows = database_.run(
      {"SELECT id, owner, epoch FROM matches WHERE id = ANY ($1)", {ids}}, kLeastPatience);
  if (!rows) return fail(rows.error());
  for (const sql::Row& row : *rows) {
    const PostgresMatch& match = *matches.at(row.text(0));
    with_rows.erase(row.text(0));
    if (row.text(1) != server_id_ || row.integer(2) != match.epoch()) {
      match.lose("another server has taken it over");
    }
  }
  for (const std::string& id : with_rows) {
    if (matches.at(id)->has_row()) matches.at(id)->lose("it has ended on another server");
  }
  return {};
}

// The rows are read first, since a match is held before it has one.
Result<> PostgresStorage::release_unheld() {
  const Result<sql::Rows> owned = database_.run(
      {"SELECT id, epoch FROM matches WHERE owner = $1", {server_id_}}, kLeastPatience);
  if (!owned) return fail(owned.error());
  std::vector<std::string> ids;
  std::vector<std::int64_t> epochs;
  {
    const std::scoped_lock lock(claim_mutex_);
    const HeldMatches kept = held();
    for (const sql::Row& row : *owned) {
      if (kept.contains(row.text(0))) continue;
      ids.push_back(row.text(0));
      epochs.push_back(row.integer(1));
    }
  }
  if (ids.empty()) return {};
  // If this fails, the next owner records a result again from the journal.
  flush_();
  const std::array statements{sql::Statement{
      R"(UPDATE matches SET owner = NULL
         WHERE owner = $1 AND (id, epoch) IN (SELECT * FROM unnest($2, $3)) RETURNING id)",
      {server_id_, std::move(ids), std::move(epochs)}}};
  return transact(statements).map([&](const sql::Rows& rows) {
    for (const sql::Row& row : rows) log::info(log::MatchId{row.text(0)}, "released");
    released_ += rows.size();
  });
}

Result<> PostgresStorage::sweep() {
  return database_.commit(std::to_array<sql::Statement>({
      {"DELETE FROM matches WHERE owner IS NULL AND set_aside < now() - interval '30 days'"},
      {"DELETE FROM damaged_parts WHERE found < now() - interval '30 days'"},
      {"DELETE FROM imported_matches WHERE imported < now() - interval '365 days'"},
      {R"(DELETE FROM maps WHERE last_used < now() - interval '1 day'
          AND NOT EXISTS (SELECT FROM matches WHERE map = digest))"},
      {R"(DELETE FROM servers WHERE lease_until < now() - interval '1 minute'
          AND NOT EXISTS (SELECT FROM matches WHERE owner = servers.id))"},
  }));
}

std::shared_ptr<PostgresMatch> PostgresStorage::hold(std::shared_ptr<PostgresMatch> match) {
  const std::scoped_lock lock(mutex_);
  const auto earlier = std::exchange(held_[match->match_id()], match).lock();
  if (earlier && earlier->has_row()) earlier->lose("it has been claimed again");
  return match;
}

PostgresStorage::HeldMatches PostgresStorage::held() {
  const std::scoped_lock lock(mutex_);
  HeldMatches all;
  for (const auto& [id, weak] : held_) {
    if (auto match = weak.lock()) all.emplace(id, std::move(match));
  }
  return all;
}

Result<sql::Rows> PostgresStorage::transact(std::span<const sql::Statement> statements,
                                            std::size_t bytes) {
  if (!has_lease(Clock::now())) return fail(database_.place(), "this server has no lease");
  return database_.transact(
      statements, kLeastPatience + std::chrono::milliseconds(bytes / kSlowestBytesPerMillisecond));
}

}  // namespace redoubt::store
