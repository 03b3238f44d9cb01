// Copies replays between files and a store.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "server/replay/postgres_store.hpp"

namespace redoubt::replay {

struct CopiedReplays {
  std::size_t copied = 0;
  std::size_t already_there = 0;
  std::vector<Error> skipped;  // whole files, and the damaged ends of those that were copied
};

// Copies the folder's replays, which keep their ages. It finishes any that an earlier call left
// incomplete, and changes none that a server of the cluster has reopened.
[[nodiscard]] Result<CopiedReplays> copy_replays(const std::filesystem::path& folder,
                                                 PostgresStore& store);

// Writes the replay, as far as it has been recorded, to a new file. Returns its size.
[[nodiscard]] Result<std::uint64_t> export_replay(ReplayStore& store, const std::string& id,
                                                  const std::filesystem::path& file);

}  // namespace redoubt::replay
