#include "server/daily/boards.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "server/daily/query.hpp"

namespace redoubt::daily {
namespace {

using admin::Json;

struct Boards {
  std::vector<admin::DailyEntry> day;
  std::vector<admin::WeeklyEntry> week;
};

Result<Boards> read_entries(admin::Day day, sql::Database& store) {
  return admin::read_day_board(store, day).and_then([&](const auto& of_day) {
    return admin::read_week_board(store, admin::monday_of(day)).map([&](const auto& of_week) {
      return Boards{of_day, of_week};
    });
  });
}

replay::Ids matches_on(const Boards& boards) {
  replay::Ids ids;
  for (const admin::DailyEntry& entry : boards.day) ids.insert(entry.match_id);
  for (const admin::WeeklyEntry& team : boards.week) {
    for (const admin::DailyEntry& entry : team) ids.insert(entry.match_id);
  }
  return ids;
}

Json match_json(const admin::DailyEntry& entry, const replay::Ids& recorded) {
  return {{"day", admin::iso_date(entry.day)},
          {"match", entry.match_id},
          {"score", entry.score},
          {"won", entry.won},
          {"wave", entry.wave},
          {"base_health", entry.base_health},
          {"seconds", entry.ticks / std::int64_t{kTicksPerSecond}},
          {"replay", recorded.contains(entry.match_id)}};
}

// A row of either board. It has the names of its latest match.
Json row_json(std::size_t rank, std::span<const admin::DailyEntry> entries,
              const replay::Ids& recorded) {
  std::int64_t score = 0;
  Json matches = Json::array();
  for (const admin::DailyEntry& entry : entries) {
    score += entry.score;
    matches.push_back(match_json(entry, recorded));
  }
  return {
      {"rank", rank}, {"players", entries.back().names}, {"score", score}, {"matches", matches}};
}

}  // namespace

Result<Json> read_boards(admin::Database& database, replay::ReplayStore* replays, admin::Day day) {
  const Result<Boards> boards = query(database, std::bind_front(read_entries, day));
  if (!boards) return fail(boards.error());
  const replay::StoreResult<replay::Ids> recorded =
      replays != nullptr ? replays->find_stored(matches_on(*boards)) : replay::Ids{};
  if (!recorded) return fail(recorded.error().error);

  Json of_day = Json::array();
  for (const admin::DailyEntry& entry : boards->day) {
    of_day.push_back(row_json(of_day.size() + 1, {&entry, 1}, *recorded));
  }
  Json of_week = Json::array();
  for (const admin::WeeklyEntry& team : boards->week) {
    of_week.push_back(row_json(of_week.size() + 1, team, *recorded));
  }
  const auto board = [](admin::Day from, admin::Day to, const Json& entries) {
    return Json{{"from", admin::iso_date(from)}, {"to", admin::iso_date(to)}, {"entries", entries}};
  };
  const admin::Day monday = admin::monday_of(day);
  return Json{{"day", board(day, day, of_day)}, {"week", board(monday, monday + 6, of_week)}};
}

std::function<Result<replay::Ids>()> board_replays(admin::Database& database,
                                                   std::function<admin::UnixTime()> now) {
  return [&database, now = std::move(now)] {
    return query(database, [today = admin::day_of(now())](sql::Database& store) {
      return admin::read_leading_matches(store, today);
    });
  };
}

}  // namespace redoubt::daily
