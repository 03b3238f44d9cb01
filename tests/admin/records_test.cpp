// Results, bans, the audit log, tickets and webhooks, in SQLite and in PostgreSQL alike.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server/admin/cluster_store.hpp"
#include "server/admin/database_file.hpp"
#include "server/admin/results_api.hpp"
#include "server/admin/retention.hpp"
#include "server/admin/ticket_store.hpp"
#include "server/webhook/signature.hpp"
#include "shared/core/random.hpp"
#include "tests/admin/test_records.hpp"
#include "tests/admin/test_service.hpp"
#include "tests/support/captured_log.hpp"
#include "tests/support/postgres.hpp"
#include "tests/support/webhook_receiver.hpp"

namespace redoubt::admin {
namespace {

using net::Status;
using testing::HasSubstr;

// Fails some commits before they take effect, and some after.
class UnreliableStore final : public sql::Database {
 public:
  explicit UnreliableStore(std::unique_ptr<sql::Database> real) : real_(std::move(real)) {}

  Result<sql::Rows> run(const sql::Statement& statement) override { return real_->run(statement); }
  Result<> commit(std::span<const sql::Statement> statements) override {
    if (random_.below(3) == 0) return fail(place(), "the request was lost");
    const Result<> done = real_->commit(statements);
    return random_.below(2) == 0 ? done : fail(place(), "the answer was lost");
  }
  [[nodiscard]] const std::string& place() const override { return real_->place(); }

 private:
  std::unique_ptr<sql::Database> real_;
  Random random_{7};
};

struct EitherStore : testing::TestWithParam<StoreKind> {
  // Another connection to the server's store.
  [[nodiscard]] std::unique_ptr<sql::Database> connect() const {
    if (cluster) return std::make_unique<ClusterStore>(*cluster);
    return open_database(server.folder.path("data")).value();
  }

  void record(const match::Outcome& outcome) const {
    if (cluster) own_match(*cluster, outcome.config.id, outcome.epoch);
    server.service->record(outcome);
    EXPECT_TRUE(server.service->flush());
  }

  void post_to(const WebhookReceiver& receiver) {
    server.webhook = {webhook::parse_address(receiver.url() + "/in/?k=hunter2").value(), "a key"};
    server.restart();
  }

  void wait_for_count(sql::Sql query, std::int64_t count) {
    network.run_until([&] { return integer_of(*store, query) == count; });
  }

  net::Response ask_for(const std::string& path, const std::string& query = "",
                        bool is_service = true, const std::string& method = "GET") {
    std::promise<net::Response> answer;
    EXPECT_TRUE(result_routes(server.service->database())(
        {.method = method, .path = path, .peer = {.is_service = is_service}, .query = query},
        [&](const net::Response& response) { answer.set_value(response); }));
    net::Response response = answer.get_future().get();
    server.settle();  // so that the promise is no longer in use
    return response;
  }

  CapturedLog log;
  std::unique_ptr<TestPostgres> postgres =
      GetParam() == StoreKind::cluster ? std::make_unique<TestPostgres>() : nullptr;
  std::unique_ptr<sql::Postgres> cluster = postgres ? postgres->open() : nullptr;
  TestNetwork network;
  TestService server{network, cluster.get()};
  std::unique_ptr<sql::Database> store = connect();
};

INSTANTIATE_TEST_SUITE_P(Sqlite, EitherStore, testing::Values(StoreKind::file));
#ifdef REDOUBT_POSTGRES
INSTANTIATE_TEST_SUITE_P(Postgres, EitherStore, testing::Values(StoreKind::cluster));
#endif

TEST_P(EitherStore, ValuesAreBoundByTheirNumbers) {
  const std::vector<sql::Value> values{"one", 2, sql::Blob{0, 3}, sql::Blob{}};
  EXPECT_EQ(store->run({"SELECT $3, $1, $2, $1, $4", values}).value().at(0).values,
            (std::vector{values[2], values[0], values[1], values[0], values[3]}));
  EXPECT_FALSE(store->run({"SELECT $2", {1}}));
}

TEST_P(EitherStore, TheFirstResultOfAMatchStandsAndOnlyTheServiceTokenReadsIt) {
  record(outcome_of("a"));
  server.now += 60;
  match::Outcome again = outcome_of("a");
  again.players.push_back({.id = 4, .name = "Late"});
  record(again);
  const SortedJson expected = SortedJson::parse(R"({
      "id": 1, "match": "a", "opened": "1970-01-01T00:00:00Z", "ended": "2001-09-09T01:46:40Z",
      "game": "defense", "map": "meadow", "rules": "", "difficulty": "normal",
      "seed": "18446744073709551615", "private": false, "ending": "won", "seconds": 3, "wave": 0,
      "players": [{"seat": 1, "name": "Ada", "account": "41", "kills": 7, "built": 0,
                   "earned": 0, "spent": 0, "given": 0, "player": 3, "left": true,
                   "stats": {"kills": 7, "laps": 2}}]})");
  EXPECT_EQ(server.get("results"), SortedJson::array({expected}));

