// A studio's site at a real server: what its token may do, and what it may not.
#include <gtest/gtest.h>

#include <list>
#include <nlohmann/json.hpp>

#include "tests/e2e/harness.hpp"

namespace redoubt::e2e {
namespace {

constexpr const char* kServiceToken = "the-sites-own-token-0123456789abcdef";

std::string bearer(const std::string& secret = kServiceToken) {
  return "Authorization: Bearer " + secret + "\r\n";
}

std::string open_as_service(const TestServer& server, const std::string& order = "") {
  const Reply reply = request(server.play_port, "POST /api/matches", order, bearer());
  EXPECT_EQ(reply.status, 201) << reply.body;
  return nlohmann::json::parse(reply.body).value("id", "");
}

TEST(ServiceToken, OpensAndLooksUpMatchesPastThePasswordAndEveryLimitByAddress) {
  const TestServer server({"--service-token", kServiceToken, "--password", "sesame",
                           "--requests-per-second", "1", "--max-connections-per-address", "4"});
  std::list<RawSocket> pool;
  for (int i = 0; i < 10; ++i) {
    RawSocket& socket = pool.emplace_back(server.play_port);
    socket.write("GET /api/matches HTTP/1.1\r\nHost: 127.0.0.1\r\n" + bearer() + "\r\n");
    ASSERT_PRED2(contains, socket.read_until("]}"), "200 OK");
  }
  for (int i = 0; i < 40; ++i) open_as_service(server);

  const std::string look_up = "GET /api/matches/" + open_as_service(server, R"({"private":true})");
  EXPECT_EQ(request(server.play_port, look_up, "", bearer()).status, 200);
  EXPECT_EQ(request(server.play_port, look_up, "", bearer("sesame")).status, 200);
  EXPECT_EQ(request(server.play_port, look_up).status, 401);
  EXPECT_EQ(request(server.play_port, "GET /api/matches/none", "", bearer()).status, 404);
  EXPECT_EQ(request(server.play_port, "GET /api/results", "", bearer()).status, 200);
}

TEST(ServiceToken, WinsNoSeatNoReplayNoLoadTestAndNoAdministration) {
  const ScratchFolder data;
  const TestServer server({"--service-token", kServiceToken, "--password", "sesame", "--data-dir",
                           data.path(), "--allow-load-test"});
  TestClient client(server.play_port);
  EXPECT_FALSE(client.join(open_as_service(server), "Site", false, {.password = kServiceToken}));
  EXPECT_EQ(request(server.play_port, "GET /api/replays", "", bearer()).status, 403);
  EXPECT_EQ(request(server.play_port, "POST /api/matches", R"({"enemies":5})", bearer()).status,
            403);
  EXPECT_EQ(request(server.ops_port, "GET /admin/api/status", "", bearer()).status, 401);
}

TEST(ServiceToken, LeavesTheHostsRoleToTheFirstToJoinFromAnyAddress) {
  const TestServer server({"--service-token", kServiceToken, "--trusted-proxies", "127.0.0.1"});
  const std::string id = open_as_service(server);
  TestClient first(server.play_port, "192.0.2.1");
  ASSERT_TRUE(first.join(id, "First"));
  TestClient beside_the_site(server.play_port);
  ASSERT_TRUE(beside_the_site.join(id, "Second"));
  EXPECT_EQ(beside_the_site.command(client::lock_message(1)).refusal, wire::Refusal::NotTheHost);
  EXPECT_EQ(first.command(client::lock_message(1)).refusal, wire::Refusal::Accepted);
}

TEST(ServiceToken, MustNotBeTheAdminToken) {
  const ScratchFolder data;
  data.write("admin.token", kServiceToken);
  const Program server("redoubt",
                       serve_with({"--service-token", kServiceToken, "--data-dir", data.path()}));
  EXPECT_EQ(server.status(), 1);
  EXPECT_PRED2(contains, server.log(), "service_token is the same as the admin token");
  EXPECT_FALSE(contains(server.log(), kServiceToken));
}

}  // namespace
}  // namespace redoubt::e2e
