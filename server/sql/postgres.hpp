// A pool of connections to PostgreSQL, in which every wait has a limit.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/sql/database.hpp"

namespace redoubt::sql {

inline constexpr std::chrono::seconds kStatementTimeout{10};

// Thread-safe. It connects when it must, for up to 2 s a host, so calls succeed again once the
// database is back. A transaction is sent in one piece.
class Postgres final : public Database {
 public:
  using Timeout = std::chrono::milliseconds;

  // Takes whatever libpq does: a postgresql:// URL, or keywords and values. It connects once, to
  // check them. No error quotes the password.
  [[nodiscard]] static Result<std::unique_ptr<Postgres>> connect(const std::string& url);

  Postgres(std::string url, std::string place);
  ~Postgres() override;

  // Another pool, for work that must not depend on this one's connections.
  [[nodiscard]] Postgres separate_pool() const { return {url_, place_}; }

  [[nodiscard]] Result<Rows> run(const Statement& statement) override {
    return run(statement, kStatementTimeout);
  }
  [[nodiscard]] Result<Rows> run(const Statement& statement, Timeout timeout) {
    return transact({&statement, 1}, timeout);
  }
  [[nodiscard]] Result<> commit(std::span<const Statement> statements) override {
    return transact(statements).map([](const Rows&) {});
  }
  // As commit(), and returns the last statement's rows. Each statement sees what other transactions
  // committed before it began.
  [[nodiscard]] Result<Rows> transact(std::span<const Statement> statements,
                                      Timeout timeout = kStatementTimeout);
  // Runs statements that semicolons separate, in one transaction. It is for migrations.
  [[nodiscard]] Result<> run_script(const std::string& script, Timeout timeout);

  [[nodiscard]] const std::string& place() const override { return place_; }

 private:
  class Connection;

  template <class Use>
  [[nodiscard]] Result<Rows> with_connection(Timeout timeout, Use use);

  const std::string url_;
  const std::string place_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Connection>> idle_;
};

}  // namespace redoubt::sql
