#include "server/store/postgres_match.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "server/sql/migrations.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::store {
namespace {

constexpr const char* kNotTheOwner = "this server no longer owns the match";

std::vector<std::int64_t> ticks_of(std::span<const Part> parts, Part::Kind kind) {
  std::vector<std::int64_t> ticks;
  for (const Part part : parts) {
    if (part.kind == kind) ticks.push_back(static_cast<std::int64_t>(part.number));
  }
  return ticks;
}

sql::Statement select_part(const std::string& id, Part part) {
  const auto number = static_cast<std::int64_t>(part.number);
  switch (part.kind) {
    case Part::Kind::origin:
      return {"SELECT origin FROM matches WHERE id = $1", {id}};
    case Part::Kind::map:
      return {"SELECT packed FROM maps WHERE digest = $1", {number}};
    case Part::Kind::checkpoint:
      return {"SELECT bytes FROM checkpoints WHERE match_id = $1 AND tick = $2", {id, number}};
    case Part::Kind::journal:
      break;
  }
  return {R"(SELECT string_agg(bytes, '' ORDER BY position) FROM journals
             WHERE match_id = $1 AND start = $2 GROUP BY start)",
          {id, number}};
}

}  // namespace

sql::Statement insert_map(const PackedMap& map) {
  return {"INSERT INTO maps VALUES ($1, $2) ON CONFLICT (digest) DO UPDATE SET last_used = now()",
          {static_cast<std::int64_t>(map.digest), map_file(map)}};
}

PostgresMatch::PostgresMatch(PostgresStorage& storage, std::string id, std::string opener)
    : storage_(storage), id_(std::move(id)), opener_(std::move(opener)) {}

PostgresMatch::PostgresMatch(PostgresStorage& storage, std::string id, std::int64_t epoch,
                             int crashes)
    : storage_(storage), id_(std::move(id)), epoch_(epoch), crashes_(crashes), has_row_(true) {}

void PostgresMatch::lose(std::string_view why) const {
  if (is_lost_.exchange(true)) return;
  ++storage_.lost_;
  log::warn(log::MatchId{id_}, "given up at epoch {}: {}", epoch_, why);
}

Result<> PostgresMatch::create(const Origin& origin, const PackedMap& map, ByteView journal) const {
  const auto digest = static_cast<std::int64_t>(map.digest);
  const std::array touch_map{
      sql::Statement{"UPDATE maps SET last_used = now() WHERE digest = $1 RETURNING 1", {digest}}};
  const Result<sql::Rows> found = transact(touch_map, 0);
  if (!found) return fail(found.error());

  std::vector<sql::Statement> statements;
  if (found->empty()) statements.push_back(insert_map(map));
  statements.push_back(
      {R"(INSERT INTO matches (id, owner, epoch, origin, map, opener, game, migrations)
                           VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING)",
       {id_, storage_.server_id_, epoch_, origin_file(origin), digest, opener_, origin.game,
        std::ssize(sql::migration_scripts())}});
  JournalRows rows;
  rows.add(*this, 0, 0, journal);
  statements.push_back(storage_.append_statement(std::move(rows)));
  return transact(statements, map.bytes.size()).and_then([&](const sql::Rows& refused) {
    has_row_ = refused.empty();
    return refused.empty() ? Result<>() : refuse();
  });
}

// Rows of this epoch stay: after a retry, they are this journal's continuation.
Result<> PostgresMatch::replace_journal(const OpenJournal& journal) const {
  return write_fenced(R"(
    WITH owned AS (SELECT id FROM matches WHERE (id, owner, epoch) = ($1, $2, $3) FOR SHARE),
    cut AS (
      DELETE FROM journals
      WHERE match_id = (SELECT id FROM owned) AND start = $4 AND position > 0 AND epoch < $3),
    written AS (
      INSERT INTO journals SELECT id, $4, 0, $3, $5 FROM owned
      ON CONFLICT (match_id, start, position) DO UPDATE SET epoch = $3, bytes = $5)
    SELECT id FROM owned)",
                      {std::int64_t{journal.start}, journal.bytes}, journal.bytes.size());
}

Result<> PostgresMatch::append(JournalRows rows) const {
  const std::size_t bytes = rows.bytes.front().size();
  const std::array statements{storage_.append_statement(std::move(rows))};
  return transact(statements, bytes).and_then([&](const sql::Rows& refused) {
    return refused.empty() ? Result<>() : refuse();
  });
}

// The lease comes first: when a server regains it, what it lost has been marked already.
Ownership PostgresMatch::ownership(Clock::time_point now) const {
  const bool has_lease = storage_.has_lease(now);
  if (is_lost_) return Ownership::lost;
  if (!has_lease) return Ownership::lapsed;
  return storage_.is_handing_over() ? Ownership::leaving : Ownership::held;
}

std::string PostgresMatch::place(Part part) const {
  return fmt::format("{}, {}/{}", storage_.database_.place(), id_, part.name());
}

