// The records of the daily challenge: each day's choice, and each team's best match on it.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "server/admin/records.hpp"

namespace redoubt::admin {

inline constexpr std::int64_t kBoardRows = 50;

// "daily/2026-03-01"
[[nodiscard]] std::string daily_map_name(Day day);

struct StoredChallenge {
  Day day = 0;
  std::uint64_t seed = 0;
  std::string map_toml;
  std::vector<game::RulesText> rules;

  bool operator==(const StoredChallenge&) const = default;
};

// A day's first challenge stands.
[[nodiscard]] sql::Statement add_challenge(const StoredChallenge& challenge);
// That day's, or else the latest before it.
[[nodiscard]] Result<std::optional<StoredChallenge>> read_latest_challenge(sql::Database& store,
                                                                           Day day);

// Rises with a win, then with the wave, then with the base's health.
[[nodiscard]] std::int64_t score_of(bool won, std::int64_t wave, std::int64_t base_health);
// Nothing, unless it is a public daily match that was opened on its day and played to its end. It
// must follow add_result() in the same change. It replaces the team's entry if it is better.
[[nodiscard]] std::optional<sql::Statement> add_daily_entry(const match::Outcome& outcome,
                                                            UnixTime now);
[[nodiscard]] sql::Statement remove_daily_entry(const std::string& match_id);

struct DailyEntry {
  Day day = 0;
  std::string match_id;
  std::vector<std::string> names;
  bool won = false;
  std::int64_t wave = 0;
  std::int64_t base_health = 0;
  std::int64_t ticks = 0;
  std::int64_t score = 0;
};

// One team's entries, oldest first.
using WeeklyEntry = std::vector<DailyEntry>;

[[nodiscard]] Result<std::optional<DailyEntry>> read_daily_entry(sql::Database& store,
                                                                 const std::string& match_id);
// These two return the best kBoardRows, best first.
[[nodiscard]] Result<std::vector<DailyEntry>> read_day_board(sql::Database& store, Day day);
[[nodiscard]] Result<std::vector<WeeklyEntry>> read_week_board(sql::Database& store, Day monday);
// The ids of the best matches of the week up to `today`, which are or may get on a board.
[[nodiscard]] Result<std::set<std::string>> read_leading_matches(sql::Database& store, Day today);

}  // namespace redoubt::admin
