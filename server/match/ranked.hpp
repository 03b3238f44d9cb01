// Tells the matches that a leaderboard ranks.
#pragma once

#include <string_view>

#include "server/match/room.hpp"

namespace redoubt::match {

// How the name of a daily challenge's map starts.
inline constexpr std::string_view kRankedMapPrefix = "daily/";

[[nodiscard]] inline bool is_ranked(const MatchConfig& config) {
  return config.map.starts_with(kRankedMapPrefix) && !config.is_private;
}

}  // namespace redoubt::match
