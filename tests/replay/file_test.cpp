// Replay files: old, cut short, damaged and crafted.
#include <gmock/gmock.h>

#include <fstream>

#include "server/games/defense/simulation_version.hpp"
#include "shared/core/random.hpp"
#include "tests/replay/recorded_match.hpp"

namespace redoubt::replay {
namespace {

using testing::HasSubstr;

struct File : ReplayTest {
  void SetUp() override {
    Archive archive(files, kRoomyArchive);
    record(archive, skirmish(), 12 * kSecond);
    whole = file();
    preamble = ReplayBytes(whole).index().reels.at(0).offset;
    std::ignore = ReplayBytes(whole).reader->scan([&](const Chunk& chunk) {
      chunks.push_back(chunk);
      return true;
    });
  }

  // The file with `chunks` as they now are.
  [[nodiscard]] std::string rewritten() const {
    store::Bytes bytes(whole.data(), whole.data() + ReplayBytes(whole).reader->scan(none)->end);
    for (const Chunk& chunk : chunks) append_chunk(bytes, chunk);
    return {bytes.begin(), bytes.end()};
  }

  static bool none(const Chunk& /*chunk*/) { return false; }

  std::string whole;
  std::size_t preamble = 0;
  std::vector<Chunk> chunks;
};

TEST(Version1, OpensAndPlays) {
  std::ostringstream bytes;
  bytes << std::ifstream(kFixture, std::ios::binary).rdbuf();
  ReplayBytes print(bytes.str());
  ASSERT_TRUE(print.reader) << print.reader.error().message();
  EXPECT_EQ(print.reader->origin().match_id, "abc");
  EXPECT_TRUE(store::unpack_map(print.reader->packed_map().value(), ""));
  const ReplayIndex index = print.index();
  EXPECT_EQ(index.ending, store::Ending::clean);
  EXPECT_EQ(index.reels.size(), 2);
  EXPECT_EQ(index.summary, (Summary{{"Ada"}, Outcome::unfinished, 2, 360, 4, true}));
  EXPECT_EQ(print.reader->summary(), index.summary);

  const client::World world = print.play_all();
  EXPECT_EQ(world.counts().snapshots, 180);
  EXPECT_EQ(world.structures().size(), 2);
  EXPECT_GT(world.enemies().size(), 5);
}

TEST(Version2, OpensAndPlaysAndHoldsItsCommands) {
  std::ostringstream bytes;
  bytes << std::ifstream("tests/replay/fixtures/replay_v2.rdr", std::ios::binary).rdbuf();
  ReplayBytes file(bytes.str());
  EXPECT_EQ(file.reader.value().origin().game, "defense");
  std::size_t builds = 0;
  ASSERT_TRUE(file.reader->scan([&](const Chunk& chunk) {
    for (const store::Step& step : chunk.steps) {
      builds += std::ranges::count_if(step.commands, [](const game::Command& command) {
        return std::holds_alternative<defense::Build>(defense::from_engine(command).value().action);
      });
    }
    return true;
  }));
  EXPECT_GT(builds, 0);
  EXPECT_FALSE(file.play_all().structures().empty());
}

TEST_F(File, CutAnywhereItPlaysUpToTheCut) {
  Tick last_tick = 0;
  Random random(1);
  for (std::size_t size = 0; size < whole.size(); size += 1 + (random.next() % 60)) {
    ReplayBytes print(whole.substr(0, size));
    if (!print.reader || !print.reader->index()) {
      ASSERT_LT(size, preamble);
      continue;
    }
    const ReplayIndex index = print.index();
    ASSERT_EQ(index.ending, index.end == size ? store::Ending::clean : store::Ending::torn);
    ASSERT_EQ(print.reader->summary(), index.summary);
    ASSERT_GE(index.summary.last_tick, last_tick);
    if (std::exchange(last_tick, index.summary.last_tick) == index.summary.last_tick) continue;
    ASSERT_EQ(print.play_all().status().tick, last_tick);
  }
  EXPECT_GE(last_tick, 11 * kSecond);
}

TEST_F(File, ATornTailVerifiesButNothingAtAllDoesNot) {
  const Verified torn = ReplayBytes(whole.substr(0, whole.size() - 3)).verify();
  EXPECT_FALSE(torn.fault);
  EXPECT_TRUE(torn.torn);
  EXPECT_GE(torn.hashes, 11);
  EXPECT_THAT(ReplayBytes(whole.substr(0, preamble)).fault(), HasSubstr("nothing was verified"));
}

TEST_F(File, AChangedByteAnywhereBeforeTheLastRecordIsReported) {
  const std::size_t last_chunk = ReplayBytes(whole).index().last_chunk;
  Random random(2);
  for (std::size_t at = 0; at < last_chunk; at += 1 + (random.next() % 60)) {
    std::string bytes = whole;
    bytes[at] = static_cast<char>(~bytes[at]);
    ReplayBytes print(bytes);
    const auto index = print.reader.and_then([](auto& reader) { return reader.index(); });
    ASSERT_TRUE(!index || (index->ending == store::Ending::damaged && index->end <= at)) << at;
  }
  whole[last_chunk - 9] = static_cast<char>(~whole[last_chunk - 9]);
  EXPECT_THAT(ReplayBytes(whole).fault(), HasSubstr("is damaged"));
}

TEST_F(File, AChangedCommandIsFoundAtTheNextHash) {
  ASSERT_EQ(ReplayBytes(rewritten()).fault(), "");
  for (Chunk& chunk : chunks) {
    std::erase_if(chunk.steps, [](const store::Step& step) { return step.tick == 1; });
  }
  EXPECT_EQ(ReplayBytes(rewritten()).verify().differs_at, kSecond - 1);
}

TEST_F(File, AChangedPartingHashIsFound) {
  chunks.back().to_tick += 5;
  EXPECT_EQ(ReplayBytes(rewritten()).verify().differs_at, (12 * kSecond) + 4);
}

TEST_F(File, AnotherSimulationVersionPlaysAndIsBlamedOnlyIfAHashDiffers) {
  chunks.back().simulation = defense::simulation_version() + 1;
  EXPECT_FALSE(ReplayBytes(rewritten()).verify().fault);
  chunks.back().to_tick += 5;
  ReplayBytes print(rewritten());
  EXPECT_THAT(print.fault(), HasSubstr("was recorded by simulation version"));
  EXPECT_EQ(print.play_all().status().tick, 12 * kSecond);
}

TEST_F(File, AFewBytesCannotAskForADayOfTicks) {
  chunks.back().to_tick = kMaxReplayTicks;
  chunks.back().steps.push_back({.tick = kMaxReplayTicks - 1, .hash = 1});
  EXPECT_THAT(ReplayBytes(rewritten()).fault(),
              HasSubstr("no hash in the 1800 ticks from tick 360"));
}

TEST_F(File, ChunksOutOfOrderAndFilmsThatAreNotMessagesAreDamage) {
  for (Chunk& chunk : chunks) chunk.messages = {1, 2, 3};
  ReplayBytes print(rewritten());
  EXPECT_THAT(print.fault(), HasSubstr("snapshots from tick 0 are damaged"));
  EXPECT_FALSE(print.reader->reel(print.index(), 0));
  std::swap(chunks.front(), chunks.back());
  EXPECT_EQ(ReplayBytes(rewritten()).index().ending, store::Ending::damaged);
}

TEST_F(File, ARewindLeavesASoundFileEvenIfAFilmBeliesItsChunk) {
  const auto second_reel =
      std::ranges::find_if(chunks.begin() + 1, chunks.end(),
                           [](const auto& chunk) { return chunk.reel_tick.has_value(); });
  ASSERT_NE(second_reel, chunks.end());
  for (const store::Bytes& messages :
       {store::Bytes{1, 2, 3}, chunks.front().messages, chunks.back().messages}) {
    second_reel->messages = messages;
    const auto rewind = ReplayBytes(rewritten()).reader->rewind(*second_reel->reel_tick).value();
    store::Bytes rest;
    append_chunk(rest, rewind.remnant.value());
    const std::string rewound =
        rewritten().substr(0, rewind.kept.end).append(rest.begin(), rest.end());
    EXPECT_EQ(ReplayBytes(rewound).index().ending, store::Ending::clean);
  }
}

TEST_F(File, AnIndexFollowsAFileThatGrowsOrIsCut) {
  ReplayBytes half(whole.substr(0, whole.size() / 2));
  ReplayBytes all(whole);
  EXPECT_EQ(all.reader->index(half.index())->reels.size(), 2);
  EXPECT_EQ(all.reader->index(half.index())->end, whole.size());
  EXPECT_EQ(half.reader->index(all.index())->end, half.index().end);
}

}  // namespace
}  // namespace redoubt::replay
