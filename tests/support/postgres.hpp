// A real PostgreSQL on loopback for one test, with an empty database.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "server/sql/migrations.hpp"
#include "shared/platform/child_process.hpp"

namespace redoubt {

class TestPostgres {
 public:
  [[nodiscard]] const std::string& url() const { return url_; }
  // A pool of its own, as one server has. The schema is migrated.
  [[nodiscard]] std::unique_ptr<sql::Postgres> open() const {
    auto database = sql::open_cluster_database(url_);
    if (!database) throw std::runtime_error(database.error().message());
    return std::move(*database);
  }

 private:
  std::unique_ptr<platform::ChildProcess> process_ =
      platform::ChildProcess::start(
          {"/usr/bin/env", {"python3", "-B", "loadtest/cluster/postgres.py"}})
          .value();
  std::string url_ = process_->read_line(std::chrono::seconds(120)).value();
};

}  // namespace redoubt
