#include "server/admin/schema.hpp"

#include <fmt/format.h>

#include <utility>

namespace redoubt::admin {
namespace {

constexpr std::int64_t kApplicationId = 0x52444254;  // "RDBT"

using Migration = std::vector<sql::Statement>;

// Times are seconds since 1970, in UTC.
Migration version_1() {
  return {
      {"PRAGMA application_id = 0x52444254"},
      {R"(CREATE TABLE results (
            id INTEGER PRIMARY KEY,
            match_id TEXT NOT NULL UNIQUE,
            opened INTEGER NOT NULL,
            ended INTEGER NOT NULL,
            map TEXT NOT NULL,
            rules TEXT NOT NULL,
            difficulty TEXT NOT NULL,
            seed TEXT NOT NULL,  -- in decimal, since it may not fit a signed integer
            private INTEGER NOT NULL,
            ending TEXT NOT NULL,
            ticks INTEGER NOT NULL,
            wave INTEGER NOT NULL))"},
      {R"(CREATE TABLE result_players (
            match_id TEXT NOT NULL REFERENCES results (match_id) ON DELETE CASCADE,
            seat INTEGER NOT NULL,  -- from 1
            name TEXT NOT NULL,
            account TEXT NOT NULL,
            kills INTEGER NOT NULL,
            built INTEGER NOT NULL,
            earned INTEGER NOT NULL,
            spent INTEGER NOT NULL,
            given INTEGER NOT NULL,
            PRIMARY KEY (match_id, seat)) WITHOUT ROWID)"},
      {R"(CREATE TABLE bans (
            id INTEGER PRIMARY KEY,
            network TEXT NOT NULL,  -- this or the account may be empty
            account TEXT NOT NULL,
            name TEXT NOT NULL,
            reason TEXT NOT NULL,
            since INTEGER NOT NULL,
            until INTEGER,
            lifted INTEGER))"},
      {R"(CREATE TABLE audit (
            id INTEGER PRIMARY KEY,
            time INTEGER NOT NULL,
            peer TEXT NOT NULL,
            action TEXT NOT NULL,
            summary TEXT NOT NULL))"},
      {"PRAGMA user_version = 1"},
  };
}

Migration version_2() {
  return {
      {R"(CREATE TABLE used_tickets (
            digest TEXT PRIMARY KEY,  -- SHA-256 of the jti, in hex
            expires INTEGER NOT NULL) WITHOUT ROWID)"},
      {"CREATE INDEX used_tickets_by_expiry ON used_tickets (expires)"},
      {"PRAGMA user_version = 2"},
  };
}

// Lets several players have held one seat. Existing rows get their seat's number as an id.
Migration version_3() {
  return {
      {"ALTER TABLE result_players RENAME TO result_seats"},
      {R"(CREATE TABLE result_players (
            match_id TEXT NOT NULL REFERENCES results (match_id) ON DELETE CASCADE,
            seat INTEGER NOT NULL,  -- their last, from 1
            name TEXT NOT NULL,
            account TEXT NOT NULL,
            kills INTEGER NOT NULL,
            built INTEGER NOT NULL,
            earned INTEGER NOT NULL,
            spent INTEGER NOT NULL,
            given INTEGER NOT NULL,
            player INTEGER NOT NULL,  -- their id in the match
            left_early INTEGER NOT NULL,  -- was kicked, or lost their seat, before the end
            PRIMARY KEY (match_id, player)) WITHOUT ROWID)"},
      {"INSERT INTO result_players SELECT *, seat, 0 FROM result_seats"},
      {"DROP TABLE result_seats"},
      {"PRAGMA user_version = 3"},
  };
}

Migration version_4() {
  return {
      {"ALTER TABLE results ADD COLUMN game TEXT NOT NULL DEFAULT 'defense'"},
      // A JSON object of the game's own figures. Older rows have only the five columns.
      {"ALTER TABLE result_players ADD COLUMN stats TEXT"},
      {"PRAGMA user_version = 4"},
  };
}

Migration version_5() {
  return {
      // Random. It keeps a repeated write from adding the entry again.
      {"ALTER TABLE audit ADD COLUMN entry_key TEXT"},
      {"CREATE UNIQUE INDEX audit_by_key ON audit (entry_key) WHERE entry_key IS NOT NULL"},
      {R"(CREATE TABLE webhooks (
            match_id TEXT PRIMARY KEY REFERENCES results (match_id) ON DELETE CASCADE,
            attempts INTEGER NOT NULL,
            due INTEGER NOT NULL) WITHOUT ROWID)"},
      {"CREATE INDEX webhooks_by_due ON webhooks (due)"},
      {"PRAGMA user_version = 5"},
  };
}

Migration version_6() {
  return {
      {R"(CREATE TABLE daily_challenges (
            day INTEGER PRIMARY KEY,  -- since 1970
            seed TEXT NOT NULL,
            content TEXT NOT NULL))"},  // JSON: its version, the map's text and the rules' texts
      {R"(CREATE TABLE daily_entries (
            day INTEGER NOT NULL REFERENCES daily_challenges ON DELETE CASCADE,
            team TEXT NOT NULL,  -- a digest of its players' identities
            match_id TEXT NOT NULL UNIQUE,
            names TEXT NOT NULL,  -- a JSON array
            won INTEGER NOT NULL,
            wave INTEGER NOT NULL,
            base_health INTEGER NOT NULL,
            ticks INTEGER NOT NULL,
            score INTEGER NOT NULL,
            ended INTEGER NOT NULL,
            removed INTEGER NOT NULL,  -- by the operator
            PRIMARY KEY (day, team)) WITHOUT ROWID)"},
      {"PRAGMA user_version = 6"},
  };
}

// A migration that has shipped never changes. Add the next here, and a fixture for it to the tests.
std::vector<Migration> migrations() {
  return {version_1(), version_2(), version_3(), version_4(), version_5(), version_6()};
}

}  // namespace

Result<> migrate(sql::Sqlite& database) {
  const auto header =
      database.run({R"(SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
          FROM pragma_application_id, pragma_user_version)"});
  if (!header) return fail(header.error());
  const std::int64_t version = header->at(0).integer(1);
  const bool is_blank = version == 0 && header->at(0).integer(2) == 0;
  if (!is_blank && (header->at(0).integer(0) != kApplicationId || version < 1)) {
    return fail(database.place(), "this is not a database of Redoubt's", "move it away");
  }

  const std::vector<Migration> all = migrations();
  if (std::cmp_greater(version, all.size())) {
    return fail(database.place(),
                fmt::format("the database has version {}, and this build reads up to version {}",
                            version, all.size()),
                "run the newer Redoubt that wrote it, or use another data folder");
  }
  for (const Migration& migration : std::span(all).subspan(version)) {
    if (Result<> done = database.commit(migration); !done) return done;
  }
  return {};
}

}  // namespace redoubt::admin
