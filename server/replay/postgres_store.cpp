#include "server/replay/postgres_store.hpp"

#include <array>
#include <istream>
#include <map>
#include <utility>

#include "server/replay/range_buffer.hpp"

namespace redoubt::replay {
namespace {

constexpr std::chrono::seconds kQueryTimeout{5};
// A write has a second more for each of these.
constexpr std::size_t kSlowestBytesPerSecond = std::size_t{4} << 20U;
// Appends wait for a sweep, so one stops after this much.
constexpr std::int64_t kMaxBytesPerSweep = std::int64_t{128} << 20U;
constexpr std::int64_t kMaxReplaysPerSweep = 1000;

constexpr sql::Sql kClaim = R"(
  INSERT INTO replays (id, epoch, attempt) VALUES ($1, $2, $3)
  ON CONFLICT (id) DO UPDATE SET epoch = $2, attempt = $3
    WHERE (replays.epoch, replays.attempt) <= ($2, $3)
  RETURNING id)";

constexpr sql::Sql kTruncate = R"(
  WITH cut AS (
    UPDATE replays SET bytes = $4, rewinds = rewinds + 1
    WHERE id = $1 AND epoch = $2 AND attempt = $3 AND bytes >= $4
    RETURNING id),
  reels AS (
    DELETE FROM replay_reels WHERE replay_id = (SELECT id FROM cut) AND position >= $4),
  pieces AS (
    DELETE FROM replay_pieces WHERE replay_id = (SELECT id FROM cut) AND position >= $4)
  UPDATE replay_pieces SET bytes = substring(bytes FOR ($4 - position)::int)
  WHERE replay_id = (SELECT id FROM cut) AND position + length(bytes) > $4 AND position = (
    SELECT max(position) FROM replay_pieces WHERE replay_id = $1 AND position < $4))";

// Only what lies beyond a replay's end is inserted, so a repeat is harmless. Rows are locked in
// order, since a former owner may be writing to the same ones.
constexpr sql::Sql kAppend = R"(
  WITH given AS (
    SELECT * FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
      AS given (id, epoch, attempt, position, data, closed, listed, opened, origin, summary)),
  held AS (
    SELECT given.*, replays.bytes AS had,
      replays.bytes BETWEEN position AND position + length(data) AS fits
    FROM replays JOIN given USING (id, epoch, attempt)
    ORDER BY id FOR NO KEY UPDATE OF replays),
  pieces AS (
    INSERT INTO replay_pieces
    SELECT id, had, substring(data FROM (had - position + 1)::int) FROM held
    WHERE fits AND had < position + length(data)),
  reels AS (
    INSERT INTO replay_reels
    SELECT reel.* FROM unnest($11, $12, $13) AS reel (id, position, tick) JOIN held USING (id)
    WHERE fits
    ON CONFLICT DO NOTHING),
  grown AS (
    UPDATE replays SET bytes = position + length(data), written = now(), recording = closed = 0,
      listed = held.listed = 1, opened = held.opened, origin = held.origin, summary = held.summary
    FROM held WHERE replays.id = held.id AND fits)
  SELECT id, fits FROM held)";

constexpr sql::Sql kTakeTurn = R"(
  WITH turn AS (
    UPDATE replay_usage SET swept = now() WHERE swept <= clock_timestamp() - $1 * interval '1 s'
    RETURNING swept)
  SELECT bytes, EXISTS (SELECT FROM turn) FROM replay_usage)";

// A replay that is written meanwhile stays. A sweep that leaves some for later gives up its turn.
constexpr sql::Sql kSweep = R"(
  WITH total AS (SELECT coalesce(sum(bytes), 0) AS bytes, count(*) AS count FROM replays),
  oldest AS (
    SELECT id, written, sum(bytes) OVER by_age - bytes AS bytes_before,
      row_number() OVER by_age - 1 AS count_before
    FROM (SELECT id, written, bytes,
            written >= now() - $3 * interval '1 s' AND id IN (SELECT unnest($6)) AS is_kept
          FROM replay_states WHERE NOT in_progress
          ORDER BY is_kept, written, id LIMIT $5 + 1) AS idle
    WINDOW by_age AS (ORDER BY is_kept, written, id)),
  due AS (
    SELECT id, written, bytes_before >= $4 OR count_before >= $5 AS is_left FROM oldest, total
    WHERE total.bytes - bytes_before > $1 OR total.count - count_before > $2
      OR written < now() - $3 * interval '1 s'),
  deleted AS (
    DELETE FROM replays USING due
    WHERE replays.id = due.id AND replays.written = due.written AND NOT is_left
    RETURNING bytes),
  outcome AS (SELECT NOT EXISTS (SELECT FROM due WHERE is_left) AS is_swept)
  UPDATE replay_usage
  SET bytes = total.bytes - (SELECT coalesce(sum(bytes), 0) FROM deleted),
    swept = CASE WHEN is_swept THEN swept ELSE '-infinity' END
  FROM total, outcome
  RETURNING replay_usage.bytes, is_swept)";

