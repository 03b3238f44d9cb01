// The leaderboards, as JSON, and the replays that they link to.
#pragma once

#include <functional>

#include "server/admin/daily_records.hpp"
#include "server/replay/replay_store.hpp"

namespace redoubt::daily {

// Both of these wait for the database, for a few seconds at most.

// The boards of that day and of its week. `replays` is null if none are stored.
[[nodiscard]] Result<admin::Json> read_boards(admin::Database& database,
                                              replay::ReplayStore* replays, admin::Day day);

// An Archive's `kept_longest`.
[[nodiscard]] std::function<Result<replay::Ids>()> board_replays(
    admin::Database& database, std::function<admin::UnixTime()> now);

}  // namespace redoubt::daily
