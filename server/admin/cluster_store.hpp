// A cluster's database, as the records' one thread uses it.
#pragma once

#include <chrono>

#include "server/sql/postgres.hpp"
#include "shared/platform/clock.hpp"

namespace redoubt::admin {

inline constexpr std::chrono::seconds kClusterStoreTimeout{3};

// PostgreSQL takes no NUL or invalid UTF-8 in text, so those and control characters are stored as
// printable() writes them. After a timeout, calls fail at once for a moment, so that the jobs which
// queued up behind it do not each wait for one too.
class ClusterStore final : public sql::Database {
 public:
  explicit ClusterStore(sql::Postgres& postgres,
                        sql::Postgres::Timeout timeout = kClusterStoreTimeout)
      : postgres_(postgres), timeout_(timeout) {}

  [[nodiscard]] Result<sql::Rows> run(const sql::Statement& statement) override {
    return transact({&statement, 1});
  }
  [[nodiscard]] Result<> commit(std::span<const sql::Statement> statements) override {
    return transact(statements).map([](const sql::Rows&) {});
  }
  [[nodiscard]] const std::string& place() const override { return postgres_.place(); }

 private:
  [[nodiscard]] Result<sql::Rows> transact(std::span<const sql::Statement> statements);

  sql::Postgres& postgres_;
  sql::Postgres::Timeout timeout_;
  Clock::time_point fails_until_;
  Error last_timeout_;
};

}  // namespace redoubt::admin
