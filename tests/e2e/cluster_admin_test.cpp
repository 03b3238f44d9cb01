// `redoubt admin`, tickets and webhooks, with two real servers of one cluster.
#include <gmock/gmock.h>

#include "tests/e2e/cluster_fixture.hpp"
#include "tests/support/program.hpp"
#include "tests/support/webhook_receiver.hpp"

namespace redoubt::e2e {
namespace {

using testing::HasSubstr;
using wire::Farewell;

// The token comes from the data folder, which the servers share.
app::Ending run_admin(const TestCluster& cluster, const TestServer& server, Words words) {
  words.insert(words.begin(), {"admin", "--data-dir", cluster.data.path(), "--url",
                               "http://127.0.0.1:" + std::to_string(server.ops_port)});
  return app::run("redoubt", words);
}

TEST(ClusterAdmin, ABanOnOneServerDismissesAndHoldsOnTheOther) {
  const TestCluster cluster(2);
  const std::string match = cluster.servers[0].open_match();
  const TestServer& owner = cluster.servers.at(cluster.owner_of(match));
  const TestServer& other = cluster.servers.at(1 - cluster.owner_of(match));
  TestClient eve(owner.play_port);
  ASSERT_TRUE(eve.join(match, "Eve"));
  EXPECT_THAT(run_admin(cluster, other, {"ban", "--network", "127.0.0.1"}).output,
              HasSubstr("Ban 1 "));
  EXPECT_EQ(eve.farewell(), Farewell::Banned);
  EXPECT_EQ(request(owner.play_port, "GET /api/matches").status, 403);

  EXPECT_EQ(run_admin(cluster, owner, {"unban", "1"}).status, 0);
  EXPECT_TRUE(
      eventually([&] { return request(other.play_port, "GET /api/matches").status == 200; }));
  EXPECT_THAT(run_admin(cluster, owner, {"backup", cluster.data.path("all.tar")}).log,
              HasSubstr("pg_dump"));
}

TEST(ClusterAdmin, AMatchIsManagedThroughAnotherServerAndItsResultReachesTheSite) {
  const WebhookReceiver site;
  const std::string service_token(16, 't');
  const TestCluster cluster(2, {"--webhook-url", site.url() + "/hunter2", "--webhook-secret",
                                std::string(16, 'w'), "--service-token", service_token});
  const std::string match = cluster.servers[0].open_match();
  const TestServer& other = cluster.servers.at(1 - cluster.owner_of(match));
  TestClient ada(other.play_port);
  TestClient eve(other.play_port);
  ASSERT_TRUE(ada.join(match, "Ada") && eve.join(match, "Eve"));
  ASSERT_EQ(ada.command(client::start_message(1)).refusal, wire::Refusal::Accepted);

  const app::Json players = app::json_of(run_admin(cluster, other, {"players", "--json"}));
  EXPECT_EQ(players["players"].size(), 2);
  EXPECT_EQ(players["unanswered"].size(), 0);
  EXPECT_THAT(run_admin(cluster, other, {"servers"}).output,
              HasSubstr(players["players"][0]["server"].get<std::string>()));
  EXPECT_THAT(run_admin(cluster, other, {"trace", match, "--ticks", "2"}).output,
              HasSubstr("2 ticks"));
  EXPECT_EQ(app::json_of(run_admin(cluster, other, {"kick", match, "2", "--json"}))["saved"], true);
  EXPECT_EQ(eve.farewell(), Farewell::Kicked);
  EXPECT_EQ(run_admin(cluster, other, {"end", match}).status, 0);

  ASSERT_TRUE(eventually([&] { return !site.posts().empty(); }));
  const app::Json result = app::Json::parse(site.posts().front().body)["data"];
  EXPECT_EQ(result["ending"], "stopped");
  const std::string line = "GET /api/results/" + match;
  const std::string authorization = "Authorization: Bearer " + service_token + "\r\n";
  EXPECT_EQ(app::Json::parse(request(other.play_port, line, "", authorization).body), result);
  EXPECT_EQ(request(other.play_port, line).status, 401);
  EXPECT_FALSE(contains(other.log(), "hunter2"));
}

TEST(ClusterAdmin, ASingleUseTicketWinsOneSeatInTheWholeCluster) {
  const std::string secret(32, 's');
  const TestCluster cluster(2, {"--ticket-secret", secret});
  const std::string output =
      app::run("redoubt", {"ticket", "41", "--single-use", "--ticket-secret", secret}).output;
  const std::string ticket = output.substr(0, output.find('\n'));
  std::map<std::size_t, std::string> match_by_owner;
  for (int tries = 0; tries < 6 && match_by_owner.size() < 2; ++tries) {
    const Reply opened = request(cluster.servers[0].play_port, "POST /api/matches", "",
                                 "Authorization: Bearer " + ticket + "\r\n");
    const std::string match = app::Json::parse(opened.body).at("id");
    match_by_owner[cluster.owner_of(match)] = match;
  }
  TestClient first(cluster.servers[1].play_port);
  ASSERT_TRUE(first.join(match_by_owner.at(0), "Ada", false, {.ticket = ticket}));
  TestClient second(cluster.servers[1].play_port);
  EXPECT_FALSE(second.join(match_by_owner.at(1), "Eve", false, {.ticket = ticket}));
  EXPECT_EQ(second.farewell(), Farewell::BadTicket);
  EXPECT_EQ(second.world.welcome(), nullptr);
}

TEST(ClusterAdmin, BadWebhookSettingsAreNamedAndNeverQuoted) {
  const ScratchFolder folder;
  const std::string url = "webhook_url = \"http://127.0.0.1:1/hunter2\"\n";
  const std::string secret = "webhook_secret = \"hunter2-hunter2-hunter2\"\n";
  const std::map<std::string, std::string> complaints{
      {url, "a.toml:2: webhook_url: there is no key to sign with"},
      {secret, "a.toml:2: webhook_secret: there is nowhere to post to"},
      {secret + "webhook_url = \"hunter2\"", "a.toml:3: webhook_url: this is not an http"},
      {url + "webhook_secret = \"whsec_hunter2-hunter2\"",
       "a.toml:3: webhook_secret: what follows"}};
  for (const auto& [settings, complaint] : complaints) {
    const std::string file = folder.write("a.toml", "version = 1\n" + settings);
    for (const Words& words : {Words{"config", "check", file}, serve_with({"--config", file})}) {
      const app::Ending ending = app::run("redoubt", words);
      EXPECT_EQ(ending.status, 1);
      EXPECT_THAT(ending.log,
                  testing::AllOf(HasSubstr(complaint), testing::Not(HasSubstr("hunter2"))));
    }
  }
}

}  // namespace
}  // namespace redoubt::e2e
