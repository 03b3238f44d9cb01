// Which names a real server answers to, and how it holds bans, tickets and load tests to their
// word.
#include <gtest/gtest.h>

#include "shared/platform/interfaces.hpp"
#include "tests/e2e/harness.hpp"
#include "tests/net/ticket_fixture.hpp"

namespace redoubt::e2e {
namespace {

using net::ticket_fixture;
using wire::Farewell;

// The whole answer to a request that names the server so.
std::string answer_to(const TestServer& server, const std::string& line, const std::string& host,
                      const std::string& headers = "", const std::string& body = "") {
  RawSocket socket(server.play_port);
  socket.write(line + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\nContent-Length: " +
               std::to_string(body.size()) + "\r\n" + headers + "\r\n" + body);
  return socket.read_until();
}

int status_of(const std::string& answer) { return std::stoi(answer.substr(9, 3)); }

std::string bearer(const std::string& ticket) { return "Authorization: Bearer " + ticket + "\r\n"; }

struct Gate : testing::Test {
  void start(Words flags = {}) {
    flags.insert(flags.end(), {"--data-dir", data.path(), "--drain-seconds", "0", "--map",
                               "tests/e2e/browser/fixtures/yard.toml"});
    server.emplace(flags);
  }

  void start_with_tickets(Words flags = {}) {
    flags.insert(flags.end(), {"--ticket-secret", net::kFixtureKey});
    start(flags);
  }

  void ban(const std::string& flag, const std::string& whom) const {
    const Program admin("redoubt",
                        {"admin", "--url", "http://127.0.0.1:" + std::to_string(server->ops_port),
                         "--data-dir", data.path(), "ban", flag, whom, "--reason", "<b>walls</b>"});
    ASSERT_EQ(admin.status(), 0) << admin.log();
  }

  void expect_banned_everywhere(const std::string& id, const std::string& headers) const {
    const std::string replay = "GET /api/replays/" + id;
    for (const std::string& line :
         Words{replay + "/reels/0", replay + "/welcome", replay, "GET /api/replays",
               "GET /api/matches", "POST /api/matches", "GET /api/catalog", "GET /",
               "GET /api/maps/meadow.png", "GET /api/textures?map=none"}) {
      const Reply reply = request(server->play_port, line, "", headers);
      EXPECT_EQ(reply.status, 403) << line;
      EXPECT_TRUE(contains(reply.body, R"("code":"banned")")) << line;
    }
  }

  [[nodiscard]] int list_with(const std::string& ticket) const {
    return request(server->play_port, "GET /api/matches", "", bearer(ticket)).status;
  }

  // Nothing, if they got in.
  [[nodiscard]] std::optional<Farewell> join(const std::string& id,
                                             const client::Credentials& credentials) const {
    TestClient client(server->play_port);
    return client.join(id, "Ada", false, credentials) ? std::nullopt : client.farewell();
  }

