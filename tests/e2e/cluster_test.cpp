// Real servers that act as one.
#include <gmock/gmock.h>

#include <list>
#include <set>

#include "tests/e2e/cluster_fixture.hpp"

namespace redoubt::e2e {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using wire::Farewell;

std::string match_of(const TestClient& client) {
  return flatbuffers::GetString(client.world.welcome()->match_id());
}

// As a browser does after a transient farewell.
bool rejoins(std::optional<TestClient>& client, const TestServer& server) {
  const std::string match = match_of(*client);
  const std::string token = client->token();
  const std::uint32_t sequence = client->sequence;
  for (int tries = 0; tries < 20; ++tries) {
    client.emplace(server.play_port).sequence = sequence;
    if (client->join(match, "Ada", false, {token})) return true;
    if (client->goodbye != Farewell::Recovering) break;
  }
  return false;
}

TEST(Cluster, QuickPlayersWhoArriveTogetherAtDifferentServersFillOneMatchAtATime) {
  const TestCluster cluster(3, {"--trusted-proxies", "127.0.0.1"});
  std::list<TestClient> players;
  for (int i = 0; i < 12; ++i) {
    players.emplace_back(cluster.servers[i % 3].play_port, "192.0.2." + std::to_string(i + 1))
        .connection.send(client::hello_message("", "P" + std::to_string(i)));
  }
  std::map<std::string, int> counts;
  for (TestClient& player : players) {
    ASSERT_TRUE(player.plays_on()) << player.goodbye_text;
    ++counts[match_of(player)];
  }
  EXPECT_THAT(counts, testing::UnorderedElementsAre(testing::Pair(testing::_, 8),
                                                    testing::Pair(testing::_, 4)));
  const TestServer& owner = cluster.servers.at(cluster.owner_of(match_of(players.front())));
  EXPECT_THAT(owner.log(), HasSubstr("\"P0\" at 192.0.2.1"));
}

TEST(Cluster, NewMatchesSpreadAreListedEverywhereAndCountAgainstOneQuota) {
  const TestCluster cluster(3, {"--max-matches-per-address", "6"});
  std::set<std::size_t> owners;
  for (int i = 0; i < 6; ++i) {
    const bool is_private = i == 5;
    const std::string id = cluster.servers[0].open_match(is_private ? R"({"private":true})" : "");
    owners.insert(cluster.owner_of(id));
    for (const TestServer& server : cluster.servers) {
      EXPECT_NE(contains(request(server.play_port, "GET /api/matches").body, id), is_private);
      EXPECT_EQ(request(server.play_port, "GET /api/matches/" + id).status, 200);
    }
  }
  EXPECT_EQ(owners.size(), 3);
  for (const TestServer& server : cluster.servers) {
    EXPECT_EQ(request(server.play_port, "POST /api/matches").status, 429);
    EXPECT_EQ(request(server.play_port, "GET /api/matches/nosuchmatch").status, 404);
  }
  for (const char* id : {"nosuchmatch", "\xff'"}) {
    TestClient lost(cluster.servers[1].play_port);
    EXPECT_FALSE(lost.join(id, "Ada"));
    EXPECT_EQ(lost.goodbye, Farewell::NoSuchMatch);
  }
}

struct Failover : testing::TestWithParam<Signal> {};

INSTANTIATE_TEST_SUITE_P(Cluster, Failover,
                         testing::Values(Signal::kill, Signal::freeze, Signal::terminate));

TEST_P(Failover, ARelayedPlayerReturnsToTheirSeatAndTheirAnswer) {
  const TestCluster cluster(2);
  const std::string match = cluster.servers[0].open_match();
  const TestServer& owner = cluster.servers.at(cluster.owner_of(match));
  const TestServer& front = cluster.servers.at(1 - cluster.owner_of(match));
  std::optional<TestClient> ada(std::in_place, front.play_port);
  ASSERT_TRUE(ada->join(match, "Ada"));
  EXPECT_EQ(front.metric("redoubt_relayed_clients"), 1);
  const client::Bytes chat = client::chat_message(ada->next(), "hello");
  const TestClient::Answer first = ada->command(chat);
  ASSERT_TRUE(first.durable);

  owner.process().signal(GetParam());
  EXPECT_THAT(ada->farewell(), testing::AnyOf(Farewell::Recovering, Farewell::ShuttingDown));
  ASSERT_TRUE(rejoins(ada, front)) << front.log();
  EXPECT_EQ(ada->world.welcome()->last_sequence(), 1);
  EXPECT_EQ(ada->command(chat).tick, first.tick);
  EXPECT_EQ(front.metric("redoubt_recoveries_total{outcome=\"exact\"}"), 1);

  if (GetParam() == Signal::terminate) {
    EXPECT_EQ(owner.status(), 0);
  } else if (GetParam() == Signal::freeze) {
    owner.process().signal(Signal::thaw);
    ASSERT_TRUE(eventually([&] { return owner.metric("redoubt_matches") == 0; }));
    ASSERT_TRUE(rejoins(ada, owner));
    EXPECT_EQ(owner.metric("redoubt_relayed_clients"), 1);
  }
}

TEST(Cluster, ARelayedSlowReaderHoldsBackItsMatchsServerAndResumesLater) {
  const TestCluster cluster(2, {"--allow-load-test"});
  const std::string match = cluster.servers[0].open_match(R"({"enemies":20000})");
  const TestServer& owner = cluster.servers.at(cluster.owner_of(match));
  const TestServer& front = cluster.servers.at(1 - cluster.owner_of(match));
  RawSocket slow(front.play_port);
  slow.upgrade();
  slow.send_frame(client::hello_message(match, "Slow"));
  ASSERT_TRUE(eventually([&] { return owner.metric("redoubt_congested_clients") == 1; }));
  EXPECT_EQ(front.metric("redoubt_congested_clients"), 1);

  TestClient other(front.play_port);
  ASSERT_TRUE(other.join(match, "Latecomer"));
  const std::string backlog = slow.read_until("Latecomer");
  EXPECT_PRED2(contains, backlog, "Latecomer");
  EXPECT_LT(backlog.size(), 2'000'000);
}

TEST(Cluster, ThePlayListenersHeadersMeanNothingAndTheLinkRefusesAStranger) {
  const TestCluster cluster(1);
  const std::string link =
      cluster.database->run({"SELECT link FROM servers"}).value().at(0).text(0);
  const auto port = static_cast<std::uint16_t>(std::stoi(link.substr(link.find(':') + 1)));
  const std::string headers = "X-Link-Secret: guess\r\nX-Link-Peer: {\"is_load_test\":true}\r\n";
  for (const char* line : {"POST /matches", "GET /ws", "GET /admin/api/status"}) {
    EXPECT_EQ(request(port, line, "", headers).status, 403);
    EXPECT_EQ(request(port, line).status, 403);
  }
  EXPECT_EQ(request(cluster.servers[0].play_port, "POST /api/matches", R"({"enemies":5})", headers)
                .status,
            403);
}

TEST(Cluster, ABadDatabaseIsAClearErrorThatHidesThePassword) {
  const TestPostgres postgres;
  const auto refusal = [](const std::string& url) {
    const ScratchFolder data;
    const Program server("redoubt", serve_with({"--database-url", url, "--data-dir", data.path()}));
    EXPECT_EQ(server.status(), 1);
    return server.log();
  };
  const std::string at_host = postgres.url().substr(postgres.url().find('@'));
  EXPECT_THAT(refusal("postgresql://redoubt:hunter2" + at_host),
              AllOf(HasSubstr("password authentication failed"), Not(HasSubstr("hunter2"))));
  EXPECT_THAT(refusal("postgresql://redoubt:a@hunter2" + at_host),
              AllOf(HasSubstr("--database-url: "), Not(HasSubstr("hunter2"))));
  EXPECT_THAT(refusal(postgres.url() + "x"), HasSubstr("database \"postgresx\" does not exist"));
  ASSERT_TRUE(postgres.open()->run({"INSERT INTO migrations VALUES (999)"}));
  EXPECT_THAT(refusal(postgres.url()), HasSubstr("the schema has version 999"));
}

}  // namespace
}  // namespace redoubt::e2e