  record({.config = {.id = "b"}, .epoch = 1});
  EXPECT_EQ(SortedJson::parse(ask_for("/api/results/A").body), expected);
  const SortedJson newest = SortedJson::parse(ask_for("/api/results", "limit=1").body)["results"];
  ASSERT_EQ(newest.size(), 1);
  EXPECT_EQ(newest[0]["players"], SortedJson::array());
  EXPECT_EQ(SortedJson::parse(ask_for("/api/results", "before=" + newest[0]["id"].dump()).body),
            (SortedJson{{"results", {expected}}}));
  for (const char* path : {"/api/results/c", "/api/results/", "/api/results/%00%ff'"})
    EXPECT_THAT(ask_for(path).body, HasSubstr("no_such_result"));
  EXPECT_THAT(ask_for("/api/results", "limit=1001").body, HasSubstr("from 1 to 1000"));
  for (const char* path : {"/api/results", "/api/results/a"}) {
    EXPECT_EQ(ask_for(path, "", /*is_service=*/false).status, Status::unauthorized);
    EXPECT_EQ(ask_for(path, "", /*is_service=*/true, "DELETE").status, Status::method_not_allowed);
  }
}

TEST_P(EitherStore, ABanEndsOnTimeOrWhenLiftedAndItsIdIsNeverReused) {
  server.post("ban", R"({"network":"192.0.2.0/24","duration":"1d","reason":"spam"})");
  server.post("ban", R"({"account":"41"})");
  EXPECT_EQ(server.post("unban", R"({"id":2})"), R"(Lifted ban 2, of account "41".)");
  server.now += 86'399;
  server.restart();
  EXPECT_EQ(server.service->banned("", "41"), std::nullopt);
  EXPECT_EQ(server.service->banned("192.0.2.9", ""),
            "You are banned from this server until 2001-09-10T01:46:40Z: spam");
  ++server.now;
  EXPECT_EQ(server.service->banned("192.0.2.9", ""), std::nullopt);
  EXPECT_EQ(server.get("bans"), SortedJson::array());
  EXPECT_THAT(server.post("ban", R"({"account":"42"})"), HasSubstr("Ban 3 "));
  EXPECT_EQ(server.get("audit").size(), 4);
}

TEST_P(EitherStore, EveryChangeTakesEffectOnceWhateverIsLost) {
  constexpr std::int64_t kRounds = 25;
  BanList bans;
  Database database(std::make_unique<UnreliableStore>(connect()), GetParam());
  for (std::int64_t round = 0; round < kRounds; ++round) {
    const std::string id = std::to_string(round);
    Ban ban{.account = id};
    Change change = add_result(outcome_of(id), 5);
    change.insert(change.end(), {queue_webhook(id, 5), bans.add(ban), add_audit_entry({})});
    database.write(std::move(change));
    if (round % 5 == 0) database.write({bans.lift(ban.id, 6)});
  }
  network.run_until([&] { return database.flush(); });
  EXPECT_EQ(integer_of(*store, "SELECT count(*) FROM results"), kRounds);
  EXPECT_EQ(integer_of(*store, "SELECT count(*) FROM result_players"), kRounds);
  EXPECT_EQ(integer_of(*store, "SELECT count(*) FROM webhooks"), kRounds);
  EXPECT_EQ(integer_of(*store, "SELECT count(*) FROM audit"), kRounds);
  EXPECT_EQ(BanList::load(*store, 7).value().in_force(7).size(), kRounds * 4 / 5);
}

TEST_P(EitherStore, AnOutageKeepsChangesWaitingButBadDataBlocksNothing) {
  Database& database = server.service->database();
  ASSERT_TRUE(store->run({"ALTER TABLE audit RENAME TO away"}));
  database.write({add_audit_entry({.action = "first"})});
  database.write({{"INSERT INTO audit (time) VALUES (NULL)"}});
  database.write({add_audit_entry({.action = "second"})});
  EXPECT_FALSE(server.service->flush());
  EXPECT_EQ(server.get("status")["unsaved_changes"], 3);

  ASSERT_TRUE(store->run({"ALTER TABLE away RENAME TO audit"}));
  record(outcome_of("a", std::string("A\0d\xFF", 4)));
  ASSERT_EQ(server.get("audit").size(), 2);
  EXPECT_EQ(server.get("audit")[0]["action"], "second");
  EXPECT_EQ(server.get("results").at(0)["players"].size(), 1);
}

TEST_P(EitherStore, ATicketStaysSpentOverARestartUntilItExpires) {
  net::Date today{std::chrono::seconds(1000)};
  const auto is_accepted_after_restart = [&](const std::string& id) {
    net::UsedTickets tickets;
    Database database(connect(), GetParam());
    expect_success(attach_ticket_store(tickets, database, [&] { return today; }));
    const net::Ticket ticket{.id = id, .expiry = today + std::chrono::seconds(60)};
    if (tickets.contains(ticket)) return false;
    std::atomic<bool> is_first = false;
    tickets.spend(ticket, [&](net::Spending how) { is_first = how == net::Spending::first; });
    return database.flush() && is_first;
  };
  EXPECT_TRUE(is_accepted_after_restart("one"));
  EXPECT_FALSE(is_accepted_after_restart("one"));
  EXPECT_TRUE(is_accepted_after_restart("two"));
  today += std::chrono::seconds(60);
  EXPECT_TRUE(is_accepted_after_restart("one"));
}

TEST_P(EitherStore, WhatIsPastItsRetentionGoes) {
  const UnixTime now = server.now;
  for (const char* id : {"old", "overdue", "new"}) record(outcome_of(id));
  const Change aged{
      {"UPDATE results SET id = $1 WHERE match_id = 'new'", {kMaxResults + 1}},
      {"INSERT INTO webhooks VALUES ('old', 1, $1), ('overdue', 1, $2), ('new', 1, $1)",
       {now, now - kOverdueWebhookLifetimeS}},
      {R"(WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n < 2500)
          INSERT INTO used_tickets SELECT CAST(n AS text), $1 + 1 - n FROM numbers)",
       {now}},
      {"INSERT INTO audit VALUES (1, 0, '', '', '', NULL), ($1, 0, '', '', '', NULL)",
       {kMaxAuditEntries + 1}},
      {R"(INSERT INTO bans (id, network, account, name, reason, since, until, lifted) VALUES
            (1, '', 'a', '', '', 0, NULL, NULL), (2, '', 'b', '', '', 0, $1 + 1, NULL),
            (3, '', 'c', '', '', 0, $1, NULL), (4, '', 'd', '', '', 0, NULL, $1))",
       {now - kEndedBanLifetimeS}}};
  expect_success(store->commit(aged));
  server.service->prune();
  wait_for_count("SELECT count(*) FROM used_tickets", 1);
  server.settle();
  EXPECT_EQ(server.get("results").size(), 2);
  EXPECT_EQ(integer_of(*store, "SELECT count(*) FROM result_players"), 2);
  EXPECT_EQ(integer_of(*store, "SELECT count(*) FROM webhooks"), 1);
  EXPECT_EQ(server.get("audit").size(), cluster ? 1 : 2);
  EXPECT_EQ(integer_of(*store, "SELECT max(id) FROM bans"), cluster ? 2 : 4);
}

