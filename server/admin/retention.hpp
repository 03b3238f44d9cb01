// How long records are kept.
#pragma once

#include <cstdint>

#include "server/admin/calendar.hpp"
#include "server/admin/database.hpp"

namespace redoubt::admin {

inline constexpr std::int64_t kMaxResults = 1'000'000;
// For posts that no server takes, as after webhook_url is unset.
inline constexpr UnixTime kOverdueWebhookLifetimeS = UnixTime{30} * 86'400;
// A week's challenges and entries go together, this long after its last day.
inline constexpr Day kDailyLifetimeDays = 28;
inline constexpr std::int64_t kMaxEntriesPerDay = 10'000;
// These two apply to a cluster. A single server keeps its audit log and its bans.
inline constexpr std::int64_t kMaxAuditEntries = 1'000'000;
inline constexpr UnixTime kEndedBanLifetimeS = UnixTime{365} * 86'400;

// Deletes what is past its limit, in small batches between the database's other jobs. What fails is
// left for the next call.
void prune(Database& database, UnixTime now);

}  // namespace redoubt::admin