  ScratchFolder data;
  std::optional<TestServer> server;
};

TEST_F(Gate, ASiteThatPointsItsNameAtTheServerIsRefusedAndTheSettingIsNamed) {
  start();
  const std::string port = ':' + std::to_string(server->play_port);
  for (const char* line : {"GET /", "GET /ws", "GET /api/matches", "POST /api/matches"}) {
    const std::string answer = answer_to(*server, line, "evil.example" + port,
                                         "Origin: http://evil.example" + port + "\r\n");
    EXPECT_EQ(status_of(answer), 403) << line;
    EXPECT_TRUE(contains(answer, "allowed_hosts")) << line;
  }
  for (const std::string& host :
       Words{"localhost", "[::1]", "192.0.2.1", platform::host_names().at(0)}) {
    EXPECT_EQ(status_of(answer_to(*server, "GET /", host + port)), 200) << host;
  }
}

TEST_F(Gate, ThePublicUrlTheListAndATrustedProxyAddNames) {
  start({"--public-url", "https://play.example.org:8443/game/", "--allowed-hosts",
         "den.example,*.example.net", "--trusted-proxies", "127.0.0.1"});
  const auto status = [&](const std::string& name, const std::string& headers = "") {
    const std::string host = name + ':' + std::to_string(server->play_port);
    return status_of(answer_to(*server, "GET /", host, headers));
  };
  for (const char* name : {"play.example.org", "den.example", "eu.example.net"}) {
    EXPECT_EQ(status(name), 200) << name;
  }
  EXPECT_EQ(status("other.example"), 403);
  // A page can add this header, but its Host has the listener's port.
  const std::string forwarded = "X-Forwarded-For: 192.0.2.1\r\n";
  EXPECT_EQ(status("other.example", forwarded), 403);
  EXPECT_EQ(status_of(answer_to(*server, "GET /", "other.example", forwarded)), 200);
}

TEST_F(Gate, ABannedAddressReadsNothingAndItsBrowserIsToldWhy) {
  start();
  const std::string id = server->open_match(R"({"private":true})");
  TestClient ada(server->play_port);
  ASSERT_TRUE(ada.join(id, "Ada"));
  ASSERT_TRUE(eventually([&] {
    return request(server->play_port, "GET /api/replays/" + id + "/reels/0").status == 200;
  }));
  ban("--network", "127.0.0.1");
  expect_banned_everywhere(id, "");
  const Reply page = request(server->play_port, "GET /", "", "Accept: text/html,*/*\r\n");
  EXPECT_TRUE(contains(page.head, "Content-Type: text/plain"));
  EXPECT_TRUE(page.body == "You are banned from this server: <b>walls</b>\n");
  EXPECT_EQ(join("", {}), Farewell::Banned);
}

TEST_F(Gate, ABannedAccountReadsNothingAndOthersAtItsAddressDo) {
  start_with_tickets();
  TestClient eve(server->play_port);
  ASSERT_TRUE(eve.join("", "Eve", false, {.ticket = ticket_fixture("plain")}));
  ban("--account", "u1");
  expect_banned_everywhere(eve.world.welcome()->match_id()->str(), bearer(ticket_fixture("plain")));
  EXPECT_EQ(join("", {.ticket = ticket_fixture("plain")}), Farewell::Banned);
  EXPECT_EQ(list_with(ticket_fixture("jti_again")), 200);
}

TEST_F(Gate, TicketsAreHeldToTheirAudienceAndTheirCriticalHeaders) {
  start_with_tickets({"--public-url", "https://play.example.org/"});
  for (const char* name : {"plain", "aud_url", "typ_full", "typ_access"}) {
    EXPECT_EQ(list_with(ticket_fixture(name)), 200) << name;
  }
  for (const char* name : {"aud_other", "crit"}) {
    EXPECT_EQ(list_with(ticket_fixture(name)), 401) << name;
    EXPECT_EQ(join("", {.ticket = ticket_fixture(name)}), Farewell::BadTicket) << name;
  }
}

TEST_F(Gate, TheTicketCommandSignsWhatAServerWithTheSameSettingsAsksFor) {
  Words settings{"--ticket-audience", "eu-1",      "--ticket-issuer", "studio",
                 "--ticket-type",     "ticket+jwt"};
  start_with_tickets(settings);
  settings.insert(settings.begin(),
                  {"ticket", "u1", "--single-use", "--ticket-secret", net::kFixtureKey});
  const std::string ticket = Program("redoubt", settings).process().read_line(kPatience).value();
  EXPECT_EQ(list_with(ticket_fixture("plain")), 401);
  EXPECT_EQ(join("", {.ticket = ticket}), std::nullopt);
  EXPECT_EQ(join("", {.ticket = ticket}), Farewell::BadTicket);
}

TEST_F(Gate, ATicketWithAnIdWinsOneSeatEvenOverACrash) {
  start_with_tickets();
  const std::string ticket = ticket_fixture("jti");
  EXPECT_EQ(request(server->play_port, "POST /api/matches", "", bearer(ticket)).status, 201);
  EXPECT_EQ(join("nowhere", {.ticket = ticket}), Farewell::NoSuchMatch);
  TestClient ada(server->play_port);
  ASSERT_TRUE(ada.join("", "Ada", false, {.ticket = ticket}));
  const std::string id = ada.world.welcome()->match_id()->str();
  EXPECT_EQ(join(id, {.ticket = ticket}), Farewell::BadTicket);
  EXPECT_EQ(join(id, {.ticket = ticket_fixture("jti_again")}), Farewell::BadTicket);
  EXPECT_EQ(join(id, {.token = ada.token(), .ticket = ticket}), std::nullopt);
  EXPECT_EQ(list_with(ticket), 200);

  TestClient bob(server->play_port);
  bob.connection.send(
      client::hello_message(id, "Bob", false, 255, {.ticket = ticket_fixture("jti_other")}));
  ASSERT_TRUE(eventually([&] { return bob.world.welcome() != nullptr; }));
  server->process().signal(Signal::kill);
  ASSERT_TRUE(server->status());
  start_with_tickets();
  EXPECT_EQ(join("", {.ticket = ticket}), Farewell::BadTicket);
  EXPECT_EQ(join("", {.ticket = ticket_fixture("jti_other")}), Farewell::BadTicket);
  std::optional<Farewell> farewell = Farewell::Recovering;
  for (int tries = 0; tries < 10'000 && farewell == Farewell::Recovering; ++tries) {
    farewell = join(id, {.token = ada.token(), .ticket = ticket});
  }
  EXPECT_EQ(farewell, std::nullopt);
}

TEST_F(Gate, BehindAProxyThatAddsNoHeaderALoadTestNeedsTheToken) {
  const auto order = [&](const std::string& host, const std::string& headers = "") {
    return status_of(answer_to(*server, "POST /api/matches", host, headers, R"({"enemies":5})"));
  };
  for (const auto& [flag, host] : std::vector<std::pair<std::string, std::string>>{
           {"--public-url=http://play.example.org/", "127.0.0.1"},
           {"--trusted-proxies=127.0.0.1", "127.0.0.1"},
           {"--threads=1", "192.0.2.1"}}) {
    start({flag, "--allow-load-test", "--load-test-token", "a-token-for-tests"});
    EXPECT_EQ(order(host), 403) << flag;
    EXPECT_EQ(order(host, "X-Load-Test-Token: a-token-for-tests\r\n"), 201) << flag;
  }
  EXPECT_EQ(order("localhost"), 201);
}

TEST_F(Gate, ThatProxysSocketsCountAgainstItsAddress) {
  start({"--allow-load-test", "--max-connections-per-address", "1"});
  RawSocket kept(server->play_port);
  kept.write("HEAD / HTTP/1.1\r\nHost: 192.0.2.1\r\n\r\n");
  EXPECT_EQ(status_of(kept.read_until("\r\n\r\n")), 200);
  EXPECT_EQ(status_of(answer_to(*server, "GET /", "192.0.2.1")), 429);
  EXPECT_EQ(status_of(answer_to(*server, "GET /", "localhost")), 200);
}

}  // namespace
}  // namespace redoubt::e2e