constexpr sql::Sql kDescribe = R"(
  SELECT bytes, in_progress, rewinds, tick, position
  FROM replay_states LEFT JOIN replay_reels ON replay_id = id
  WHERE id = $1 AND bytes > 0 ORDER BY position)";

constexpr sql::Sql kReadRange = R"(
  SELECT substring(bytes FROM (greatest($3, position) - position + 1)::int
                         FOR ($4 - greatest($3, position))::int)
  FROM replay_pieces
  WHERE replay_id = $1 AND position < $4
    AND position >= (
      SELECT max(position) FROM replay_pieces WHERE replay_id = $1 AND position <= $3)
    AND EXISTS (SELECT FROM replays WHERE id = $1 AND rewinds = $2)
  ORDER BY position)";

constexpr sql::Sql kList = R"(
  SELECT id, origin, summary, in_progress FROM replay_states WHERE listed
  ORDER BY opened DESC, written DESC LIMIT $1)";

std::int64_t bigint(std::uint64_t number) { return static_cast<std::int64_t>(number); }

std::vector<std::string> array_of(const Ids& ids) { return {ids.begin(), ids.end()}; }

sql::Statement append_statement(std::span<const ReplayWrite* const> writes) {
  using Numbers = std::vector<std::int64_t>;
  const auto column = [&](auto value_of) {
    std::vector<decltype(value_of(*writes.front()))> values;
    values.reserve(writes.size());
    for (const ReplayWrite* write : writes) values.push_back(value_of(*write));
    return values;
  };
  std::vector<std::string> reel_ids;
  Numbers reel_positions;
  Numbers reel_ticks;
  for (const ReplayWrite* write : writes) {
    for (const Reel& reel : write->reels) {
      reel_ids.push_back(write->id());
      reel_positions.push_back(bigint(reel.offset));
      reel_ticks.push_back(reel.tick);
    }
  }
  using Write = const ReplayWrite&;
  return {kAppend,
          {column([](Write write) { return write.id(); }),
           column([](Write write) { return write.fence.epoch; }),
           column([](Write write) { return write.fence.attempt; }),
           column([](Write write) { return bigint(write.position); }),
           column([](Write write) { return write.bytes; }),
           column([](Write write) { return bigint(write.entry.summary.closed ? 1 : 0); }),
           column([](Write write) { return bigint(write.entry.is_listed() ? 1 : 0); }),
           column([](Write write) { return write.entry.origin.opened_unix_s; }),
           column([](Write write) { return store::pack_origin(write.entry.origin); }),
           column([](Write write) { return pack_summary(write.entry.summary); }),
           std::move(reel_ids), std::move(reel_positions), std::move(reel_ticks)}};
}

Result<store::Bytes> read_range(sql::Postgres& database, const std::string& id,
                                std::int64_t rewinds, std::uint64_t from, std::uint64_t to) {
  const Result<sql::Rows> rows =
      database.run({kReadRange, {id, rewinds, bigint(from), bigint(to)}}, kQueryTimeout);
  if (!rows) return fail(rows.error());
  store::Bytes range;
  for (const sql::Row& row : *rows) {
    const sql::Blob piece = row.blob(0);
    range.insert(range.end(), piece.begin(), piece.end());
  }
  if (range.size() == to - from) return range;
  return fail("replay " + id, "it was rewound or deleted while it was being read", "try again");
}

class ReplayInDatabase final : public StoredReplay {
 public:
  ReplayInDatabase(Facts described, RangeBuffer::Fetch fetch)
      : StoredReplay(std::move(described)), buffer_(facts().bytes, std::move(fetch)) {}

 private:
  [[nodiscard]] std::istream& stream() override { return stream_; }
  [[nodiscard]] std::optional<Error> interruption() const override { return buffer_.failure(); }

  RangeBuffer buffer_;
  std::istream stream_{&buffer_};
};

}  // namespace

StoreResult<> PostgresStore::claim(const std::string& id, Fence fence) {
  const StoreResult<sql::Rows> claimed = query({kClaim, {id, fence.epoch, fence.attempt}});
  if (!claimed) return tl::unexpected(claimed.error());
  return claimed->empty() ? superseded_replay(id) : StoreResult<>();
}

StoreResult<> PostgresStore::rewind(const ReplayWrite& write) {
  const sql::Statement truncate{
      kTruncate, {write.id(), write.fence.epoch, write.fence.attempt, bigint(write.position)}};
  return append_after({truncate}, std::array{&write}).front();
}

std::vector<StoreResult<>> PostgresStore::append(std::span<const ReplayWrite* const> writes) {
  return writes.empty() ? std::vector<StoreResult<>>{} : append_after({}, writes);
}

