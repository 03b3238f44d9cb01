// Runs one test on a folder, and on a real PostgreSQL.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/replay/recorded_match.hpp"
#include "tests/support/postgres.hpp"

namespace redoubt::replay {

// "folder", and "postgres" if this build has it.
[[nodiscard]] std::vector<std::string> store_kinds();

#define REDOUBT_TEST_EACH_STORE(suite)                                    \
  INSTANTIATE_TEST_SUITE_P(Each, suite, testing::ValuesIn(store_kinds()), \
                           [](const auto& kind) { return kind.param; })

// The replay's bytes; empty if there is none.
[[nodiscard]] std::string bytes_in(ReplayStore& store, const std::string& id);

struct StoreFixture : testing::TestWithParam<std::string> {
  StoreFixture();

  [[nodiscard]] std::string file(const std::string& id = "abc") const {
    return bytes_in(*replays, id);
  }
  // The last written comes first.
  [[nodiscard]] std::vector<std::string> ids() const;
  // Stores any bytes as a new replay.
  void add(const std::string& id, const std::string& bytes, int days_old = 0) const;
  void set_age(const std::string& id, int days) const;
  // Tells a cluster that the match exists. A folder needs only the claim.
  void add_match(const std::string& id) const;
  // Plays to `crash`, with a checkpoint at `tick`.
  [[nodiscard]] SavedState play_and_crash(Tick tick, Tick crash,
                                          const std::string& id = "abc") const;

  ScratchFolder folder;
  std::optional<TestPostgres> postgres;
  std::unique_ptr<sql::Postgres> database;  // null for a folder
  std::unique_ptr<ReplayStore> replays;
};

}  // namespace redoubt::replay
