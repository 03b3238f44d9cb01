#include "server/admin/copy_records.hpp"

#include <limits>
#include <optional>
#include <string_view>
#include <utility>

#include "server/admin/bans.hpp"
#include "server/admin/cluster_store.hpp"
#include "server/admin/database_file.hpp"
#include "shared/platform/temporary_folder.hpp"

namespace redoubt::admin {
namespace {

constexpr std::chrono::minutes kBatchTimeout{1};

// `select` reads a batch from SQLite, in the order of its first column and after the value $1. Its
// columns become the arrays that `insert` takes, and `types` has an i or a t for each.
struct BatchQuery {
  sql::Sql select;
  std::string_view types;
};

struct TableCopy {
  std::int64_t CopiedRecords::* count;
  BatchQuery rows;
  std::optional<BatchQuery> details;  // of the rows from $1 to $2
  sql::Sql insert;                    // returns a row for each that it adds
};

// The keys are digests of whole rows, with their old ids, so they differ between folders.
std::vector<TableCopy> table_copies() {
  return {
      {&CopiedRecords::results,
       {R"(SELECT id, match_id, opened, ended, map, rules, difficulty, seed, private, ending, ticks,
                  wave, game, match_id IN (SELECT match_id FROM webhooks)
           FROM results WHERE id > $1 ORDER BY id LIMIT 1000)",
        "itiittttitiiti"},
       BatchQuery{R"(SELECT match_id, seat, name, account, kills, built, earned, spent, given,
                            player, left_early, stats
                     FROM results JOIN result_players USING (match_id) WHERE id BETWEEN $1 AND $2)",
                  "tittiiiiiiit"},
       R"(WITH added AS (
            INSERT INTO results (match_id, opened, ended, map, rules, difficulty, seed, private,
                                 ending, ticks, wave, game)
            SELECT match_id, opened, ended, map, rules, difficulty, seed, private, ending, ticks,
                   wave, game
            FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)
              old (id, match_id, opened, ended, map, rules, difficulty, seed, private, ending, ticks,
                   wave, game)
            WHERE NOT EXISTS (SELECT FROM results WHERE match_id = old.match_id) ORDER BY old.id
            ON CONFLICT DO NOTHING RETURNING match_id),
          unposted AS (
            INSERT INTO webhooks SELECT match_id, 0, 0
            FROM unnest($2, $14) old (match_id, is_queued) JOIN added USING (match_id)
            WHERE is_queued = 1),
          players AS (
            INSERT INTO result_players
            SELECT match_id, seat, name, account, kills, built, earned, spent, given, player,
                   left_early, nullif(stats, '')
            FROM unnest($15, $16, $17, $18, $19, $20, $21, $22, $23, $24, $25, $26)
              old (match_id, seat, name, account, kills, built, earned, spent, given, player,
                   left_early, stats)
            JOIN added USING (match_id))
          SELECT 1 FROM added)"},
      {&CopiedRecords::bans,
       {R"(SELECT id, network, account, name, reason, since, until FROM bans
           WHERE id > $1 AND coalesce(lifted, 0) = 0 AND (coalesce(until, 0) = 0 OR until > $2)
           ORDER BY id LIMIT 1000)",
        "ittttii"},
       std::nullopt,
       R"(INSERT INTO bans (network, account, name, reason, since, until, import_key)
          SELECT network, account, name, reason, since, nullif(until, 0), key
          FROM unnest($1, $2, $3, $4, $5, $6, $7)
                 old (id, network, account, name, reason, since, until),
               encode(sha256(convert_to(old::text, 'UTF8')), 'hex') key
          WHERE NOT EXISTS (SELECT FROM bans WHERE import_key = key) ORDER BY old.id
          ON CONFLICT DO NOTHING RETURNING 1)"},
      {&CopiedRecords::audit_entries,
       {"SELECT id, time, peer, action, summary FROM audit WHERE id > $1 ORDER BY id LIMIT 1000",
        "iittt"},
       std::nullopt,
       R"(INSERT INTO audit (time, peer, action, summary, entry_key)
          SELECT old.time, peer, action, summary, key
          FROM unnest($1, $2, $3, $4, $5) old (id, time, peer, action, summary),
               encode(sha256(convert_to(old::text, 'UTF8')), 'hex') key
          WHERE NOT EXISTS (SELECT FROM audit WHERE entry_key = key) ORDER BY old.id
          ON CONFLICT DO NOTHING RETURNING 1)"},
      {&CopiedRecords::tickets,
       {R"(SELECT digest, expires FROM used_tickets WHERE digest > $1 AND expires > $2
           ORDER BY digest LIMIT 1000)",
        "ti"},
       std::nullopt,
       R"(INSERT INTO used_tickets SELECT * FROM unnest($1, $2)
          ON CONFLICT DO NOTHING RETURNING 1)"},
  };
}