std::vector<StoreResult<>> PostgresStore::append_after(std::vector<sql::Statement> statements,
                                                       std::span<const ReplayWrite* const> writes) {
  std::size_t bytes = 0;
  for (const ReplayWrite* write : writes) bytes += write->bytes.size();
  statements.push_back(append_statement(writes));
  const Result<sql::Rows> rows = database_.transact(
      statements, kQueryTimeout + std::chrono::seconds(bytes / kSlowestBytesPerSecond));
  std::vector<StoreResult<>> results;
  if (!rows) {
    results.assign(writes.size(), store_error(StoreError::Kind::unavailable, rows.error()));
    return results;
  }

  std::map<std::string, bool> fits;
  for (const sql::Row& row : *rows) fits[row.text(0)] = row.integer(1) != 0;
  for (const ReplayWrite* write : writes) {
    StoreResult<>& result = results.emplace_back();
    if (const auto held = fits.find(write->id()); held == fits.end()) {
      result = superseded_replay(write->id());
    } else if (!held->second) {
      result =
          store_error(StoreError::Kind::failed,
                      {database_.place(), "the replay no longer ends where it was written to"});
    }
  }
  return results;
}

void PostgresStore::release(const std::string& id, Fence fence, bool has_stopped) {
  if (!has_stopped) return;
  // If this fails, the replay counts as being recorded until its match is gone.
  std::ignore =
      query({"UPDATE replays SET recording = false WHERE id = $1 AND epoch = $2 AND attempt = $3",
             {id, fence.epoch, fence.attempt}});
}

StoreResult<StoreUsage> PostgresStore::sweep(const Retention& retention) {
  StoreResult<sql::Rows> rows = query({kTakeTurn, {std::int64_t{sweep_interval_.count()}}});
  if (rows && rows->at(0).integer(1) != 0) {
    rows = query({kSweep,
                  {bigint(retention.max_bytes), bigint(retention.max_replays),
                   std::int64_t{retention.max_age.count()}, kMaxBytesPerSweep, kMaxReplaysPerSweep,
                   array_of(retention.kept_longest)}});
  }
  return rows.map([](const sql::Rows& usage) {
    return StoreUsage{static_cast<std::uint64_t>(usage.at(0).integer(0)),
                      usage.at(0).integer(1) != 0};
  });
}

StoreResult<std::unique_ptr<StoredReplay>> PostgresStore::read(const std::string& id) {
  const StoreResult<sql::Rows> rows = query({kDescribe, {id}});
  if (!rows) return tl::unexpected(rows.error());
  if (rows->empty()) return missing_replay(id);
  const sql::Row& first = rows->front();
  StoredReplay::Facts facts{static_cast<std::uint64_t>(first.integer(0)), first.integer(1) != 0};
  for (const sql::Row& row : *rows) {
    if (std::holds_alternative<std::monostate>(row.values.at(3))) continue;
    facts.reels.push_back(
        {static_cast<Tick>(row.integer(3)), static_cast<std::uint64_t>(row.integer(4))});
  }
  return std::make_unique<ReplayInDatabase>(
      std::move(facts), std::bind_front(read_range, std::ref(database_), id, first.integer(2)));
}

StoreResult<Ids> PostgresStore::find_stored(const Ids& ids) {
  return query({"SELECT id FROM replays WHERE id = ANY ($1) AND bytes > 0", {array_of(ids)}})
      .map([](const sql::Rows& rows) {
        Ids stored;
        for (const sql::Row& row : rows) stored.insert(row.text(0));
        return stored;
      });
}

StoreResult<std::vector<ListEntry>> PostgresStore::list() {
  return query({kList, {bigint(kMaxListed)}}).map([](const sql::Rows& rows) {
    std::vector<ListEntry> entries;
    for (const sql::Row& row : rows) {
      Result<store::Origin> origin = store::unpack_origin(row.blob(1), "");
      std::optional<Summary> summary = unpack_summary(row.blob(2));
      if (!origin || !summary) continue;
      entries.emplace_back(row.text(0), std::move(*origin), std::move(*summary)).is_recording =
          row.integer(3) != 0;
    }
    return entries;
  });
}

StoreResult<> PostgresStore::backdate(const std::string& id, std::chrono::seconds age) {
  return query({"UPDATE replays SET written = now() - $2 * interval '1 s' WHERE id = $1",
                {id, std::int64_t{age.count()}}})
      .map([](const sql::Rows&) {});
}

StoreResult<sql::Rows> PostgresStore::query(const sql::Statement& statement) {
  return database_.run(statement, kQueryTimeout).map_error([](Error error) {
    return StoreError{StoreError::Kind::unavailable, std::move(error)};
  });
}

}  // namespace redoubt::replay
