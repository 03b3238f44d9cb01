#include "server/net/quotas.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace redoubt::net {
namespace {

using namespace std::chrono_literals;

struct QuotasTest : testing::Test {
  int count_new_matches(const Peer& peer) {
    int passed = 0;
    for (int i = 0; i < 100; ++i) passed += quotas.take_new_match(peer, now) ? 1 : 0;
    return passed;
  }

  Limits limits;
  LimitHits hits;
  Quotas quotas{limits, hits};
  Clock::time_point now{1h};
  Peer ada{.network = "192.0.2.1"};
  Peer bob{.network = "192.0.2.2"};
};

TEST_F(QuotasTest, AFloodCostsOnlyItsOwnAddressAndOnlyForAWhile) {
  EXPECT_EQ(count_new_matches(ada), 30);
  EXPECT_EQ(hits.of(Limit::new_matches), 70);
  EXPECT_EQ(count_new_matches(bob), 30);
  now += 10s;
  EXPECT_EQ(count_new_matches(ada), 5);
}

TEST_F(QuotasTest, ALeaseIsGivenBackAndLeavesNoTrace) {
  limits.clients_per_address = 1;
  std::optional<Lease> held = quotas.lease_client(ada);
  EXPECT_FALSE(quotas.lease_client(ada));
  EXPECT_TRUE(quotas.lease_client(bob));
  EXPECT_TRUE(quotas.lease_connection(ada));
  held.reset();
  EXPECT_TRUE(quotas.lease_client(ada));
  EXPECT_EQ(hits.of(Limit::clients_per_address), 1);
  EXPECT_EQ(quotas.entries(), 0);
}

TEST_F(QuotasTest, ALoadTestIsNeitherLimitedNorCountedAgainstItsAddress) {
  limits.connections_per_address = 1;
  const Peer tester{.network = ada.network, .is_load_test = true};
  const std::optional<Lease> held = quotas.lease_connection(tester);
  EXPECT_TRUE(held && quotas.lease_connection(tester) && quotas.lease_connection(ada));
  EXPECT_EQ(count_new_matches(tester), 100);
  EXPECT_EQ(count_new_matches(ada), 30);
}

TEST_F(QuotasTest, TheTableIsBoundedKeepsTheBusyAndShrinks) {
  limits.addresses = 50;
  count_new_matches(ada);
  for (int i = 0; i < 1000; ++i) {
    EXPECT_TRUE(quotas.take_request({.network = std::to_string(i)}, now));
    EXPECT_FALSE(quotas.take_new_match(ada, now));
  }
  EXPECT_EQ(quotas.entries(), 50);
  EXPECT_EQ(hits.of(Limit::addresses), 951);
  EXPECT_TRUE(quotas.take_request(bob, now + 1min));
  EXPECT_EQ(quotas.entries(), 1);
}

TEST_F(QuotasTest, SixtyFourPlayersBehindOneAddressMeetNoLimit) {
  std::vector<std::optional<Lease>> held;
  for (int player = 0; player < 64; ++player) {
    // All at once: a page's files over six sockets, then a WebSocket, and a match for every eight.
    for (int socket = 0; socket < 7; ++socket) held.push_back(quotas.lease_connection(ada));
    for (int request = 0; request < 20; ++request) std::ignore = quotas.take_request(ada, now);
    held.push_back(quotas.lease_client(ada));
    if (player % 8 == 0) std::ignore = quotas.take_new_match(ada, now);
  }
  EXPECT_EQ(hits.counts, LimitHits{}.counts);
}

}  // namespace
}  // namespace redoubt::net
