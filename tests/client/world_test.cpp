#include "client/cpp/world.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <iterator>

#include "client/cpp/messages.hpp"
#include "shared/core/random.hpp"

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
