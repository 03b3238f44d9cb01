#include "server/net/caller.hpp"

#include <gtest/gtest.h>

namespace redoubt::net {
namespace {

struct Callers : testing::Test {
  [[nodiscard]] Peer peer_of(const char* socket, const std::string& forwarded_for = "",
                             const std::string& token = "") const {
    return identify({parse_ip_address(socket).value(), 5000, host, !forwarded_for.empty(),
                     forwarded_for, "https", token, 7777},
                    trust);
  }

  std::string host = "example.org";
  Trust trust{{parse_subnet("127.0.0.1").value(), parse_subnet("10.16.0.0/12").value()}};
};

TEST_F(Callers, AStrangersWordOnItsAddressAndSchemeIsIgnored) {
  const Peer peer = peer_of("192.0.2.1", "198.51.100.7");
  EXPECT_EQ(peer.address, "192.0.2.1:5000");
  EXPECT_EQ(peer.network, "192.0.2.1");
  EXPECT_EQ(peer.scheme, "http");
}

TEST(ServiceToken, IsKnownOnlyAsTheWholeBearerToken) {
  const auto is_service = [](const char* header, const char* token = "a+b/c%41 0123456789") {
    return identify({.authorization = header}, {.service_token = token}).is_service;
  };
  EXPECT_TRUE(is_service("Bearer a+b/c%41 0123456789"));
  EXPECT_TRUE(is_service("bearer a%2Bb%2Fc%2541%200123456789"));
  for (const char* header : {"", "Bearer", "Bearer %", "Bearer a+b/c%41", "a+b/c%41 0123456789",
                             "Basic a+b/c%41 0123456789", "Bearer a+b/c%41 01234567890"}) {
    EXPECT_FALSE(is_service(header)) << header;
    EXPECT_FALSE(is_service(header, "")) << header;
  }
}

TEST_F(Callers, AProxyIsBelievedAsFarAsTheFirstStrangerFromTheRight) {
  for (const auto& [hops, network] : std::vector<std::pair<const char*, const char*>>{
           {"192.0.2.1", "192.0.2.1"},
           {"198.51.100.7, 192.0.2.1", "192.0.2.1"},
           {"10.16.0.1,192.0.2.1 ,\t10.31.255.255", "192.0.2.1"},
           {"192.0.2.1, 10.32.0.0", "10.32.0.0"},
           {"10.16.0.1, 10.16.0.2", "10.16.0.1"},
           {"192.0.2.1:4000", "192.0.2.1"},
           {"[2001:DB8::1]:4000", "2001:db8::/64"},
           {"192.0.2.1, unknown", "127.0.0.1"},
           {"192.0.2.1,", "127.0.0.1"},
           {"[", "127.0.0.1"},
           {"", "127.0.0.1"}}) {
    EXPECT_EQ(peer_of("::ffff:127.0.0.1", hops).network, network) << hops;
  }
  EXPECT_EQ(peer_of("127.0.0.1", "192.0.2.1").scheme, "https");
}

TEST_F(Callers, ASubscribersWholeIpv6RangeCountsAsOne) {
  EXPECT_EQ(peer_of("2001:db8:1:2:aaaa::1").network, "2001:db8:1:2::/64");
  EXPECT_EQ(peer_of("2001:db8:1:3::1").network, "2001:db8:1:3::/64");
}

TEST_F(Callers, LoadTestsNeedTheFlagAndEitherThisMachineOrTheToken) {
  trust = {.load_test_token = "token"};
  host = "localhost:7777";
  EXPECT_FALSE(peer_of("127.0.0.1", "", "token").is_load_test);
  trust.allow_load_test = true;
  EXPECT_TRUE(peer_of("::1").is_load_test);
  EXPECT_TRUE(peer_of("127.0.0.1", "192.0.2.1", "token").is_load_test);
  EXPECT_FALSE(peer_of("127.0.0.1", "127.0.0.1").is_load_test);
  EXPECT_FALSE(peer_of("192.0.2.1", "", "toke").is_load_test);
  trust.load_test_token.clear();
  EXPECT_FALSE(peer_of("192.0.2.1").is_load_test);
}

TEST_F(Callers, WithAnySignOfAProxyALoadTestOnThisMachineNeedsTheToken) {
  const auto needs_token = [&] {
    return !peer_of("127.0.0.1").is_load_test && peer_of("127.0.0.1", "", "token").is_load_test;
  };
  trust = {.allow_load_test = true, .load_test_token = "token"};
  for (const char* name : {"example.org", "192.0.2.1:7777", "127.0.0.1.example.org"}) {
    host = name;
    EXPECT_TRUE(needs_token()) << name;
  }
  host = "[::1]:7777";
  EXPECT_FALSE(needs_token());
  trust.has_public_url = true;
  EXPECT_TRUE(needs_token());
  trust.has_public_url = false;
  trust.proxies = {parse_subnet("10.0.0.1").value()};
  EXPECT_TRUE(needs_token());
}

TEST_F(Callers, ABrowserAtAProxysAddressIsNotTakenForTheProxy) {
  EXPECT_TRUE(peer_of("127.0.0.1").via_proxy);
  host = "example.org:7777";
  EXPECT_FALSE(peer_of("127.0.0.1").via_proxy);
  EXPECT_TRUE(peer_of("127.0.0.1", "192.0.2.1").via_proxy);
  EXPECT_FALSE(peer_of("192.0.2.1", "192.0.2.2").via_proxy);
  trust.has_public_url = true;
  EXPECT_FALSE(peer_of("127.0.0.1", "192.0.2.1").via_proxy);
}

TEST(Subnets, HoldOnlyTheirOwnFamily) {
  const Subnet all_v4 = parse_subnet("0.0.0.0/0").value();
  EXPECT_TRUE(all_v4.contains(*parse_ip_address("192.0.2.1")));
  EXPECT_FALSE(all_v4.contains(*parse_ip_address("2001:db8::1")));
  EXPECT_TRUE(parse_subnet("fc00::/7")->contains(*parse_ip_address("fdff::1")));
  for (const char* text :
       {"", "/8", "10.0.0/8", "10.0.0.0/", "10.0.0.0/-1", "::/129", "10.0.0.1:80", "[::1]:80"}) {
    EXPECT_FALSE(parse_subnet(text)) << text;
  }
}

}  // namespace
}  // namespace redoubt::net
