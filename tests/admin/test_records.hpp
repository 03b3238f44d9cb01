// Results to record, and what a cluster needs before it takes one.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "server/admin/records.hpp"
#include "server/sql/postgres.hpp"

namespace redoubt::admin {

inline void expect_success(const Result<>& done) { EXPECT_TRUE(done) << done.error().message(); }

// Makes the match one of the cluster's, as its owner would have.
inline void own_match(sql::Postgres& cluster, const std::string& id, std::int64_t epoch) {
  const Change change{{"INSERT INTO maps (digest, packed) VALUES (0, '') ON CONFLICT DO NOTHING"},
                      {R"(INSERT INTO matches (id, epoch, origin, map, opener)
                          VALUES ($1, $2, '', 0, '') ON CONFLICT (id) DO UPDATE SET epoch = $2)",
                       {id, epoch}}};
  expect_success(cluster.commit(change));
}

inline match::Outcome outcome_of(std::string id, std::string name = "Ada") {
  return {.config = {.id = std::move(id), .map = "meadow", .seed = UINT64_MAX},
          .ticks = 90,
          .players = {{.id = 3,
                       .name = std::move(name),
                       .account = "41",
                       .left = true,
                       .stats = {{"kills", 7}, {"laps", 2}}}},
          .epoch = 1};
}

inline std::int64_t integer_of(sql::Database& store, sql::Sql query) {
  return store.run({query}).value().at(0).integer(0);
}

}  // namespace redoubt::admin
