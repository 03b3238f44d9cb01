// A cluster's replays, in the tables of 0003_replays.sql.
#pragma once

#include <chrono>

#include "server/replay/replay_store.hpp"
#include "server/sql/postgres.hpp"

namespace redoubt::replay {

// One append() is one transaction. A replay is being recorded until it is closed or stopped, or its
// match is gone.
class PostgresStore final : public ReplayStore {
 public:
  // However many servers ask, a sweep runs at most once in `sweep_interval`.
  explicit PostgresStore(sql::Postgres& database,
                         std::chrono::seconds sweep_interval = std::chrono::seconds(15))
      : database_(database), sweep_interval_(sweep_interval) {}

  [[nodiscard]] StoreResult<> claim(const std::string& id, Fence fence) override;
  [[nodiscard]] StoreResult<> rewind(const ReplayWrite& write) override;
  [[nodiscard]] std::vector<StoreResult<>> append(
      std::span<const ReplayWrite* const> writes) override;
  void release(const std::string& id, Fence fence, bool has_stopped) override;
  [[nodiscard]] StoreResult<StoreUsage> sweep(const Retention& retention) override;
  [[nodiscard]] StoreResult<std::unique_ptr<StoredReplay>> read(const std::string& id) override;
  [[nodiscard]] StoreResult<Ids> find_stored(const Ids& ids) override;
  [[nodiscard]] StoreResult<std::vector<ListEntry>> list() override;

  // Sets the time of the replay's last write to `age` ago.
  [[nodiscard]] StoreResult<> backdate(const std::string& id, std::chrono::seconds age);

 private:
  // Runs `statements` and then the appends, in one transaction.
  [[nodiscard]] std::vector<StoreResult<>> append_after(std::vector<sql::Statement> statements,
                                                        std::span<const ReplayWrite* const> writes);
  [[nodiscard]] StoreResult<sql::Rows> query(const sql::Statement& statement);

  sql::Postgres& database_;
  const std::chrono::seconds sweep_interval_;
};

}  // namespace redoubt::replay
