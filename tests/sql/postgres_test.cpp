#include "tests/support/postgres.hpp"

#include <gmock/gmock.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <future>

namespace redoubt::sql {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(Postgres, ValuesComeBackAsTheyWent) {
  const TestPostgres server;
  const auto database = server.open();
  const std::vector<Value> values{INT64_MIN, "Robert'); --\n\u00e9", Blob{0, 255}, Blob{}, "", {}};
  const auto echoed = database->run({"SELECT $1, $2, $3, $4, $5, $6::text", values});
  EXPECT_EQ(echoed.value().at(0).values, values);
  EXPECT_EQ(database->run({"SELECT -2::int2, -70000, true"}).value().at(0).values,
            (std::vector<Value>{-2, -70000, 1}));

  const Rows rows = database
                        ->run({"SELECT * FROM unnest($1, $2, $3)",
                               {std::vector<std::int64_t>{1, -2}, std::vector<std::string>{"", "{"},
                                std::vector<Blob>{{}, {0, 7}}}})
                        .value();
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[1].values, (std::vector<Value>{-2, "{", Blob{0, 7}}));
  EXPECT_TRUE(database->run({"SELECT unnest($1)", {std::vector<std::string>{}}}).value().empty());

  const Blob large(20'000'000, 3);
  EXPECT_TRUE(database->run({"SELECT $1", {large}}).value().at(0).blob(0) == large);
}

TEST(Postgres, AFailedTransactionChangesNothingAndThePoolGoesOn) {
  const TestPostgres server;
  const auto database = server.open();
  ASSERT_TRUE(database->run({"CREATE TABLE numbers (n bigint PRIMARY KEY)"}));
  const Statement insert{"INSERT INTO numbers VALUES ($1)", {7}};
  EXPECT_THAT(database->commit(std::array{insert, insert, insert}).error().message(),
              AllOf(HasSubstr("PostgreSQL at 127.0.0.1:"), HasSubstr("duplicate key")));
  EXPECT_TRUE(database->run({"SELECT n FROM numbers"}).value().empty());

  EXPECT_THAT(database->run({"SELECT pg_sleep(60)"}, 50ms).error().cause, HasSubstr("in time"));
  EXPECT_FALSE(database->run({"SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(60)"}));
  EXPECT_TRUE(database->run(insert));
}

TEST(Postgres, TheDatabaseItselfGivesUpWaitingForALock) {
  const TestPostgres server;
  const auto holder = server.open();
  const auto waiter = server.open();
  ASSERT_TRUE(holder->run_script("BEGIN; LOCK listings", kStatementTimeout));
  EXPECT_THAT(waiter->run({"SELECT FROM listings"}, 60s).error().cause, HasSubstr("lock timeout"));
}

TEST(Postgres, ASilentFirstHostIsPassedOver) {
  const TestPostgres server;
  boost::asio::io_context io;
  const boost::asio::ip::tcp::acceptor silent(io, {boost::asio::ip::address_v4::loopback(), 0});
  std::string url = server.url();
  url.insert(url.find('@') + 1,
             "127.0.0.1:" + std::to_string(silent.local_endpoint().port()) + ",");
  EXPECT_TRUE(Postgres::connect(url));
}

TEST(Postgres, CommitsAreSynchronousWhateverTheDatabasesDefault) {
  const TestPostgres server;
  ASSERT_TRUE(server.open()->run({"ALTER DATABASE postgres SET synchronous_commit = off"}));
  EXPECT_EQ(server.open()->run({"SHOW synchronous_commit"}).value().at(0).text(0), "on");
}

TEST(Postgres, NoErrorQuotesThePassword) {
  const TestPostgres server;
  const std::string at_host = server.url().substr(server.url().find('@'));
  EXPECT_THAT(Postgres::connect("postgresql://redoubt:hunter2" + at_host).error().message(),
              AllOf(HasSubstr("password authentication failed"), Not(HasSubstr("hunter2"))));
  for (const char* start : {"postgresql://redoubt:a@hunter2", "postgresql://redoubt:hunter2/a",
                            "postgresql://redoubt:1/hunter2", "postgresql://redoubt:hunter2%zz",
                            "postgresql://redoubt:hunter2/?a", "mysql://redoubt:hunter2"}) {
    EXPECT_THAT(Postgres::connect(start + at_host).error().message(),
                AllOf(HasSubstr("percent-encode"), Not(HasSubstr("hunter2"))));
  }
}

TEST(Migrations, ServersThatStartTogetherRunEachScriptOnce) {
  const TestPostgres server;
  std::array<std::future<std::unique_ptr<Postgres>>, 4> starts;
  for (auto& start : starts) start = std::async(std::launch::async, [&] { return server.open(); });
  for (auto& start : starts) {
    EXPECT_EQ(start.get()->run({"SELECT count(*) FROM migrations"}).value().at(0).integer(0),
              migration_scripts().size());
  }
}

TEST(Migrations, ANewerSchemaIsRefusedAndAFailedScriptLeavesNoTrace) {
  const TestPostgres server;
  const auto database = Postgres::connect(server.url()).value();
  constexpr std::array<EmbeddedFile, 3> kScripts{{{"1.sql", "CREATE TABLE a ()"},
                                                  {"2.sql", "CREATE TABLE b ()"},
                                                  {"3.sql", "CREATE TABLE c (); SELECT 1 / 0"}}};
  EXPECT_THAT(migrate(*database, kScripts).error().cause, HasSubstr("3.sql: division by zero"));
  EXPECT_FALSE(database->run({"SELECT FROM c"}));
  EXPECT_TRUE(migrate(*database, std::span(kScripts).first(2)));
  EXPECT_THAT(migrate(*database, std::span(kScripts).first(1)).error().cause,
              HasSubstr("has version 2, and this build reads up to version 1"));
}

}  // namespace
}  // namespace redoubt::sql
