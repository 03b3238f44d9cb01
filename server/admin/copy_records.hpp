// Copies a single server's records into a cluster's database.
#pragma once

#include <cstdint>
#include <filesystem>

#include "server/sql/postgres.hpp"

namespace redoubt::admin {

// Those that the cluster did not have already.
struct CopiedRecords {
  std::int64_t results = 0;
  std::int64_t bans = 0;
  std::int64_t audit_entries = 0;
  std::int64_t tickets = 0;
  std::int64_t daily_challenges = 0;
  std::int64_t daily_entries = 0;
};

// Copies the results, the bans in force, the audit log, the unexpired spent tickets and the daily
// challenges from a redoubt.db of any version, which no server may be using. They get new ids, and
// no webhook is sent. It changes nothing in the folder, and is safe to repeat, also after a
// failure.
[[nodiscard]] Result<CopiedRecords> copy_records(const std::filesystem::path& data_dir,
                                                 sql::Postgres& cluster);

}  // namespace redoubt::admin
