#include "server/host/drain.hpp"

#include <gtest/gtest.h>

#include "server/games/defense/bundled_rules.hpp"
#include "tests/match/recording_link.hpp"
#include "tests/support/defense.hpp"

namespace redoubt::host {
namespace {

using namespace std::chrono_literals;
using match::MatchState;

struct DrainTest : testing::Test {
  DrainTest() {
    catalog.add_map("meadow", {});
    catalog.add_rules(defense::game_type(), {defense::texts_of("classic")});
  }

  std::shared_ptr<match::Room> open(MatchState state) {
    auto room = lobby.open({}, [](const auto&) {});
    if (room) room->report({state});
    return room;
  }

  Catalog catalog{defense::only_defense()};
  Lobby lobby{catalog, {"meadow", "classic"}, [](const auto&, const auto&) {}};
  Clock::time_point now;
  Drain drain{lobby, 60s, true, [this] { return now; }};
};

TEST_F(DrainTest, WaitsOnlyForMatchesThatAreBeingPlayed) {
  const std::vector rooms{open(MatchState::running), open(MatchState::lobby),
                          open(MatchState::running)};
  EXPECT_FALSE(drain.is_done());
  const match::JoinedClient ada(*rooms[0], "Ada");
  const match::JoinedClient bob(*rooms[1], "Bob");
  drain.begin();
  EXPECT_EQ(open(MatchState::lobby), nullptr);
  EXPECT_EQ(rooms[0]->collect().announcements.size(), 1);
  EXPECT_FALSE(drain.is_done());
  rooms[0]->report({MatchState::ended});
  EXPECT_TRUE(drain.is_done());
}

TEST_F(DrainTest, EndsAtTheDeadlineThatItBeganWith) {
  const auto room = open(MatchState::running);
  const match::JoinedClient ada(*room, "Ada");
  drain.begin();
  now += 59s;
  drain.begin();
  EXPECT_FALSE(drain.is_done());
  now += 1s;
  EXPECT_TRUE(drain.is_done());
}

}  // namespace
}  // namespace redoubt::host
