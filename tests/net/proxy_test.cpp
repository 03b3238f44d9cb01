// What a proxy's headers mean for the Origin check and for links, and how refusals are logged.
#include <gtest/gtest.h>

#include "server/net/caller.hpp"
#include "server/net/endpoint.hpp"
#include "server/net/idle_sockets.hpp"
#include "server/net/refusal_log.hpp"
#include "server/net/session.hpp"

namespace redoubt::net {
namespace {

using namespace std::chrono_literals;

struct Proxied : testing::Test {
  [[nodiscard]] std::optional<Problem> problem_for(const std::string& origin) {
    Request request{.method = "GET",
                    .path = "/ws",
                    .peer = identify(caller, trust),
                    .host = caller.host,
                    .origin = origin};
    return registry.access_control.screen(request);
  }

  [[nodiscard]] bool admits(const std::string& origin) { return !problem_for(origin); }

  SessionRegistry registry{.access = {.hosts = {"den.example"}}};
  Trust trust;
  Caller caller{.address = parse_ip_address("127.0.0.1").value(),
                .host = "den.example",
                .is_relayed = true,
                .local_port = 7777};
};

TEST_F(Proxied, AHostWithoutItsPortIsComparedByNameAlone) {
  EXPECT_TRUE(admits("https://den.example:8443"));
  for (const char* origin : {"https://other.example:8443", "https://a.den.example", "null"}) {
    EXPECT_FALSE(admits(origin)) << origin;
  }
}

TEST_F(Proxied, APlainPageOnAnotherPortIsNotTheSiteThatHasTls) {
  EXPECT_TRUE(admits("http://den.example:3000"));
  caller.forwarded_proto = "https";
  EXPECT_FALSE(admits("http://den.example:3000"));
  EXPECT_TRUE(admits("https://den.example:8443"));
}

TEST_F(Proxied, ThePortIsComparedWhereverItIsKnown) {
  const Caller usual = caller;
  const auto admits_only_8443 = [&] {
    const bool holds = admits("https://den.example:8443") && !admits("https://den.example:9000");
    caller = usual;
    return holds;
  };
  caller.host = "den.example:8443";
  EXPECT_TRUE(admits_only_8443());
  caller.forwarded_host = "den.example:8443";
  EXPECT_TRUE(admits_only_8443());
  caller.forwarded_port = "8443, 80";
  EXPECT_TRUE(admits_only_8443());
  trust.has_public_url = true;
  registry.access.origins = {"https://den.example:8443"};
  EXPECT_TRUE(admits_only_8443());
}

TEST_F(Proxied, CaddyOnTheDefaultPortAdmitsNoOtherPort) {
  caller.forwarded_host = "den.example";
  EXPECT_TRUE(admits("https://den.example"));
  EXPECT_FALSE(admits("https://den.example:8443"));
}

TEST_F(Proxied, WithNoSignOfAProxyAnotherPortIsRefusedAndTheRemedyIsNamed) {
  caller.is_relayed = false;
  const std::string message = problem_for("http://den.example:8080").value().message;
  for (const char* part : {"the ports differ", "public_url", "$http_host"}) {
    EXPECT_NE(message.find(part), std::string::npos) << message;
  }
  trust.proxies = {parse_subnet("127.0.0.1").value()};
  EXPECT_TRUE(admits("http://den.example:8080"));
}

TEST_F(Proxied, OnlyAPathIsTakenAsThePrefix) {
  caller.forwarded_prefix = "/games/td/";
  EXPECT_EQ(identify(caller, trust).prefix, "/games/td");
  for (const char* prefix : {"/", ".other.example/a", "@other.example/a", "/a b", "/\"><b>"}) {
    caller.forwarded_prefix = prefix;
    EXPECT_EQ(identify(caller, trust).prefix, "") << prefix;
  }
}

TEST(IdleSockets, OnlyThoseIdleForASecondAreClosedAndATrustedProxysLast) {
  IdleSockets sockets;
  std::string closed;
  const Clock::time_point start{1h};
  for (const char name : {'T', 'a', 'b'}) {
    std::ignore = sockets.add(name == 'T', start, [&closed, name] { closed += name; });
  }
  std::ignore = sockets.add(false, start + 500ms, [&] { closed += 'c'; });
  EXPECT_FALSE(sockets.close_one(start + 999ms));
  while (sockets.close_one(start + 1s)) closed += ' ';
  EXPECT_EQ(closed, "a b T ");
}

TEST(Endpoint, AnIpv6AddressKeepsItsZone) {
  const Endpoint endpoint = parse_endpoint("[fe80::1%4000]:7777").value();
  EXPECT_EQ(endpoint.text(), "[fe80::1%4000]:7777");
  EXPECT_FALSE(parse_endpoint("127.0.0.1%1:7777"));
}

TEST(RefusalLog, WritesOneLineAPeriodForEachCodeAndCountsTheRest) {
  RefusalLog log;
  const Peer peer{.address = "192.0.2.1"};
  const Problem origin{Status::forbidden, "bad_origin", "No."};
  const Clock::time_point start{1h};
  EXPECT_EQ(log.line_for(peer, origin, start), "refused 192.0.2.1 with bad_origin: No.");
  for (int i = 0; i < 50; ++i) EXPECT_EQ(log.line_for(peer, origin, start + 9s), std::nullopt);
  EXPECT_TRUE(log.line_for(peer, {Status::forbidden, "bad_host", "No."}, start + 9s));
  EXPECT_EQ(log.line_for(peer, origin, start + 10s),
            "refused 192.0.2.1 with bad_origin: No. (50 more since the last such line)");
}

}  // namespace
}  // namespace redoubt::net
