#include "server/net/routes.hpp"

#include <gtest/gtest.h>

#include "server/net/endpoint.hpp"
#include "tests/net/fake_backend.hpp"

namespace redoubt::net {
namespace {

std::optional<std::string_view> two_files(std::string_view name) {
  if (name == "index.html" || name == "app.js") return "contents";
  return std::nullopt;
}

Response ask(const Router& router, const Request& request) {
  Response answer{Status::internal_error};
  router(request, [&](Response response) { answer = std::move(response); });
  return answer;
}

struct RoutesTest : testing::Test {
  Response post(const std::string& body, bool is_load_test = false) {
    return ask(
        play,
        {"POST", "/api/matches", body, {.network = "192.0.2.1", .is_load_test = is_load_test}});
  }

  FakeBackend backend;
  Limits limits;
  LimitHits hits;
  Quotas quotas{limits, hits};
  PlayRoutes play{backend, two_files, quotas};
};

TEST_F(RoutesTest, ServeTheClientWithItsTypes) {
  EXPECT_EQ(ask(play, {"GET", "/"}).content_type, "text/html; charset=utf-8");
  EXPECT_EQ(ask(play, {"GET", "/app.js"}).content_type, "text/javascript; charset=utf-8");
}

TEST_F(RoutesTest, AnswerWhatTheyLackWithAJsonError) {
  const Response missing = ask(play, {"GET", "/metrics"});
  EXPECT_EQ(missing.status, Status::not_found);
  EXPECT_EQ(missing.body,
            R"({"error":{"code":"not_found","message":"there is nothing at /metrics"}})"
            "\n");
  EXPECT_EQ(ask(play, {"GET", "/\xff"}).status, Status::not_found);
  EXPECT_EQ(ask(play, {"GET", "/ws"}).status, Status::upgrade_required);
  EXPECT_EQ(ask(play, {"DELETE", "/api/matches"}).allow, "GET, HEAD, POST");
}

TEST_F(RoutesTest, ListMatchesUnderTheirPublishedKeys) {
  EXPECT_EQ(
      ask(play, {"GET", "/api/matches"}).body,
      R"({"matches":[{"id":"abc","map":"meadow","rules":"classic","state":"lobby","tick":7,"players":2,"difficulty":"normal","spectators":0,"wave":0,"locked":false,"game":"defense","seats":8}]})"
      "\n");
}

TEST_F(RoutesTest, LookOneMatchUpByItsId) {
  const std::string match = ask(play, {"GET", "/api/matches/ABC"}).body;
  EXPECT_EQ(R"({"matches":[)" + match.substr(0, match.size() - 1) + "]}\n",
            ask(play, {"GET", "/api/matches"}).body);
  for (const std::string id : {"abd", "", "abc/", "../abc", "\xff", "a'--"}) {
    const Response missing = ask(play, {"GET", "/api/matches/" + id});
    EXPECT_EQ(missing.status, Status::not_found) << id;
    EXPECT_TRUE(missing.body.starts_with(R"({"error":{"code":"no_such_match")")) << id;
  }
  EXPECT_EQ(ask(play, {"DELETE", "/api/matches/abc"}).allow, "GET, HEAD");
}

TEST_F(RoutesTest, TheServiceOpensAnyNumberOfMatchesButNoLoadTest) {
  Request order{"POST", "/api/matches", "", {.is_service = true}};
  for (int i = 0; i < 100; ++i) ASSERT_EQ(ask(play, order).status, Status::created);
  order.body = R"({"enemies":500})";
  order.peer.is_load_test = true;
  EXPECT_EQ(ask(play, order).status, Status::forbidden);
}

TEST_F(RoutesTest, EveryFieldOfANewMatchIsOptional) {
  for (const char* body : {"", "\r\n", "{}", R"({"map":null})", "\xef\xbb\xbf{}"}) {
    EXPECT_EQ(post(body).status, Status::created) << body;
    EXPECT_EQ(backend.orders.back().map, std::nullopt);
  }
  post(R"({"map":"canyon","rules":"hard","seed":18446744073709551615})");
  EXPECT_EQ(backend.orders.back().map, "canyon");
  EXPECT_EQ(backend.orders.back().rules, "hard");
  EXPECT_EQ(backend.orders.back().seed, UINT64_MAX);
}

TEST_F(RoutesTest, ANewMatchMayBeHardAndPrivate) {
  post(R"({"difficulty":"hard","private":true})");
  EXPECT_EQ(backend.orders.at(0).difficulty, wire::Difficulty::Hard);
  EXPECT_TRUE(backend.orders.at(0).is_private);
}

TEST_F(RoutesTest, ListTheCatalogUnderItsPublishedKeys) {
  EXPECT_EQ(ask(play, {"GET", "/api/catalog"}).body,
            R"({"maps":[{"name":"old ford","description":"A river"}],)"
            R"("rules":[{"name":"classic","description":""}],)"
            R"("default_map":"old ford","default_rules":"classic","access":"open",)"
            R"("games":[{"name":"defense","description":"Towers","default_rules":"classic",)"
            R"("rules":[{"name":"classic","description":""}],"default_map":"old ford",)"
            R"("maps":[{"name":"old ford","description":"A river"}]}]})"
            "\n");
  EXPECT_EQ(ask(play, {"POST", "/api/catalog"}).status, Status::method_not_allowed);
}

TEST_F(RoutesTest, ShowThePreviewsOfRegisteredMapsOnly) {
  const Response preview = ask(play, {"GET", "/api/maps/old%20for%64.png"});
  EXPECT_EQ(preview.content_type, "image/png");
  EXPECT_EQ(preview.content(), "picture");
  for (const std::string name :
       {"", ".png", "old%20ford", "../x.png", "%.png", "%2.png", "%zz.png"}) {
    EXPECT_EQ(ask(play, {"GET", "/api/maps/" + name}).status, Status::not_found) << name;
  }
}

TEST_F(RoutesTest, ABadOrderIsRefusedBeforeItReachesTheLobby) {
  for (const char* body : {"{", "[]", "\xff", R"({"seed":-1})", R"({"seed":1.5})",
                           R"({"seed":1e999})", R"({"map":3})", R"({"difficulty":"brutal"})",
                           R"({"difficulty":1})", R"({"private":"yes"})", R"({"mpa":"x"})"}) {
    EXPECT_EQ(post(body).status, Status::bad_request) << body;
  }
  EXPECT_TRUE(backend.orders.empty());
}

TEST_F(RoutesTest, AFloodOfOrdersStopsShortOfTheLobby) {
  for (int i = 0; i < 30; ++i) EXPECT_EQ(post("").status, Status::created);
  EXPECT_EQ(post("").status, Status::too_many_requests);
  EXPECT_EQ(backend.orders.size(), 30);
  EXPECT_EQ(backend.orders.back().peer.network, "192.0.2.1");
}

TEST_F(RoutesTest, EnemiesAreOnlyForAPeerThatTestsLoad) {
  const std::string body = R"({"enemies":500})";
  EXPECT_EQ(post(body).status, Status::forbidden);
  EXPECT_EQ(post(body, true).status, Status::created);
  ASSERT_EQ(backend.orders.size(), 1);
  EXPECT_EQ(backend.orders[0].enemies, 500);
}

TEST_F(RoutesTest, AStoppingServerIsAliveButNotReady) {
  const Traffic traffic;
  bool stopping = false;
  const OpsRoutes ops{backend, traffic, stopping};
  EXPECT_EQ(ask(ops, {"GET", "/readyz"}).status, Status::ok);
  stopping = true;
  EXPECT_EQ(ask(ops, {"GET", "/readyz"}).status, Status::unavailable);
  EXPECT_EQ(ask(ops, {"GET", "/healthz"}).status, Status::ok);
  EXPECT_EQ(ask(ops, {"GET", "/api/matches"}).status, Status::not_found);
}

TEST(Endpoint, GivesAnAddressThatABrowserCanOpen) {
  EXPECT_EQ(parse_endpoint("localhost:80")->url(), "http://127.0.0.1:80/");
  EXPECT_EQ(parse_endpoint("0.0.0.0:7777")->url(), "http://127.0.0.1:7777/");
  EXPECT_EQ(parse_endpoint("[::]:1")->url(), "http://[::1]:1/");
}

TEST(Endpoint, NeedsAHostAndAPortInRange) {
  for (const char* text : {"", "7777", ":7777", "127.0.0.1", "127.0.0.1:", "127.0.0.1:65536",
                           "127.0.0.1:-1", "127.0.0.1:7x", "[::1]", "nowhere:1"}) {
    EXPECT_FALSE(parse_endpoint(text)) << text;
  }
}

}  // namespace
}  // namespace redoubt::net
