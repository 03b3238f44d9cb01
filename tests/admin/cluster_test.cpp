// Two servers' administration over one real PostgreSQL.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "server/admin/backup.hpp"
#include "server/admin/copy_records.hpp"
#include "server/admin/database_file.hpp"
#include "server/admin/tables.hpp"
#include "server/admin/ticket_store.hpp"
#include "server/admin/token.hpp"
#include "shared/platform/os_differences.hpp"
#include "tests/admin/test_records.hpp"
#include "tests/admin/test_service.hpp"
#include "tests/support/postgres.hpp"
#include "tests/support/webhook_receiver.hpp"

namespace redoubt::admin {
namespace {

namespace fs = std::filesystem;
using net::Spending;
using net::Status;
using testing::HasSubstr;
using wire::Farewell;

struct AdminCluster : testing::Test {
  TestPostgres postgres;
  std::unique_ptr<sql::Postgres> cluster = postgres.open();
  TestNetwork network;
  net::UsedTickets a_tickets;
  net::UsedTickets b_tickets;
  TestService a{network, cluster.get(), "a"};
  TestService b{network, cluster.get(), "b"};
};

std::map<std::string, std::string> files_in(const ScratchFolder& folder) {
  std::map<std::string, std::string> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.path())) {
    const std::string name = entry.path().filename().string();
    files[name] = folder.read(name);
  }
  return files;
}

TEST_F(AdminCluster, OnlyAMatchsOwnerRecordsItsResult) {
  own_match(*cluster, "m", 2);
  a.service->record(outcome_of("m", "Stale"));
  a.service->record(outcome_of("removed"));
  EXPECT_TRUE(a.service->flush());
  EXPECT_EQ(a.get("results").size(), 0);

  match::Outcome outcome = outcome_of("m");
  outcome.epoch = 2;
  b.service->record(outcome);
  EXPECT_TRUE(b.service->flush());
  EXPECT_EQ(a.get("results").at(0)["players"][0]["name"], "Ada");
}

TEST_F(AdminCluster, ViewsAndAnnouncementsCoverEveryServerAndNameTheSilent) {
  const auto light = a.add_room("light");
  const auto heavy = b.add_room("heavy");
  heavy->report({.cost_ms = 9});
  TestService::enter(*light, {.name = "Ada"});
  TestService::enter(*heavy, {.name = "Bob"});
  network.links["c"] = nullptr;

  const SortedJson status = b.get("status");
  EXPECT_EQ(status, SortedJson::parse(R"({"matches": 2, "players": 2, "spectators": 0,
      "draining": false, "records_on_disk": true, "unsaved_changes": 0, "server": "b",
      "servers": 3, "unanswered": ["c"]})"));
  const Json matches = Json::parse(a.send(TestService::request("GET", "matches")).body);
  EXPECT_THAT(
      describe_answer("matches", matches),
      testing::ContainsRegex("server +id .*\nb +heavy .*\na +light .*\nNo answer from: c\n"));
  EXPECT_EQ(a.get("players").at(1)["server"], "b");
  EXPECT_EQ(a.get("servers").at(0), SortedJson::parse(R"({"id": "a", "link": "a:1", "matches": 0,
      "max_matches": 1024, "draining": false, "asked": true})"));

  EXPECT_EQ(a.post("announce", R"({"text":"Hi"})"),
            R"(Announced "Hi" in every match. No answer from: c.)");
  for (const auto& room : {light, heavy}) EXPECT_EQ(room->collect().announcements.size(), 1);
  EXPECT_EQ(b.get("audit").size(), 1);
  EXPECT_EQ(b.post("drain", ""), "Server b is draining.");
  EXPECT_EQ(std::pair(a.drains, b.drains), std::pair(0, 1));
}

TEST_F(AdminCluster, ACommandThatNamesAMatchGoesToItsOwner) {
  const auto eve = TestService::enter(*b.add_room("m"), {.name = "Eve"});
  EXPECT_EQ(a.get("players", "match=M").at(0)["name"], "Eve");
  EXPECT_EQ(a.post("kick", R"({"match":"m","player":1})"),
            R"(Kicked "Eve" (player 1 of match m).)");
  EXPECT_EQ(eve->farewell, Farewell::Kicked);
  EXPECT_EQ(a.get("audit").at(0)["peer"], "127.0.0.1:5");
  EXPECT_EQ(a.post("end", R"({"match":"n"})"), R"(there is no match "n")");

  network.links["c"] = nullptr;
  for (const std::string owner : {"", "a", "b", "c"}) {
    network.owners["n"] = owner;
    const net::Response response = a.send(TestService::request("POST", "end", R"({"match":"n"})"));
    EXPECT_EQ(response.status, Status::unavailable);
    EXPECT_THAT(response.body, HasSubstr(owner == "c" ? "owner_unreachable" : "between_owners"));
  }
}

