#include "server/admin/records.hpp"

#include <array>
#include <nlohmann/json.hpp>

namespace redoubt::admin {
namespace {

constexpr std::array kDifficulties{"normal", "easy", "hard"};

Result<Json> read_players(Sqlite& sqlite, const std::string& match_id) {
  const auto rows = sqlite.run({R"(SELECT seat, name, account, kills, built, earned, spent, given,
                                          player, left_early,
                                          coalesce(stats, json_object('kills', kills,
                                            'built', built, 'earned', earned, 'spent', spent,
                                            'given', given))
                                   FROM result_players WHERE match_id = ? ORDER BY player)",
                                {match_id}});
  if (!rows) return fail(rows.error());
  Json players = Json::array();
  for (const Row& row : *rows) {
    players.push_back({{"seat", row.integer(0)},
                       {"name", row.text(1)},
                       {"account", row.text(2)},
                       {"kills", row.integer(3)},
                       {"built", row.integer(4)},
                       {"earned", row.integer(5)},
                       {"spent", row.integer(6)},
                       {"given", row.integer(7)},
                       {"player", row.integer(8)},
                       {"left", row.integer(9) != 0},
                       {"stats", Json::parse(row.text(10), nullptr, /*allow_exceptions=*/false)}});
  }
  return players;
}

}  // namespace

Change add_result(const match::Outcome& outcome, UnixTime now) {
  const match::MatchConfig& config = outcome.config;
  Change change{
      {"INSERT OR IGNORE INTO results VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
       {config.id, config.opened_unix_s, now, config.map, config.rules,
        kDifficulties.at(static_cast<std::size_t>(config.difficulty)), std::to_string(config.seed),
        std::int64_t{config.is_private ? 1 : 0}, std::string(match::name_of(outcome.ending)),
        static_cast<std::int64_t>(outcome.ticks), outcome.wave, config.game}}};
  for (const match::Outcome::Player& player : outcome.players) {
    const auto stat = [&](std::string_view name) { return game::stat_named(player.stats, name); };
    Json stats = Json::object();
    for (const auto& [name, value] : player.stats) stats[std::string(name)] = value;
    change.push_back(
        {"INSERT OR IGNORE INTO result_players VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
         {config.id, player.seat + 1, player.name, player.account, stat("kills"), stat("built"),
          stat("earned"), stat("spent"), stat("given"), player.id, player.left ? 1 : 0,
          stats.dump()}});
  }
  change.push_back(
      {"DELETE FROM results WHERE id <= (SELECT max(id) FROM results) - ?", {kMaxResults}});
  return change;
}

Statement add_audit_entry(const AuditEntry& entry) {
  return {"INSERT INTO audit VALUES (NULL, ?, ?, ?, ?)",
          {entry.time, entry.peer, entry.action, entry.summary}};
}

Result<Json> read_results(Sqlite& sqlite, Page page) {
  const auto rows = sqlite.run(
      {R"(SELECT id, match_id, opened, ended, map, rules, difficulty, seed, private, ending, ticks,
                 wave, game
          FROM results WHERE id < ? ORDER BY id DESC LIMIT ?)",
       {page.before, page.limit}});
  if (!rows) return fail(rows.error());
  Json results = Json::array();
  for (const Row& row : *rows) {
    const Result<Json> players = read_players(sqlite, row.text(1));
    if (!players) return players;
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
                       {"players", *players}});
  }
  return results;
}

Result<Json> read_audit_log(Sqlite& sqlite, Page page) {
  const auto rows = sqlite.run(
      {"SELECT id, time, peer, action, summary FROM audit WHERE id < ? ORDER BY id DESC LIMIT ?",
       {page.before, page.limit}});
  if (!rows) return fail(rows.error());
  Json entries = Json::array();
  for (const Row& row : *rows) {
    entries.push_back({{"id", row.integer(0)},
                       {"time", iso_time(row.integer(1))},
                       {"peer", row.text(2)},
                       {"action", row.text(3)},
                       {"summary", row.text(4)}});
  }
  return entries;
}

}  // namespace redoubt::admin
