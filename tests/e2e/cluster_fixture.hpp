// Real servers that share a real PostgreSQL.
#pragma once

#include <gtest/gtest.h>

#include <deque>

#include "tests/e2e/harness.hpp"
#include "tests/support/postgres.hpp"

namespace redoubt::e2e {

struct TestCluster {
  // Returns once every server has seen the others.
  explicit TestCluster(int count, const Words& flags = {}) {
    for (int i = 0; i < count; ++i) add_server(flags);
    for (const TestServer& server : servers) {
      EXPECT_TRUE(eventually([&] { return server.metric("redoubt_cluster_servers") == count; }));
    }
  }

  TestServer& add_server(Words flags = {}) {
    flags.insert(flags.end(), {"--database-url", postgres.url(), "--data-dir", data.path()});
    return servers.emplace_back(flags);
  }

  // The index of the server that owns the match.
  [[nodiscard]] std::size_t owner_of(const std::string& match_id) const {
    const sql::Rows rows =
        database->run({"SELECT owner FROM matches WHERE id = $1", {match_id}}).value();
    const auto is_owner = [&](const TestServer& server) {
      return contains(server.log(), "as server " + rows.at(0).text(0) + ",");
    };
    return std::ranges::find_if(servers, is_owner) - servers.begin();
  }

  TestPostgres postgres;
  std::unique_ptr<sql::Postgres> database = postgres.open();
  ScratchFolder data;
  std::deque<TestServer> servers;
};

}  // namespace redoubt::e2e
