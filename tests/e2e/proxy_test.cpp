// A real server as a proxy sees it: sockets that are kept, refused handshakes, and links.
#include <gtest/gtest.h>

#include <list>

#include "tests/e2e/harness.hpp"

namespace redoubt::e2e {
namespace {

constexpr const char* kRelayed = "X-Forwarded-For: 192.0.2.1\r\n";
constexpr const char* kUpgradeHeaders = "Connection: upgrade\r\nUpgrade: websocket\r\n";

TestServer start_proxy(Words flags = {}) {
  flags.insert(flags.end(), {"--map", "tests/e2e/browser/fixtures/yard.toml"});
  return TestServer(flags);
}

bool is_answered(RawSocket& socket, const std::string& headers = "") {
  socket.write("HEAD / HTTP/1.1\r\nHost: 127.0.0.1\r\n" + headers + "\r\n");
  return socket.read_until("\r\n\r\n").starts_with("HTTP/1.1 200");
}

// Returns once the server has dropped a request that was begun after the call.
void outlast_the_request_timeout(const TestServer& server) {
  RawSocket slow(server.play_port);
  slow.write("GET / HT");
  EXPECT_EQ(slow.read_until(), "");
  EXPECT_TRUE(slow.is_closed());
}

TEST(Proxy, ATrustedOnesSocketsOutlastTheRequestTimeoutUnlessARequestIsBegun) {
  const TestServer server = start_proxy({"--trusted-proxies=127.0.0.1", "--handshake-seconds=1"});
  RawSocket unused(server.play_port);
  RawSocket used(server.play_port);
  ASSERT_TRUE(is_answered(used));
  outlast_the_request_timeout(server);
  EXPECT_TRUE(is_answered(used));
  EXPECT_TRUE(is_answered(unused));
}

TEST(Proxy, OneThatIsNotListedKeepsItsSocketsTooAndABrowserDoesNot) {
  const TestServer server = start_proxy({"--handshake-seconds=1"});
  RawSocket proxy(server.play_port);
  ASSERT_TRUE(is_answered(proxy, kRelayed));
  RawSocket browser(server.play_port);
  ASSERT_TRUE(is_answered(browser));
  EXPECT_EQ(browser.read_until(), "");
  EXPECT_TRUE(browser.is_closed());
  EXPECT_TRUE(is_answered(proxy, kRelayed));
}

TEST(Proxy, IdleSocketsMakeRoomForNewCallersOldestFirst) {
  const TestServer server =
      start_proxy({"--trusted-proxies=127.0.0.1", "--max-clients=1", "--spare-connections=16"});
  std::list<RawSocket> sockets;
  for (int i = 0; i < 40; ++i)
    ASSERT_TRUE(is_answered(sockets.emplace_back(server.play_port))) << i;
  EXPECT_EQ(sockets.front().read_until(), "");
  EXPECT_TRUE(sockets.front().is_closed());
  EXPECT_TRUE(is_answered(*std::prev(sockets.end(), 2)));
}

TEST(Proxy, RequestsThatWaitAtAFullListenerAreAllAnswered) {
  const TestServer server =
      start_proxy({"--trusted-proxies=127.0.0.1", "--max-clients=1", "--spare-connections=16"});
  std::list<RawSocket> sockets;
  for (int i = 0; i < 24; ++i) {
    sockets.emplace_back(server.play_port).write("HEAD / HTTP/1.1\r\nHost: 127.0.0.1\r\n");
  }
  for (; !sockets.empty(); sockets.pop_front()) {
    sockets.front().write("\r\n");
    EXPECT_TRUE(sockets.front().read_until("\r\n\r\n").starts_with("HTTP/1.1 200"));
  }
}

TEST(Proxy, EachKindOfRefusedHandshakeIsLogged) {
  const TestServer server = start_proxy();
  for (const auto& [headers, line] : std::vector<std::pair<std::string, std::string>>{
           {"Host: 127.0.0.1\r\nOrigin: http://127.0.0.1:1\r\n", "with bad_origin: Pages from"},
           {"Host: other.example\r\n", "with bad_host: This server"},
           {"Host: 127.0.0.1\r\n", "with upgrade_required: /ws takes"},
           {std::string("Host: 127.0.0.1\r\n") + kUpgradeHeaders, "with bad_handshake: "}}) {
    RawSocket socket(server.play_port);
    socket.write("GET /ws HTTP/1.1\r\n" + headers + "\r\n");
    EXPECT_TRUE(socket.read_until("\r\n\r\n").starts_with("HTTP/1.1 4")) << line;
    const std::string& expected = line;
    EXPECT_TRUE(eventually([&] { return contains(server.log(), expected); })) << server.log();
  }
}

TEST(Proxy, APostToTheSocketsRouteTellsOfTooManyConnections) {
  const TestServer server =
      start_proxy({"--trusted-proxies=127.0.0.1", "--max-connections-per-address=1"});
  EXPECT_EQ(request(server.play_port, "POST /ws", "", kRelayed).status, 426);
  TestClient first(server.play_port, "192.0.2.1");
  ASSERT_TRUE(first.join("", "Ada"));
  EXPECT_PRED2(contains, request(server.play_port, "POST /ws", "", kRelayed).body,
               "too_many_connections");
  EXPECT_PRED2(contains, server.log(), "refused 192.0.2.1 with too_many_connections");
}

}  // namespace
}  // namespace redoubt::e2e
