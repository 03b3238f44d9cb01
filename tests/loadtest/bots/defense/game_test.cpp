#include "loadtest/bots/defense/game.hpp"

#include <gtest/gtest.h>

#include <map>

#include "shared/core/file.hpp"
#include "tests/client/server_messages.hpp"

namespace redoubt::loadtest::defense {
namespace {

client::World world_of_version_1() {
  client::World world;
  for (const std::string name : {"welcome", "snapshot"}) {
    const std::string bytes =
        read_file("tests/client/fixtures/" + name + "_v1.bin", kMebibyte).value();
    EXPECT_TRUE(world.apply(client::Bytes(bytes.begin(), bytes.end())));
  }
  return world;
}

// Plays 100 commands and gives each the same answer. Returns how many there were of each action.
std::map<wire::Action, std::uint64_t> play(wire::Refusal refusal, GameCounts& counts) {
  const client::World world = world_of_version_1();
  const auto game = make_game();
  const auto bot = game->make_bot({MatchPlan{}, 1, world, "", Random(1)}).value();
  std::map<wire::Action, std::uint64_t> actions;
  for (std::uint32_t sequence = 1; sequence <= 100; ++sequence) {
    const client::Bytes bytes = bot->next_command(world, sequence);
    const auto& command =
        *flatbuffers::GetRoot<wire::ClientMessage>(bytes.data())->body_as_Command();
    EXPECT_EQ(command.sequence(), sequence);
    ++actions[command.action_type()];
    flatbuffers::FlatBufferBuilder builder;
    builder.Finish(wire::CreateAnswer(builder, sequence, 0, refusal, 0, /*structure=*/sequence));
    bot->on_answer(*flatbuffers::GetRoot<wire::Answer>(builder.GetBufferPointer()), counts);
  }
  return actions;
}

TEST(DefenseBot, CountsAcceptedBuildsAndSalesButNotChat) {
  GameCounts counts;
  auto actions = play(wire::Refusal::Accepted, counts);
  EXPECT_EQ(actions[wire::Action::Chat], 5U);
  EXPECT_GT(actions[wire::Action::Sell], 0U);
  EXPECT_EQ(counts.at("builds_accepted"),
            actions[wire::Action::Build] + actions[wire::Action::Sell]);
}

TEST(DefenseBot, CountsNothingThatWasRefused) {
  GameCounts counts;
  EXPECT_EQ(play(wire::Refusal::BadGround, counts).at(wire::Action::Build), 95U);
  EXPECT_TRUE(counts.empty());
}

TEST(DefenseBot, PreviewsSingleSitesAndLinesWithoutChangingItsCommands) {
  const client::World world = world_of_version_1();
  const auto game = make_game();
  const auto plain = game->make_bot({MatchPlan{}, 1, world, "", Random(1)}).value();
  const auto previewer = game->make_bot({MatchPlan{}, 1, world, "", Random(1)}).value();
  int lines = 0;
  for (std::uint32_t sequence = 1; sequence <= 200; ++sequence) {
    const client::Bytes bytes = previewer->next_preview(world, sequence).value();
    const auto& preview =
        *flatbuffers::GetRoot<wire::ClientMessage>(bytes.data())->body_as_Preview();
    EXPECT_EQ(preview.sequence(), sequence);
    ASSERT_NE(preview.build(), nullptr);
    EXPECT_LE(flatbuffers::VectorLength(preview.more()), 11U);
    if (flatbuffers::VectorLength(preview.more()) > 0) ++lines;
    EXPECT_EQ(previewer->next_command(world, sequence), plain->next_command(world, sequence));
  }
  EXPECT_NEAR(lines, 40, 15);
}

TEST(DefenseBot, CannotBeMadeWithoutRules) {
  client::World world;
  ASSERT_TRUE(world.apply(client::welcome_without_rules("defense")));
  const auto bot = make_game()->make_bot({MatchPlan{}, 1, world, "", Random(1)});
  ASSERT_FALSE(bot);
  EXPECT_EQ(bot.error().cause, "sent a tower-defense Welcome with no rules");
}

}  // namespace
}  // namespace redoubt::loadtest::defense
