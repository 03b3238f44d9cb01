#include "server/admin/daily_records.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "server/host/challenges.hpp"
#include "server/match/names.hpp"
#include "shared/core/guarded.hpp"
#include "shared/core/secret.hpp"

namespace redoubt::admin {
namespace {

constexpr int kChallengeVersion = 1;
constexpr std::size_t kMaxNamesInEntry = 16;
// More than a board shows, since a team's lesser days count towards its week.
constexpr std::int64_t kLeadingPerDay = 4 * kBoardRows;

// It holds no control character, which a cluster's store would rewrite.
std::string ascii_text(const Json& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

Result<StoredChallenge> challenge_of(const sql::Row& row) {
  const Json content = Json::parse(row.text(2));
  if (content.at("version") != kChallengeVersion) {
    return fail("", fmt::format("this build reads only version {}", kChallengeVersion),
                "run the newer Redoubt that wrote it");
  }
  StoredChallenge challenge{row.integer(0), std::stoull(row.text(1)), content.at("map")};
  for (const Json& rules : content.at("rules")) {
    challenge.rules.push_back({rules.at("name"), rules.at("text")});
  }
  if (challenge.rules.empty()) return fail("", "it has no rules");
  return challenge;
}

// A guest is known by their browser's key, so a new name does not make a new team.
std::string team_of(const std::vector<match::Outcome::Player>& players) {
  std::set<std::string> members;
  for (const match::Outcome::Player& player : players) {
    if (!player.account.empty()) {
      members.insert("account " + player.account);
    } else if (!player.key_digest.empty()) {
      members.insert("key " + player.key_digest);
    } else {
      members.insert("name " + match::name_key(player.name));
    }
  }
  return digest_of(fmt::format("{:?}", fmt::join(members, " ")));
}

DailyEntry daily_entry_of(const sql::Row& row) {
  DailyEntry entry{.day = row.integer(0),
                   .match_id = row.text(1),
                   .won = row.integer(3) != 0,
                   .wave = row.integer(4),
                   .base_health = row.integer(5),
                   .ticks = row.integer(6),
                   .score = row.integer(7)};
  for (const Json& name : Json::parse(row.text(2), nullptr, /*allow_exceptions=*/false)) {
    if (name.is_string()) entry.names.push_back(name);
  }
  return entry;
}

}  // namespace

std::string daily_map_name(Day day) { return std::string(host::kDailyPrefix) + iso_date(day); }

sql::Statement add_challenge(const StoredChallenge& challenge) {
  Json rules = Json::array();
  for (const auto& [name, text] : challenge.rules)
    rules.push_back({{"name", name}, {"text", text}});
  const Json content{{"version", kChallengeVersion}, {"map", challenge.map_toml}, {"rules", rules}};
  return {"INSERT INTO daily_challenges VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
          {challenge.day, std::to_string(challenge.seed), ascii_text(content)}};
}

Result<std::optional<StoredChallenge>> read_latest_challenge(sql::Database& store, Day day) {
  const auto rows = store.run(
      {"SELECT day, seed, content FROM daily_challenges WHERE day <= $1 ORDER BY day DESC LIMIT 1",
       {day}});
  if (!rows) return fail(rows.error());
  if (rows->empty()) return std::nullopt;
  Result<StoredChallenge> challenge = guarded([&] { return challenge_of(rows->front()); });
  if (challenge) return std::move(*challenge);
  if (rows->front().integer(0) < day) return std::nullopt;  // it must not keep out a new one
  return fail(
      store.place(),
      fmt::format("the challenge of {} cannot be read: {}", iso_date(day), challenge.error().cause),
      challenge.error().remedy);
}

std::int64_t score_of(bool won, std::int64_t wave, std::int64_t base_health) {
  return (won ? 10'000 : 0) + (1000 * wave) + std::min<std::int64_t>(base_health, 999);
}

std::optional<sql::Statement> add_daily_entry(const match::Outcome& outcome, UnixTime now) {
  using enum match::Outcome::Ending;
  const match::MatchConfig& config = outcome.config;
  const Day day = day_of(config.opened_unix_s);
  if (config.map != daily_map_name(day) || config.is_private || outcome.players.empty() ||
      (outcome.ending != won && outcome.ending != lost)) {
    return std::nullopt;
  }
  Json names = Json::array();
  for (const match::Outcome::Player& player : outcome.players) {
    if (names.size() < kMaxNamesInEntry) names.push_back(player.name);
  }
  const bool has_won = outcome.ending == won;
  const std::int64_t health = std::llround(std::ceil(outcome.base_health));
  // As with a result's players, a match that reports again adds nothing.
  return sql::Statement{
      R"(INSERT INTO daily_entries
         SELECT day, $2, match_id, $3, $4, wave, $5, ticks, $6, ended, 0
         FROM daily_challenges JOIN results USING (seed)
         WHERE day = $1 AND match_id = $7 AND ended = $8
         ON CONFLICT (day, team) DO UPDATE
         SET match_id = excluded.match_id, names = excluded.names, won = excluded.won,
             wave = excluded.wave, base_health = excluded.base_health, ticks = excluded.ticks,
             score = excluded.score, ended = excluded.ended, removed = 0
         WHERE excluded.match_id <> daily_entries.match_id AND (
           daily_entries.removed = 1 OR
           (excluded.won, excluded.wave, excluded.base_health, -excluded.ticks) >
           (daily_entries.won, daily_entries.wave, daily_entries.base_health, -daily_entries.ticks)))",
      {day, team_of(outcome.players), ascii_text(names), std::int64_t{has_won ? 1 : 0}, health,
       score_of(has_won, outcome.wave, health), config.id, now}};
}

// The row stays, so that a repeated import does not bring the entry back.
sql::Statement remove_daily_entry(const std::string& match_id) {
  return {"UPDATE daily_entries SET removed = 1 WHERE match_id = $1", {match_id}};
}

Result<std::optional<DailyEntry>> read_daily_entry(sql::Database& store,
                                                   const std::string& match_id) {
  return store
      .run({R"(SELECT day, match_id, names, won, wave, base_health, ticks, score
               FROM daily_entries WHERE match_id = $1 AND removed = 0)",
            {match_id}})
      .map([](const sql::Rows& rows) {
        return rows.empty() ? std::nullopt : std::optional(daily_entry_of(rows.front()));
      });
}

Result<std::vector<DailyEntry>> read_day_board(sql::Database& store, Day day) {
  return store
      .run({R"(SELECT day, match_id, names, won, wave, base_health, ticks, score
               FROM daily_entries WHERE day = $1 AND removed = 0
               ORDER BY won DESC, wave DESC, base_health DESC, ticks, ended, match_id LIMIT $2)",
            {day, kBoardRows}})
      .map([](const sql::Rows& rows) {
        std::vector<DailyEntry> board(rows.size());
        std::ranges::transform(rows, board.begin(), daily_entry_of);
        return board;
      });
}