TEST_F(AdminCluster, ABanReachesEveryServerEvenAfterAnOutage) {
  const auto eve = TestService::enter(*b.add_room("m"), {.name = "Eve", .account = "41"});
  EXPECT_THAT(a.post("ban", R"({"account":"41"})"), HasSubstr("Ban 1 "));
  ASSERT_TRUE(cluster->run({"ALTER TABLE ban_revision RENAME TO away"}));
  b.poll();
  EXPECT_EQ(eve->farewell, std::nullopt);
  ASSERT_TRUE(cluster->run({"ALTER TABLE away RENAME TO ban_revision"}));
  b.poll();
  EXPECT_EQ(eve->farewell, Farewell::Banned);
  EXPECT_TRUE(b.service->banned("", "41"));

  // The second ban's id is reserved before the poll reads, and the ban is made before it applies.
  auto banned = b.start(TestService::request("POST", "ban", R"({"account":"42"})"));
  ASSERT_TRUE(cluster->run({"UPDATE bans SET reason = 'walls'"}));
  b.poll();
  EXPECT_THAT(network.await(std::move(banned)).body, HasSubstr("Ban 2 "));
  EXPECT_TRUE(b.service->banned("", "42"));

  EXPECT_THAT(a.post("unban", R"({"id":2})"), HasSubstr("Lifted"));
  b.poll();
  EXPECT_FALSE(b.service->banned("", "42"));
  EXPECT_THAT(b.service->banned("", "41").value_or(""), HasSubstr("walls"));
}

TEST_F(AdminCluster, ATicketIsGoodOnceAndStaysUnspentWhileTheDatabaseIsAway) {
  const auto today = [] { return net::Date(); };
  expect_success(attach_ticket_store(a_tickets, a.service->database(), today));
  expect_success(attach_ticket_store(b_tickets, b.service->database(), today));
  const net::Ticket ticket{.id = "one", .expiry = net::Date(std::chrono::hours(1))};
  const auto spend = [&](net::UsedTickets& tickets) {
    const auto answer = std::make_shared<std::promise<Spending>>();
    tickets.spend(ticket, [answer](Spending spending) { answer->set_value(spending); });
    return answer->get_future().get();
  };
  ASSERT_TRUE(cluster->run({"ALTER TABLE used_tickets RENAME TO away"}));
  EXPECT_EQ(spend(a_tickets), Spending::unknown);
  EXPECT_FALSE(a_tickets.contains(ticket));
  ASSERT_TRUE(cluster->run({"ALTER TABLE away RENAME TO used_tickets"}));
  EXPECT_TRUE(a.service->flush());
  EXPECT_EQ(spend(b_tickets), Spending::first);
  EXPECT_EQ(spend(a_tickets), Spending::repeated);
}

TEST_F(AdminCluster, ServersShareOutTheWebhooksAndPostEachOnce) {
  constexpr std::size_t kMatches = 40;
  const WebhookReceiver receiver;
  for (std::size_t match = 0; match < kMatches; ++match) {
    Change change = add_result(outcome_of(std::to_string(match)), a.now);
    change.push_back(queue_webhook(std::to_string(match), a.now));
    expect_success(cluster->commit(change));
  }
  for (TestService* server : {&a, &b}) {
    server->webhook = {webhook::parse_address(receiver.url()).value(), "a key"};
    server->restart();
  }
  for (const TestService* server : {&a, &b}) server->service->poll();
  network.run_until([&] { return integer_of(*cluster, "SELECT count(*) FROM webhooks") == 0; });
  std::set<std::string> ids;
  for (const auto& post : receiver.posts()) ids.insert(post.header("webhook-id"));
  EXPECT_EQ(ids.size(), kMatches);
  EXPECT_EQ(receiver.posts().size(), kMatches);
}

TEST_F(AdminCluster, EachFolderHoldsATokenThatItsServerAccepts) {
  const auto accepts = [](TestService& server, const std::string& token) {
    net::Request asked = TestService::request("GET", "bans");
    asked.authorization = "Bearer " + token;
    return server.send(asked).status == Status::ok;
  };
  const std::string earlier = token_of_folder(b.folder.path("data")).value().value();
  a.restart(std::nullopt);
  b.restart(std::nullopt);
  const std::string shared = read_token(a.folder.path("data/admin.token")).value();
  EXPECT_FALSE(platform::others_can_read(a.folder.path("data/admin.token")));
  EXPECT_EQ(read_cluster_token(*cluster), shared);
  EXPECT_TRUE(accepts(a, shared) && accepts(b, shared) && accepts(b, earlier));
  EXPECT_FALSE(accepts(a, earlier));
  EXPECT_EQ(read_token(b.folder.path("data/admin.token")), earlier);
  a.restart(kToken);
  EXPECT_FALSE(accepts(a, shared));
}