Result<MatchStore::Contents> PostgresMatch::contents() const {
  return read_or_lose({R"(
    SELECT true, start, sum(length(bytes)) FROM journals WHERE match_id = $1 GROUP BY start
    UNION ALL SELECT false, tick, length(bytes) FROM checkpoints WHERE match_id = $1
    ORDER BY 2)",
                       {id_}})
      .map([&](const sql::Rows& rows) {
        Contents found;
        for (const sql::Row& row : rows) {
          std::vector<Tick>& ticks = row.integer(0) != 0 ? found.journals : found.checkpoints;
          ticks.push_back(static_cast<Tick>(row.integer(1)));
          found.bytes += row.integer(2);
        }
        stored_bytes_ = found.bytes;
        return found;
      });
}

Result<Bytes> PostgresMatch::read(Part part) const {
  return read_or_lose(select_part(id_, part)).and_then([&](const sql::Rows& rows) -> Result<Bytes> {
    if (rows.empty()) return fail(place(part), "it is missing");
    return rows.front().blob(0);
  });
}

Result<> PostgresMatch::write_checkpoint(Tick tick, const Bytes& file, Tick keep_from) const {
  if (storage_.before_checkpoint_ && storage_.has_lease(Clock::now())) {
    storage_.before_checkpoint_(match_id());
  }
  return write_fenced(R"(
    WITH owned AS (SELECT id FROM matches WHERE (id, owner, epoch) = ($1, $2, $3) FOR SHARE),
    old_journals AS (DELETE FROM journals WHERE match_id = (SELECT id FROM owned) AND start < $6),
    old AS (DELETE FROM checkpoints WHERE match_id = (SELECT id FROM owned) AND tick < $6),
    written AS (
      INSERT INTO checkpoints SELECT id, $4, $5 FROM owned
      ON CONFLICT (match_id, tick) DO UPDATE SET bytes = excluded.bytes)
    SELECT id FROM owned)",
                      {std::int64_t{tick}, file, std::int64_t{keep_from}}, file.size());
}

void PostgresMatch::discard(std::span<const Part> parts, bool preserves) const {
  if (parts.empty()) return;
  if (preserves) return lose("its damaged parts could not be copied");
  const Result<> done = write_fenced(
      R"(
    WITH owned AS (SELECT id FROM matches WHERE (id, owner, epoch) = ($1, $2, $3) FOR SHARE),
    a AS (DELETE FROM journals WHERE match_id = (SELECT id FROM owned) AND start = ANY ($4)),
    b AS (DELETE FROM checkpoints WHERE match_id = (SELECT id FROM owned) AND tick = ANY ($5))
    SELECT id FROM owned)",
      {ticks_of(parts, Part::Kind::journal), ticks_of(parts, Part::Kind::checkpoint)});
  if (!done) lose(done.error().message());
}

Result<std::string> PostgresMatch::keep_copies(std::span<const Part> parts) const {
  std::vector<sql::Statement> statements;
  for (const Part part : parts) {
    Result<Bytes> bytes = read(part);
    if (!bytes) return fail(bytes.error());
    statements.push_back(
        {"INSERT INTO damaged_parts VALUES ($1, $2, $3)", {id_, part.name(), std::move(*bytes)}});
  }
  return transact(statements, stored_bytes_).map([](const sql::Rows&) {
    return std::string("the table damaged_parts");
  });
}

Result<std::string> PostgresMatch::set_aside() const {
  has_row_ = false;
  return write_fenced(R"(
    WITH aside AS (
      UPDATE matches SET owner = NULL, set_aside = now()
      WHERE (id, owner, epoch) = ($1, $2, $3) RETURNING id),
    unlisted AS (DELETE FROM listings WHERE match_id = (SELECT id FROM aside))
    SELECT id FROM aside)",
                      {})
      .map([] { return std::string("the table matches, with set_aside set"); });
}

// A result is written only while its match's row is there. A match that cannot be removed is
// released, and comes back to be ended again.
Result<> PostgresMatch::remove() const {
  if (!storage_.flush_()) return fail(place(Part::origin()), "its result is not saved yet");
  has_row_ = false;
  return write_fenced("DELETE FROM matches WHERE (id, owner, epoch) = ($1, $2, $3) RETURNING id",
                      {});
}

Result<sql::Rows> PostgresMatch::transact(std::span<const sql::Statement> statements,
                                          std::size_t bytes) const {
  if (is_lost_) return fail(storage_.database_.place(), kNotTheOwner);
  return storage_.transact(statements, bytes);
}

Result<sql::Rows> PostgresMatch::read_or_lose(const sql::Statement& statement) const {
  constexpr std::size_t kLargeMapBytes = std::size_t{8} << 20U;
  return transact({&statement, 1}, stored_bytes_ + kLargeMapBytes).or_else([&](const Error& error) {
    lose(error.message());
  });
}

Result<> PostgresMatch::write_fenced(sql::Sql text, std::vector<sql::Value> more,
                                     std::size_t bytes) const {
  more.insert(more.begin(), {id_, storage_.server_id_, epoch_});
  const std::array statements{sql::Statement{text, std::move(more)}};
  return transact(statements, bytes).and_then([&](const sql::Rows& owned) {
    return owned.empty() ? refuse() : Result<>();
  });
}

Result<> PostgresMatch::refuse() const {
  lose("another server has it");
  return fail(storage_.database_.place(), kNotTheOwner);
}

}  // namespace redoubt::store
