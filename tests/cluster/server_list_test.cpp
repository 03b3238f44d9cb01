#include "server/cluster/server_list.hpp"

#include <gmock/gmock.h>

#include <random>

namespace redoubt::cluster {
namespace {

using testing::ElementsAre;
using testing::Field;

TEST(ServerList, TheEmptiestComeFirstAndThoseWithNoRoomAreLeftOut) {
  const ServerList list{{{"half", {}, 5, 10},
                         {"tenth", {}, 10, 100},
                         {"full", {}, 10, 10},
                         {"draining", {}, 0, 10, true},
                         {"own", {}, 50, 100}}};
  EXPECT_THAT(list.by_room("own"),
              ElementsAre(Field(&Server::id, "tenth"), Field(&Server::id, "own"),
                          Field(&Server::id, "half")));
}

TEST(ServerList, ADrainHandsOverOnlyIfAllWouldFit) {
  ServerList list{{{"own", {}, 6, 10, true}, {"a", {}, 7, 10}, {"b", {}, 7, 10}}};
  EXPECT_TRUE(list.can_relieve("own"));
  list.unowned_matches = 1;
  EXPECT_FALSE(list.can_relieve("own"));
  EXPECT_FALSE((ServerList{{{"own", {}, 0, 10}}}.can_relieve("own")));
}

TEST(ServerList, ServersThatDrainTogetherDoNotCountOnTheSameRoom) {
  ServerList list{{{"b", {}, 6, 10, true}, {"a", {}, 6, 10, true}, {"new", {}, 0, 10}}};
  EXPECT_TRUE(list.can_relieve("a"));
  EXPECT_FALSE(list.can_relieve("b"));
  list.servers.push_back({"newer", {}, 0, 10});
  EXPECT_TRUE(list.can_relieve("b"));
}

TEST(ServerList, OneRoundOfSharesTakesAllThatFits) {
  std::mt19937 random(20);
  const auto below = [&](int limit) { return static_cast<std::int64_t>(random() % limit); };
  for (int round = 0; round < 2000; ++round) {
    ServerList list{.unowned_matches = below(80)};
    std::int64_t room = 0;
    for (int i = 0, count = 1 + static_cast<int>(below(6)); i < count; ++i) {
      list.servers.push_back({std::to_string(i), {}, below(41), 40, below(6) == 0});
      room += list.servers.back().room();
    }
    const std::int64_t left_over = std::max<std::int64_t>(0, list.unowned_matches - room);
    for (Server& server : list.servers) {
      const std::int64_t share = list.share_of(server.id);
      ASSERT_LE(share, server.room());
      server.matches += share;
      list.unowned_matches -= share;
    }
    ASSERT_EQ(list.unowned_matches, left_over) << "round " << round;
  }
  const ServerList even{{{"a", {}, 20, 100}, {"b", {}, 20, 100}}, 20};
  EXPECT_EQ(even.share_of("a"), 10);
}

}  // namespace
}  // namespace redoubt::cluster
