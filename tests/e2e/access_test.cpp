// Strangers at a real server: what keeps them out, and what they are told.
#include <gtest/gtest.h>

#include <array>
#include <nlohmann/json.hpp>

#include "shared/core/text.hpp"
#include "tests/e2e/harness.hpp"
#include "tests/net/hello.hpp"

namespace redoubt::e2e {
namespace {

using wire::Farewell;

constexpr const char* kUpgrade =
    "GET /ws HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

// "403 bad_origin", or "201".
std::string outcome_of(const Reply& reply) {
  std::string status = std::to_string(reply.status);
  if (reply.status < 400) return status;
  return status + " " + nlohmann::json::parse(reply.body).at("error").at("code").get<std::string>();
}

std::string post(const TestServer& server, const std::string& body,
                 const std::string& headers = "") {
  return outcome_of(request(server.play_port, "POST /api/matches", body, headers));
}

std::string upgrade_status(RawSocket& socket, const std::string& headers) {
  socket.write(kUpgrade + headers + "\r\n");
  return socket.read_until("\r\n\r\n").substr(9, 3);
}

std::optional<Farewell> farewell_for(const TestServer& server, const net::Credentials& knock) {
  TestClient client(server.play_port);
  client.connection.send(net::hello_of(knock));
  return client.plays_on() ? std::nullopt : client.farewell();
}

double hits(const TestServer& server, const std::string& limit) {
  return server.metric("redoubt_limit_hits_total{limit=\"" + limit + "\"}");
}

TEST(Access, ByDefaultPathsEnemiesAndAFloodOfMatchesAreRefused) {
  const TestServer server;
  EXPECT_EQ(post(server, R"({"map":"server/content/maps/meadow.toml"})"), "400 unknown_map");
  EXPECT_EQ(post(server, R"({"rules":"server/games/defense/rules/classic.toml"})"),
            "400 unknown_rules");
  EXPECT_EQ(post(server, R"({"enemies":5})"), "403 load_test_forbidden");

  // It claims a new address each time, and nobody vouches for it.
  int opened = 0;
  for (int i = 0; i < 200; ++i) {
    const std::string outcome =
        post(server, "", "X-Forwarded-For: 192.0.2." + std::to_string(i) + "\r\n");
    opened += outcome == "201" ? 1 : 0;
    EXPECT_TRUE(outcome == "201" || outcome.starts_with("429")) << outcome;
  }
  EXPECT_EQ(opened, 8);
  EXPECT_EQ(hits(server, "matches_per_address") + hits(server, "new_matches"), 192);
}

TEST(Access, APrivateMatchIsUnlistedAndItsSpectatorCannotCommand) {
  const TestServer server;
  const std::string id = server.open_match(R"({"private":true})");
  EXPECT_EQ(request(server.play_port, "GET /api/matches").body, "{\"matches\":[]}\n");
  TestClient stranger(server.play_port);
  ASSERT_TRUE(stranger.join("", "Quick"));
  EXPECT_NE(stranger.world.welcome()->match_id()->str(), id);

  TestClient watcher(server.play_port);
  ASSERT_TRUE(watcher.join(id, "Watcher", true));
  for (const client::Bytes& command :
       {client::start_message(1), client::build_message(1, 0, {9, 9}), client::sell_message(1, 1),
        client::upgrade_message(1, 1), client::priority_message(1, 1, wire::Priority::First),
        client::give_message(1, 0, 1), client::call_wave_message(1), client::ready_message(1),
        client::vote_message(1, wire::Motion::Pause)}) {
    EXPECT_EQ(watcher.command(command).refusal, wire::Refusal::NotAPlayer);
  }
}

TEST(Access, APasswordOrAMintedTicketOpensTheDoorAndNeitherIsLogged) {
  const ScratchFolder folder;
  const std::string key = folder.write("key", "a key for tests, of 32 bytes or more\n");
  const TestServer server({"--password-file", folder.write("password", "open sesame\r\n"),
                           "--ticket-secret-file", key, "--log-format", "json"});
  const Program mint("redoubt",
                     {"ticket", "u1", "--name", "A \"da\"", "--ticket-secret-file", key});
  const std::string ticket = mint.process().read_line(kPatience).value();

  EXPECT_PRED2(contains, request(server.play_port, "GET /api/catalog").body,
               R"("access":"either")");
  EXPECT_EQ(post(server, ""), "401 password_required");
  EXPECT_EQ(outcome_of(request(server.play_port, "GET /api/replays")), "401 password_required");
  EXPECT_EQ(post(server, "", "Authorization: Bearer open%20sesame\r\n"), "201");
  EXPECT_EQ(farewell_for(server, {.password = "open sesame!"}), Farewell::WrongPassword);
  EXPECT_EQ(farewell_for(server, {.ticket = "x" + ticket}), Farewell::BadTicket);

  TestClient ada(server.play_port);
  ada.connection.send(net::hello_of({.ticket = ticket}));
  ASSERT_TRUE(ada.plays_on());
  EXPECT_EQ(ada.command(client::profile_message(1, "Eve")).refusal, wire::Refusal::BadText);
  ASSERT_TRUE(ada.plays_on());
  EXPECT_EQ(ada.roster, Words{"A \"da\""});
  const std::string id = ada.world.welcome()->match_id()->str();
  EXPECT_EQ(farewell_for(server, {.match_id = id, .token = "made up"}), Farewell::BadToken);
  EXPECT_EQ(farewell_for(server, {.password = "open sesame"}), std::nullopt);
  EXPECT_EQ(server.metric(R"(redoubt_access_denied_total{reason="password"})"), 1);

  const std::string log = server.log();
  EXPECT_FALSE(contains(log, "sesame") || contains(log, ticket));
  EXPECT_PRED2(contains, log, R"("match":")" + id);
  LineReader lines(log);
  while (const std::optional<Line> line = lines.next()) {
    EXPECT_TRUE(!line->terminated || nlohmann::json::accept(line->text)) << line->text;
  }
}

TEST(Access, APageFromAnotherSiteCanNeitherPostNorConnect) {
  const TestServer server({"--public-url", "https://play.example.org/"});
  EXPECT_EQ(post(server, "", "Origin: https://evil.example\r\n"), "403 bad_origin");
  EXPECT_EQ(post(server, "", "Origin: https://play.example.org\r\n"), "201");
  RawSocket foreign(server.play_port);
  EXPECT_EQ(upgrade_status(foreign, "Origin: https://evil.example\r\n"), "403");
  RawSocket own(server.play_port);
  EXPECT_EQ(upgrade_status(own, "Origin: http://127.0.0.1\r\n"), "101");
}

TEST(Access, BehindATrustedProxyEachClientHasItsOwnLimitsAndTheTokenLiftsThem) {
  const TestServer server({"--trusted-proxies", "127.0.0.1", "--max-connections-per-address", "1",
                           "--allow-load-test", "--load-test-token", "a-token-for-tests"});
  const std::string ada = "X-Forwarded-For: 192.0.2.1\r\n";
  const std::string token = "X-Load-Test-Token: a-token-for-tests\r\n";
  std::vector<std::unique_ptr<RawSocket>> sockets;
  const auto connect = [&](const std::string& headers) {
    return upgrade_status(*sockets.emplace_back(std::make_unique<RawSocket>(server.play_port)),
                          headers);
  };
  EXPECT_EQ(connect(ada), "101");
  sockets.back()->send_frame(client::hello_message("", "Ada"));
  EXPECT_EQ(connect("X-Forwarded-For: 192.0.2.9\r\n" + ada), "429");
  EXPECT_EQ(connect("X-Forwarded-For: 192.0.2.2\r\n"), "101");
  EXPECT_EQ(connect(ada + token), "101");
  EXPECT_EQ(post(server, R"({"enemies":5})", ada), "403 load_test_forbidden");
  EXPECT_EQ(post(server, R"({"enemies":5})", ada + token), "201");
  sockets.clear();
  EXPECT_TRUE(eventually([&] { return connect(ada) == "101"; }));
}

TEST(Access, BehindAProxyABodyThatStallsCountsAgainstItsSender) {
  const TestServer server({"--trusted-proxies", "127.0.0.1", "--max-connections-per-address", "1"});
  const std::string eve = "X-Forwarded-For: 192.0.2.1\r\n";
  std::array stalled{RawSocket(server.play_port), RawSocket(server.play_port)};
  for (RawSocket& socket : stalled) {
    socket.write("POST /api/matches HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 2\r\n" + eve +
                 "\r\n{");
  }
  EXPECT_TRUE(eventually([&] { return hits(server, "connections_per_address") == 1; }));
  EXPECT_EQ(post(server, "{}", "X-Forwarded-For: 192.0.2.2\r\n"), "201");
}

TEST(Access, AnAddressHasOnlySoManyClientsAndSockets) {
  const TestServer server({"--max-clients-per-address", "1", "--max-connections-per-address", "3"});
  TestClient ada(server.play_port);
  ASSERT_TRUE(ada.join("", "Ada"));
  EXPECT_EQ(farewell_for(server, {}), Farewell::TooMany);
  EXPECT_EQ(hits(server, "clients_per_address"), 1);

  const RawSocket second(server.play_port);
  const RawSocket third(server.play_port);
  RawSocket fourth(server.play_port);
  EXPECT_EQ(fourth.read_until(), "");
  EXPECT_GE(hits(server, "connections_per_address"), 1);
  EXPECT_TRUE(ada.plays_on());
}

TEST(Access, TheSizeOfAMessageIsASetting) {
  const TestServer server({"--max-message-bytes", "1024"});
  EXPECT_EQ(farewell_for(server, {.password = std::string(1024, 'x')}), Farewell::Oversized);
  EXPECT_EQ(hits(server, "message_size"), 1);
}

TEST(ConfigCheck, PrintsTheSettingsOrExitsWith1AndTheLine) {
  const Program good("redoubt", {"config", "check", "deploy/redoubt.toml"});
  EXPECT_EQ(good.process().read_line(kPatience), "version = 1");
  EXPECT_EQ(good.status(), 0);
  EXPECT_EQ(good.log(), "");

  const ScratchFolder folder;
  const std::string path = folder.write("bad.toml", "version = 1\n\nmax_client = 9\n");
  const Program bad("redoubt", {"config", "check", path});
  EXPECT_EQ(bad.status(), 1);
  EXPECT_PRED2(contains, bad.log(), path + ":3: ");
  EXPECT_PRED2(contains, bad.log(), "did you mean \"max_clients\"?");
}

}  // namespace
}  // namespace redoubt::e2e