TEST_P(EitherStore, AWebhookIsSignedAndRetriedOverARestartUntilItIsTaken) {
  WebhookReceiver receiver;
  receiver.answer_with(500);
  post_to(receiver);
  record(outcome_of("a"));
  for (const UnixTime back_off_s : {1, 2}) {
    network.run_until([&] {
      server.poll();
      return integer_of(*store, "SELECT due FROM webhooks") == server.now + back_off_s;
    });
    server.restart();
    server.poll();
    EXPECT_EQ(integer_of(*store, "SELECT attempts FROM webhooks"), back_off_s);
    if (back_off_s == 2) receiver.answer_with(200);
    server.now += back_off_s;
  }
  server.poll();
  wait_for_count("SELECT count(*) FROM webhooks", 0);

  const std::vector<WebhookReceiver::Post> posts = receiver.posts();
  ASSERT_EQ(posts.size(), 3);
  const WebhookReceiver::Post& post = posts.back();
  EXPECT_THAT(post.head, testing::StartsWith("POST /in/?k=hunter2 HTTP/1.1"));
  EXPECT_EQ(post.header("webhook-id"), posts.front().header("webhook-id"));
  EXPECT_EQ(post.header("webhook-timestamp"), std::to_string(server.now));
  EXPECT_EQ(post.header("webhook-signature"),
            webhook::sign("a key", post.header("webhook-id"), server.now, post.body));
  EXPECT_EQ(SortedJson::parse(post.body), (SortedJson{{"type", "match.ended"},
                                                      {"timestamp", "2001-09-09T01:46:40Z"},
                                                      {"data", server.get("results").at(0)}}));
  record(outcome_of("a"));
  EXPECT_EQ(integer_of(*store, "SELECT count(*) FROM webhooks"), 0);
  EXPECT_THAT(log.lines(), testing::Contains(HasSubstr("HTTP 500")));
  EXPECT_THAT(log.lines(), testing::Each(testing::Not(HasSubstr("hunter2"))));
}

TEST_P(EitherStore, ASilentReceiverHoldsNothingUpAndIsGivenUpInTheEnd) {
  WebhookReceiver receiver;
  receiver.answer_with(WebhookReceiver::kNeverAnswers);
  post_to(receiver);
  for (int match = 0; match < 12; ++match) record(outcome_of(std::to_string(match)));
  server.poll();
  network.run_until([&] { return receiver.posts().size() == 8; });
  EXPECT_EQ(server.get("results").size(), 12);
  server.restart();

  receiver.answer_with(410);
  store->run({"UPDATE webhooks SET attempts = $1", {kMaxWebhookAttempts - 1}}).value();
  server.now += kWebhookClaimS;
  server.poll();
  wait_for_count("SELECT count(*) FROM webhooks", 0);
  EXPECT_EQ(receiver.posts().size(), 8 + 12);
}

}  // namespace
}  // namespace redoubt::admin