TEST_F(AdminCluster, NoBackupIsMadeOfAFolderThatAClusterUses) {
  const auto back_up_a = [&] { return back_up(a.folder.path("data"), a.folder.path("a.tar")); };
  EXPECT_THAT(back_up_a().error().message(), HasSubstr("pg_dump"));
  ASSERT_TRUE(open_database(a.folder.path("data")));
  a.restart();
  EXPECT_THAT(back_up_a().error().message(), HasSubstr("pg_dump"));
  EXPECT_FALSE(fs::exists(a.folder.path("a.tar")));
  a.cluster = nullptr;
  a.restart();
  EXPECT_TRUE(back_up_a());
}

TEST_F(AdminCluster, EveryVersionOfTheFileIsImportedOnceAndLeftAsItWas) {
  for (const char* version : {"1", "2", "3", "4", "5"}) {
    const ScratchFolder folder;
    fs::copy_file(std::string("tests/admin/fixtures/redoubt_v") + version + ".db",
                  folder.path("redoubt.db"));
    const auto before = files_in(folder);
    const Result<CopiedRecords> first = copy_records(folder.path(), *cluster);
    ASSERT_TRUE(first) << first.error().message();
    const CopiedRecords again = copy_records(folder.path(), *cluster).value();
    EXPECT_EQ(again.results + again.bans + again.audit_entries + again.tickets, 0);
    EXPECT_TRUE(files_in(folder) == before);

    Json results = read_results(*open_database(folder.path()).value(), {}).value();
    for (Json& result : results) {
      const Json copy = read_result(*cluster, result["match"]).value();
      result["id"] = copy.at("id");
      EXPECT_EQ(copy, result);
    }
  }
  EXPECT_EQ(integer_of(*cluster, "SELECT count(*) FROM webhooks"), 1)
      << "only version 5 owed a post";
  a.poll();
  EXPECT_THAT(a.service->banned("203.0.113.9", "").value_or(""), HasSubstr("griefing"));
  EXPECT_FALSE(a.service->banned("", "forgiven"));
}

TEST_F(AdminCluster, AnImportTakesWhatIsInForceAndRevivesNoLiftedBan) {
  const ScratchFolder folder;
  EXPECT_EQ(copy_records(folder.path(), *cluster).value().results, 0);
  const OwnedSqlite sqlite = open_database(folder.path()).value();
  BanList bans;
  Ban endless{.account = "41"};
  Ban ended{.account = "42", .until = 5};
  Change change{bans.add(endless),
                bans.add(ended),
                {"INSERT INTO used_tickets VALUES ('old', 5), ('new', $1)", {INT64_MAX}}};
  for (int match = 0; match < 1200; ++match) {
    const Change result = add_result(outcome_of(std::to_string(match), "\xFF"), 0);
    change.insert(change.end(), result.begin(), result.end());
    change.push_back(add_audit_entry({}));
  }
  change.push_back({"INSERT INTO webhooks VALUES ('7', 3, 99)"});
  expect_success(sqlite->commit(change));

  const CopiedRecords copied = copy_records(folder.path(), *cluster).value();
  EXPECT_EQ((std::array{copied.results, copied.bans, copied.audit_entries, copied.tickets}),
            (std::array<std::int64_t, 4>{1200, 1, 1200, 1}));
  EXPECT_EQ(integer_of(*cluster, "SELECT count(*) FROM result_players"), 1200);
  EXPECT_EQ(integer_of(*cluster, "SELECT sum(match_id::int) FROM webhooks"), 7);
  EXPECT_EQ(a.get("results").at(0)["match"], "1199");
  EXPECT_THAT(a.post("unban", R"({"id":1})"), HasSubstr("Lifted"));
  EXPECT_EQ(copy_records(folder.path(), *cluster).value().bans, 0);

  const ScratchFolder damaged;
  damaged.write("redoubt.db", std::string(500, 'x'));
  EXPECT_EQ(copy_records(damaged.path(), *cluster).error().place, damaged.path("redoubt.db"));
}

}  // namespace
}  // namespace redoubt::admin