// An entry is left out if the cluster has another challenge for its day.
std::vector<TableCopy> daily_table_copies() {
  return {
      {&CopiedRecords::daily_challenges,
       {"SELECT day, seed, content FROM daily_challenges WHERE day > $1 ORDER BY day LIMIT 10",
        "itt"},
       std::nullopt,
       R"(INSERT INTO daily_challenges SELECT * FROM unnest($1, $2, $3)
          ON CONFLICT DO NOTHING RETURNING 1)"},
      {&CopiedRecords::daily_entries,
       {R"(SELECT match_id, day, seed, team, names, won, wave, base_health, ticks, score, ended,
                  removed
           FROM daily_entries JOIN daily_challenges USING (day)
           WHERE match_id > $1 ORDER BY match_id LIMIT 1000)",
        "titttiiiiiii"},
       std::nullopt,
       R"(INSERT INTO daily_entries
          SELECT day, team, match_id, names, won, wave, base_health, ticks, score, ended, removed
          FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
            old (match_id, day, seed, team, names, won, wave, base_health, ticks, score, ended,
                 removed)
          JOIN daily_challenges USING (day, seed)
          ON CONFLICT DO NOTHING RETURNING 1)"},
  };
}

void append_columns(std::vector<sql::Value>& arrays, const sql::Rows& rows,
                    std::string_view types) {
  for (std::size_t column = 0; column < types.size(); ++column) {
    std::vector<std::int64_t> integers;
    std::vector<std::string> texts;
    for (const sql::Row& row : rows) {
      integers.push_back(row.integer(column));
      texts.push_back(row.text(column));
    }
    arrays.push_back(types[column] == 'i' ? sql::Value(std::move(integers)) : std::move(texts));
  }
}

Result<std::int64_t> copy_table(const TableCopy& table, sql::Database& from, sql::Database& to) {
  std::int64_t added = 0;
  sql::Value after = table.rows.types.front() == 'i'
                         ? sql::Value(std::numeric_limits<std::int64_t>::min())
                         : std::string();
  while (true) {
    const Result<sql::Rows> rows = from.run({table.rows.select, {after, unix_now()}});
    if (!rows) return fail(rows.error());
    if (rows->empty()) return added;
    after = rows->back().values.front();

    sql::Statement insert{table.insert};
    append_columns(insert.values, *rows, table.rows.types);
    if (table.details) {
      const auto details = from.run({table.details->select, {rows->front().values.front(), after}});
      if (!details) return fail(details.error());
      append_columns(insert.values, *details, table.details->types);
    }
    const Result<sql::Rows> inserted = to.run(insert);
    if (!inserted) return fail(inserted.error());
    added += std::ssize(*inserted);
  }
}

Result<CopiedRecords> copy_tables(sql::Database& from, sql::Postgres& cluster) {
  // A ban that no server can read would keep them all from reading the others.
  if (const Result<BanList> bans = BanList::load(from, unix_now()); !bans)
    return fail(bans.error());
  ClusterStore to(cluster, kBatchTimeout);
  CopiedRecords copied;
  std::vector<TableCopy> tables = table_copies();
  for (const TableCopy& table : daily_table_copies()) tables.push_back(table);
  for (const TableCopy& table : tables) {
    const Result<std::int64_t> added = copy_table(table, from, to);
    if (!added) return fail(added.error());
    copied.*table.count = *added;
  }
  return copied;
}

}  // namespace

Result<CopiedRecords> copy_records(const std::filesystem::path& data_dir, sql::Postgres& cluster) {
  if (!has_database(data_dir)) return CopiedRecords{};
  const auto scratch = platform::TemporaryFolder::make("redoubt-import");
  if (!scratch) return fail(scratch.error());
  return open_scratch_copy(data_dir, (*scratch)->path())
      .and_then([&](const auto& sqlite) { return copy_tables(*sqlite, cluster); })
      .map_error([&](Error error) {
        if (error.place != cluster.place()) error.place = (data_dir / kDatabaseFile).string();
        return error;
      });
}

}  // namespace redoubt::admin
