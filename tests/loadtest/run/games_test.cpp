#include "loadtest/run/games.hpp"

#include <gtest/gtest.h>

#include "loadtest/report/json.hpp"
#include "tests/client/server_messages.hpp"

namespace redoubt::loadtest {
namespace {

TEST(Games, EveryGamesCountersSurviveTheReportsJson) {
  ASSERT_TRUE(has_bots(kDefaultGame));
  for (const GameEntry& game : games_with_bots()) {
    Report report;
    report.stats.game_counts = zero_counts(game_schema(game.name).counters);
    const Result<Report> read = parse_report(to_json(report), std::string(game.name));
    ASSERT_TRUE(read) << read.error().message();
    EXPECT_EQ(read->stats.game_counts, report.stats.game_counts);
  }
}

TEST(Games, OneWithNoBotsGetsPlayersThatOnlySendReady) {
  ASSERT_FALSE(has_bots("chess"));
  client::World world;
  ASSERT_TRUE(world.apply(client::welcome_without_rules("chess")));
  const auto game = create_game("chess");
  const auto bot = game->make_bot({MatchPlan{}, 1, world, "", Random(1)}).value();
  EXPECT_EQ(bot->next_command(world, 4), client::ready_message(4));
  EXPECT_FALSE(game->view_target(world));
}

}  // namespace
}  // namespace redoubt::loadtest
