#include "server/admin/records.hpp"

#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "shared/core/secret.hpp"

namespace redoubt::admin {
namespace {

constexpr std::array kDifficulties{"normal", "easy", "hard"};

Json player_of(const sql::Row& row) {
  const Json counters{{"kills", row.integer(3)},
                      {"built", row.integer(4)},
                      {"earned", row.integer(5)},
                      {"spent", row.integer(6)},
                      {"given", row.integer(7)}};
  const Json stats = Json::parse(row.text(10), nullptr, /*allow_exceptions=*/false);
  Json player{{"seat", row.integer(0)}, {"name", row.text(1)}, {"account", row.text(2)}};
  player.update(counters);
  player["player"] = row.integer(8);
  player["left"] = row.integer(9) != 0;
  player["stats"] = stats.is_object() ? stats : counters;  // older rows have none
  return player;
}

// By result, for the results with ids from `first` to `last`.
Result<std::map<std::int64_t, Json>> read_players(sql::Database& store, std::int64_t first,
                                                  std::int64_t last) {
  const auto rows = store.run({R"(SELECT seat, name, account, kills, built, earned, spent, given,
                                         player, left_early, stats, id
                                  FROM results JOIN result_players USING (match_id)
                                  WHERE id BETWEEN $1 AND $2 ORDER BY id, player)",
                               {first, last}});
  if (!rows) return fail(rows.error());
  std::map<std::int64_t, Json> players;
  for (const sql::Row& row : *rows) players[row.integer(11)].push_back(player_of(row));
  return players;
}

}  // namespace

Change add_result(const match::Outcome& outcome, UnixTime now) {
  const match::MatchConfig& config = outcome.config;
  const auto ticks = static_cast<std::int64_t>(outcome.ticks);
  Change change{{R"(INSERT INTO results (match_id, opened, ended, map, rules, difficulty, seed,
                                         private, ending, ticks, wave, game)
                    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
                    ON CONFLICT DO NOTHING)",
                 {config.id, config.opened_unix_s, now, config.map, config.rules,
                  kDifficulties.at(static_cast<std::size_t>(config.difficulty)),
                  std::to_string(config.seed), std::int64_t{config.is_private ? 1 : 0},
                  std::string(match::name_of(outcome.ending)), ticks, outcome.wave, config.game}}};
  for (const match::Outcome::Player& player : outcome.players) {
    const auto stat = [&](std::string_view name) { return game::stat_named(player.stats, name); };
    Json stats = Json::object();
    for (const auto& [name, value] : player.stats) stats[std::string(name)] = value;
    // The time and the ticks tell this report from an earlier one, which must gain no players.
    change.push_back(
        {R"(INSERT INTO result_players
                         SELECT match_id, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14
                         FROM results WHERE match_id = $1 AND ended = $2 AND ticks = $3
                         ON CONFLICT DO NOTHING)",
         {config.id, now, ticks, player.seat + 1, player.name, player.account, stat("kills"),
          stat("built"), stat("earned"), stat("spent"), stat("given"), player.id,
          player.left ? 1 : 0,
          stats.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace)}});
  }
  return change;
}

sql::Statement require_ownership(const match::Outcome& outcome) {
  return {"SELECT require_epoch($1, $2)", {outcome.config.id, outcome.epoch}};
}

sql::Statement add_audit_entry(const AuditEntry& entry) {
  return {R"(INSERT INTO audit (time, peer, action, summary, entry_key) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT DO NOTHING)",
          {entry.time, entry.peer, entry.action, entry.summary, make_token()}};
}

Result<Json> read_results(sql::Database& store, Page page) {
  const auto rows = store.run(
      {R"(SELECT id, match_id, opened, ended, map, rules, difficulty, seed, private, ending, ticks,
                 wave, game
          FROM results WHERE id < $1 ORDER BY id DESC LIMIT $2)",
       {page.before, page.limit}});
  if (!rows) return fail(rows.error());
  Json results = Json::array();
  if (rows->empty()) return results;
  auto players = read_players(store, rows->back().integer(0), rows->front().integer(0));
  if (!players) return fail(players.error());
  for (const sql::Row& row : *rows) {
    const Json& theirs = players->try_emplace(row.integer(0), Json::array()).first->second;
    results.push_back({{"id", row.integer(0)},
                       {"match", row.text(1)},
                       {"opened", iso_time(row.integer(2))},
                       {"ended", iso_time(row.integer(3))},
                       {"game", row.text(12)},
                       {"map", row.text(4)},
                       {"rules", row.text(5)},
                       {"difficulty", row.text(6)},
                       {"seed", row.text(7)},
                       {"private", row.integer(8) != 0},
                       {"ending", row.text(9)},
                       {"seconds", row.integer(10) / std::int64_t{kTicksPerSecond}},
                       {"wave", row.integer(11)},
                       {"players", theirs}});
  }
  return results;
}

Result<Json> read_result(sql::Database& store, const std::string& match_id) {
  const auto ids = store.run({"SELECT id FROM results WHERE match_id = $1", {match_id}});
  if (!ids) return fail(ids.error());
  if (ids->empty()) return Json();
  const std::int64_t id = ids->front().integer(0);
  return read_results(store, {1, id + 1}).map([&](const Json& page) {
    return !page.empty() && page.front().at("id") == id ? page.front() : Json();
  });
}

Result<Json> read_audit_log(sql::Database& store, Page page) {
  const auto rows = store.run(
      {"SELECT id, time, peer, action, summary FROM audit WHERE id < $1 ORDER BY id DESC LIMIT $2",
       {page.before, page.limit}});
  if (!rows) return fail(rows.error());
  Json entries = Json::array();
  for (const sql::Row& row : *rows) {
    entries.push_back({{"id", row.integer(0)},
                       {"time", iso_time(row.integer(1))},
                       {"peer", row.text(2)},
                       {"action", row.text(3)},
                       {"summary", row.text(4)}});
  }
  return entries;
}

}  // namespace redoubt::admin