Result<std::vector<WeeklyEntry>> read_week_board(sql::Database& store, Day monday) {
  const auto rows = store.run({R"(
    WITH week AS (SELECT * FROM daily_entries WHERE day BETWEEN $1 AND $1 + 6 AND removed = 0),
    best AS (
      SELECT team, sum(score) AS total, sum(ticks) AS total_ticks, max(ended) AS last_ended
      FROM week GROUP BY team ORDER BY total DESC, total_ticks, last_ended, team LIMIT $2)
    SELECT day, match_id, names, won, wave, base_health, ticks, score, team
    FROM best JOIN week USING (team) ORDER BY total DESC, total_ticks, last_ended, team, day)",
                               {monday, kBoardRows}});
  if (!rows) return fail(rows.error());
  std::vector<WeeklyEntry> board;
  std::string team;
  for (const sql::Row& row : *rows) {
    if (std::exchange(team, row.text(8)) != row.text(8) || board.empty()) board.emplace_back();
    board.back().push_back(daily_entry_of(row));
  }
  return board;
}

Result<std::set<std::string>> read_leading_matches(sql::Database& store, Day today) {
  return store
      .run({R"(SELECT match_id FROM (
                 SELECT match_id, row_number() OVER (
                   PARTITION BY day
                   ORDER BY won DESC, wave DESC, base_health DESC, ticks, ended, match_id) AS place
                 FROM daily_entries WHERE day > $1 - 7 AND removed = 0) AS ranked
               WHERE place <= $2)",
            {today, kLeadingPerDay}})
      .map([](const sql::Rows& rows) {
        std::set<std::string> ids;
        for (const sql::Row& row : rows) ids.insert(row.text(0));
        return ids;
      });
}

}  // namespace redoubt::admin
