// Copies a stopped single server's stored matches into a cluster's database.
#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "server/sql/postgres.hpp"

namespace redoubt::store {

struct CopiedMatches {
  std::size_t copied = 0;
  std::size_t known = 0;       // the cluster has them, or had them from an earlier import
  std::vector<Error> skipped;  // why each of the rest could not be read
};

// It changes nothing in the folder, and is safe to repeat. The matches get no owner, so the
// cluster's servers resume them.
[[nodiscard]] Result<CopiedMatches> copy_matches(const std::filesystem::path& data_dir,
                                                 sql::Postgres& database);

}  // namespace redoubt::store
