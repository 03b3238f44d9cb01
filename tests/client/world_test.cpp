#include "client/cpp/world.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <iterator>

#include "client/cpp/messages.hpp"
#include "shared/core/random.hpp"
#include "tests/client/server_messages.hpp"

namespace redoubt::client {
namespace {

// Messages as the first release wrote them.
Bytes fixture(const std::string& name) {
  std::ifstream file("tests/client/fixtures/" + name + "_v1.bin", std::ios::binary);
  EXPECT_TRUE(file) << name;
  return {std::istreambuf_iterator<char>(file), {}};
}

const wire::ClientMessage& verified(const Bytes& bytes) {
  EXPECT_TRUE(
      flatbuffers::Verifier(bytes.data(), bytes.size()).VerifyBuffer<wire::ClientMessage>());
  return *flatbuffers::GetRoot<wire::ClientMessage>(bytes.data());
}

Bytes copy_of(std::span<const std::uint8_t> bytes) { return {bytes.begin(), bytes.end()}; }

Bytes snapshot_with_data(Tick tick, const Bytes& data) {
  flatbuffers::FlatBufferBuilder builder;
  const auto payload = data.empty() ? 0 : builder.CreateVector(data);
  wire::SnapshotBuilder snapshot(builder);
  snapshot.add_tick(tick);
  snapshot.add_data(payload);
  return server_message(builder, snapshot.Finish());
}

Bytes snapshot_with_tower(const std::vector<wire::Boost>& boosts) {
  flatbuffers::FlatBufferBuilder builder;
  const auto towers = builder.CreateVectorOfStructs(std::vector<wire::Structure>(1));
  const auto sent = boosts.empty() ? 0 : builder.CreateVectorOfStructs(boosts);
  wire::SnapshotBuilder snapshot(builder);
  snapshot.add_structures(towers);
  snapshot.add_boosts(sent);
  return server_message(builder, snapshot.Finish());
}

Bytes snapshot_with_mode() {
  flatbuffers::FlatBufferBuilder builder;
  const std::vector objectives{wire::CreateObjectiveDirect(builder, "Hold", 0.5F),
                               wire::CreateObjectiveDirect(builder, "Wait")};
  const std::vector areas{wire::CreateArea(builder)};
  const std::vector options{wire::CreateOptionDirect(builder, "Gold", "100 credits")};
  const std::vector choices{wire::CreateChoiceDirect(builder, 7, 1, "Pick", &options, 90)};
  const auto mode = wire::CreateModeDirect(builder, &objectives, &areas, &choices);
  wire::SnapshotBuilder snapshot(builder);
  snapshot.add_mode(mode);
  return server_message(builder, snapshot.Finish());
}

TEST(Messages, AreWrittenAsInVersion1) {
  EXPECT_EQ(hello_message("m1", "Ada", true), fixture("hello"));
  EXPECT_EQ(view_message({1, 2}, {3, 4}), fixture("view"));
  EXPECT_EQ(start_message(5), fixture("start"));
  EXPECT_EQ(build_message(6, 2, {7, 8}, 1.5F), fixture("build"));
  EXPECT_EQ(sell_message(9, 10), fixture("sell"));
}

TEST(Messages, ABuildWithNoFloorSaysSoWithNan) {
  const Bytes bytes = build_message(6, 2, {7, 8});
  const wire::Command& command = *verified(bytes).body_as_Command();
  EXPECT_EQ(command.sequence(), 6U);
  EXPECT_EQ(command.action_as_Build()->cell_z(), 8);
  EXPECT_TRUE(std::isnan(command.action_as_Build()->y()));
}

TEST(Messages, AHelloNamesAGameOnlyIfGivenOne) {
  const Bytes named = hello_message("", "Ada", false, 255, {}, "rally");
  EXPECT_EQ(verified(named).body_as_Hello()->game()->str(), "rally");
  const Bytes unnamed = hello_message("", "Ada");
  EXPECT_EQ(verified(unnamed).body_as_Hello()->game(), nullptr);
}

TEST(Messages, AGameCommandCarriesItsBytes) {
  for (const Bytes& data : {Bytes{}, Bytes{0, 7, 255}}) {
    const Bytes bytes = game_command_message(6, data);
    const wire::Command& command = *verified(bytes).body_as_Command();
    EXPECT_EQ(command.sequence(), 6U);
    const auto& sent = *command.action_as_GameCommand()->data();
    EXPECT_EQ(Bytes(sent.begin(), sent.end()), data);
  }
}

TEST(Messages, APreviewWithDataHasNoBuild) {
  const Bytes bytes = preview_message(3, Bytes{1, 2});
  const wire::Preview& preview = *verified(bytes).body_as_Preview();
  EXPECT_EQ(preview.sequence(), 3U);
  EXPECT_EQ(preview.build(), nullptr);
  EXPECT_EQ(Bytes(preview.data()->begin(), preview.data()->end()), (Bytes{1, 2}));
}

TEST(Messages, AnUpgradeNamesABranchOnlyIfGivenOne) {
  const Bytes first = upgrade_message(1, 9);
  EXPECT_EQ(verified(first).body_as_Command()->action_as_Upgrade()->kind(), 255);
  const Bytes named = upgrade_message(1, 9, 4);
  EXPECT_EQ(verified(named).body_as_Command()->action_as_Upgrade()->kind(), 4);
}

TEST(Messages, AnAnswerToAChoiceNamesItAndTheOption) {
  const Bytes bytes = choose_message(1, 7, 2);
  const wire::Choose& choose = *verified(bytes).body_as_Command()->action_as_Choose();
  EXPECT_EQ(choose.choice(), 7U);
  EXPECT_EQ(choose.option(), 2);
}

TEST(World, KeepsTheModeUntilTheNextWelcome) {
  World world;
  ASSERT_TRUE(world.apply(fixture("welcome")));
  ASSERT_TRUE(world.apply(snapshot_with_mode()));
  ASSERT_TRUE(world.apply(snapshot_with_data(2, {})));
  const Mode& mode = world.mode();
  EXPECT_EQ(mode.objectives.at(0).progress, 0.5F);
  EXPECT_EQ(mode.objectives.at(1).progress, std::nullopt);
  EXPECT_EQ(mode.areas.at(0).label, "");
  EXPECT_EQ(mode.choices.at(0).options.at(0).text, "100 credits");
  EXPECT_EQ(mode.choices.at(0).expires_tick, 90U);

  ASSERT_TRUE(world.apply(fixture("welcome")));
  EXPECT_TRUE(world.mode().choices.empty());
}

TEST(World, KeepsABoostUntilItsStructureComesWithout) {
  World world;
  ASSERT_TRUE(world.apply(fixture("welcome")));
  ASSERT_TRUE(world.apply(snapshot_with_tower({{2, 1, 1}})));
  ASSERT_TRUE(world.apply(snapshot_with_data(2, {})));
  EXPECT_EQ(world.boost_of(0).damage(), 2);
  ASSERT_TRUE(world.apply(snapshot_with_tower({})));
  EXPECT_EQ(world.boost_of(0).damage(), 1);
}

TEST(World, TakesAWelcomeThatNamesNoGameForTowerDefense) {
  World world;
  EXPECT_EQ(world.game(), "");
  ASSERT_TRUE(world.apply(fixture("welcome")));
  EXPECT_EQ(world.game(), "defense");
  EXPECT_TRUE(world.welcome_data().empty());
}

TEST(World, AcceptsAnotherGamesWelcomeWithoutRules) {
  World world;
  ASSERT_TRUE(world.apply(welcome_without_rules("rally", {4, 5})));
  EXPECT_EQ(world.game(), "rally");
  EXPECT_EQ(world.welcome()->rules(), nullptr);
  EXPECT_EQ(copy_of(world.welcome_data()), (Bytes{4, 5}));
}

TEST(World, KeepsOnlyTheLatestSnapshotsData) {
  World world;
  ASSERT_TRUE(world.apply(welcome_without_rules("rally")));
  ASSERT_TRUE(world.apply(snapshot_with_data(2, {1, 2, 3})));
  ASSERT_TRUE(world.apply(snapshot_with_data(4, {9})));
  EXPECT_EQ(copy_of(world.snapshot_data()), Bytes{9});
  ASSERT_TRUE(world.apply(snapshot_with_data(6, {})));
  EXPECT_TRUE(world.snapshot_data().empty());

  ASSERT_TRUE(world.apply(snapshot_with_data(8, {7})));
  ASSERT_TRUE(world.apply(welcome_without_rules("rally")));
  EXPECT_TRUE(world.snapshot_data().empty());
}

TEST(World, ReadsTheMessagesOfVersion1) {
  World world;
  ASSERT_TRUE(world.apply(fixture("welcome")));
  ASSERT_TRUE(world.apply(fixture("snapshot")));
  EXPECT_EQ(world.welcome()->player(), 1);
  EXPECT_EQ(world.welcome()->map()->size_z_m(), 32);
  EXPECT_EQ(world.welcome()->rules()->structures()->Get(0)->name()->str(), "wall");
  EXPECT_EQ(world.status().tick, 2U);
  EXPECT_EQ(world.status().phase, wire::Phase::Running);
  EXPECT_EQ(world.status().scores.at(1).credits(), 75);
  EXPECT_EQ(world.structures().at(9).cell_z(), 4);
  EXPECT_EQ(world.enemies().size(), 3U);
  EXPECT_EQ(world.counts().enemy_updates, 3U);
  EXPECT_EQ(world.counts().desyncs, 0U);
}

TEST(World, RefusesWhatIsNoMessageOrComesTooSoon) {
  World world;
  EXPECT_EQ(world.apply({}).error().cause, "sent bytes that are not a ServerMessage");
  EXPECT_EQ(world.apply(Bytes(64, 0xFF)).error().cause, "sent bytes that are not a ServerMessage");
  EXPECT_EQ(world.apply(fixture("snapshot")).error().cause, "sent a Snapshot before its Welcome");
  EXPECT_EQ(world.welcome(), nullptr);
  EXPECT_TRUE(world.enemies().empty());
}

TEST(World, MangledMessagesAreRefusedOrCountedAndNeverCrash) {
  const std::array sound{fixture("welcome"), fixture("snapshot")};
  int refused = 0;
  std::uint64_t desyncs = 0;
  for (std::uint64_t seed = 0; seed < 5000; ++seed) {
    Random random(seed);
    auto messages = sound;
    Bytes& victim = messages.at(seed % 2);
    victim[random.below(static_cast<std::uint32_t>(victim.size()))] ^= 1 + random.below(255);
    World world;
    for (const Bytes& message : messages) refused += world.apply(message) ? 0 : 1;
    EXPECT_LE(world.enemies().size(), 3U);
    desyncs += world.counts().desyncs;
  }
  EXPECT_GT(refused, 500);
  EXPECT_GT(desyncs, 100U);
}

}  // namespace
}  // namespace redoubt::client
