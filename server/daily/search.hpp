// Finds a day's challenge, and makes a stored one playable.
#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "server/admin/daily_records.hpp"
#include "server/host/challenges.hpp"

namespace redoubt::daily {

// The first of the day's candidates that one bot wins under those rules, if any of the first
// `max_attempts` is. It works on the calling thread, and fails if it is stopped.
[[nodiscard]] Result<std::optional<admin::StoredChallenge>> find_challenge(
    const game::GameType& game, const std::vector<game::RulesText>& rules, admin::Day day,
    int max_attempts, const std::stop_token& stop);

struct LoadedChallenge {
  admin::Day day = 0;
  host::Challenge playable;
  std::string description;
  std::string preview_png;
};

[[nodiscard]] Result<LoadedChallenge> load_challenge(const game::GameType& game,
                                                     const admin::StoredChallenge& stored);

}  // namespace redoubt::daily
