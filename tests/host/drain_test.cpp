#include "server/host/drain.hpp"

#include <gtest/gtest.h>

#include "server/content/content.hpp"
#include "tests/match/recording_link.hpp"

namespace redoubt::host {
namespace {

using namespace std::chrono_literals;
using match::Stage;

struct DrainTest : testing::Test {
  DrainTest() {
    catalog.add_map("meadow", {});
    EXPECT_TRUE(catalog.add_rules(content::load_rules_texts("classic").value()));
  }

  std::shared_ptr<match::Room> open(Stage stage) {
    auto room = lobby.open({}, [](const auto&) {});
    if (room) room->report({stage});
    return room;
  }

  Catalog catalog;
  Lobby lobby{catalog, {"meadow", "classic"}, [](const auto&, const auto&) {}};
  Clock::time_point now;
  Drain drain{lobby, 60s, true, [this] { return now; }};
};

TEST_F(DrainTest, WaitsOnlyForMatchesThatAreBeingPlayed) {
  const std::vector rooms{open(Stage::running), open(Stage::lobby), open(Stage::running)};
  EXPECT_FALSE(drain.is_done());
  const match::TestVisitor ada(*rooms[0], "Ada");
  const match::TestVisitor bob(*rooms[1], "Bob");
  drain.begin();
  EXPECT_EQ(open(Stage::lobby), nullptr);
  EXPECT_EQ(rooms[0]->collect().announcements.size(), 1);
  EXPECT_FALSE(drain.is_done());
  rooms[0]->report({Stage::ended});
  EXPECT_TRUE(drain.is_done());
}

TEST_F(DrainTest, EndsAtTheDeadlineThatItBeganWith) {
  const auto room = open(Stage::running);
  const match::TestVisitor ada(*room, "Ada");
  drain.begin();
  now += 59s;
  drain.begin();
  EXPECT_FALSE(drain.is_done());
  now += 1s;
  EXPECT_TRUE(drain.is_done());
}

}  // namespace
}  // namespace redoubt::host
