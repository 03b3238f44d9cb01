// Replay files: old, cut short, damaged and crafted.
#include <gmock/gmock.h>

#include <fstream>

#include "server/games/defense/simulation_version.hpp"
#include "shared/core/random.hpp"
#include "tests/replay/recorded_match.hpp"

namespace redoubt::replay {
namespace {

using testing::HasSubstr;

struct File : Studio {
  void SetUp() override {
    Archive archive(options());
    record(archive, skirmish(), 12 * kSecond);
    whole = file();
    preamble = Print(whole).index().reels.at(0).offset;
    std::ignore = Print(whole).reader->scan([&](const Strip& strip) {
      strips.push_back(strip);
      return true;
    });
  }

  // The file with `strips` as they now are.
  [[nodiscard]] std::string rewritten() const {
    store::Bytes bytes(whole.data(), whole.data() + Print(whole).reader->scan(none)->end);
    for (const Strip& strip : strips) append_strip(bytes, strip);
    return {bytes.begin(), bytes.end()};
  }

  static bool none(const Strip& /*strip*/) { return false; }

  std::string whole;
  std::size_t preamble = 0;
  std::vector<Strip> strips;
};

TEST(Version1, OpensAndPlays) {
  std::ostringstream bytes;
  bytes << std::ifstream(kFixture, std::ios::binary).rdbuf();
  Print print(bytes.str());
  ASSERT_TRUE(print.reader) << print.reader.error().message();
  EXPECT_EQ(print.reader->origin().match_id, "abc");
  EXPECT_TRUE(store::unpack_map(print.reader->packed_map().value(), ""));
  const ReplayIndex index = print.index();
  EXPECT_EQ(index.ending, store::Ending::clean);
  EXPECT_EQ(index.reels.size(), 2);
  EXPECT_EQ(index.synopsis,
            (Synopsis{{"Ada"}, Outcome::unfinished, 2, 360, 4, true}));
  EXPECT_EQ(print.reader->synopsis(), index.synopsis);

  const client::World world = print.play_all();
  EXPECT_EQ(world.counts().snapshots, 180);
  EXPECT_EQ(world.structures().size(), 2);
  EXPECT_GT(world.enemies().size(), 5);
}

TEST_F(File, CutAnywhereItPlaysUpToTheCut) {
  Tick last_tick = 0;
  Random random(1);
  for (std::size_t size = 0; size < whole.size(); size += 1 + (random.next() % 60)) {
    Print print(whole.substr(0, size));
    if (!print.reader || !print.reader->index()) {
      ASSERT_LT(size, preamble);
      continue;
    }
    const ReplayIndex index = print.index();
    ASSERT_EQ(index.ending, index.end == size ? store::Ending::clean : store::Ending::torn);
    ASSERT_EQ(print.reader->synopsis(), index.synopsis);
    ASSERT_GE(index.synopsis.last_tick, last_tick);
    if (std::exchange(last_tick, index.synopsis.last_tick) == index.synopsis.last_tick) continue;
    ASSERT_EQ(print.play_all().status().tick, last_tick);
  }
  EXPECT_GE(last_tick, 11 * kSecond);
}

TEST_F(File, ATornTailVerifiesButNothingAtAllDoesNot) {
  const Verified torn = Print(whole.substr(0, whole.size() - 3)).verify();
  EXPECT_FALSE(torn.fault);
  EXPECT_TRUE(torn.torn);
  EXPECT_GE(torn.hashes, 11);
  EXPECT_THAT(Print(whole.substr(0, preamble)).fault(), HasSubstr("nothing was verified"));
}

TEST_F(File, AChangedByteAnywhereBeforeTheLastRecordIsReported) {
  const std::size_t last_strip = Print(whole).index().last_strip;
  Random random(2);
  for (std::size_t at = 0; at < last_strip; at += 1 + (random.next() % 60)) {
    std::string bytes = whole;
    bytes[at] = static_cast<char>(~bytes[at]);
    Print print(bytes);
    const auto index = print.reader.and_then([](auto& reader) { return reader.index(); });
    ASSERT_TRUE(!index || (index->ending == store::Ending::damaged && index->end <= at)) << at;
  }
  whole[last_strip - 9] = static_cast<char>(~whole[last_strip - 9]);
  EXPECT_THAT(Print(whole).fault(), HasSubstr("is damaged"));
}

TEST_F(File, AChangedCommandIsFoundAtTheNextHash) {
  ASSERT_EQ(Print(rewritten()).fault(), "");
  for (Strip& strip : strips) {
    std::erase_if(strip.steps, [](const store::Step& step) { return step.tick == 1; });
  }
  EXPECT_EQ(Print(rewritten()).verify().differs_at, kSecond - 1);
}

TEST_F(File, AChangedPartingHashIsFound) {
  strips.back().to_tick += 5;
  EXPECT_EQ(Print(rewritten()).verify().differs_at, (12 * kSecond) + 4);
}

TEST_F(File, AnotherSimulationVersionPlaysAndIsBlamedOnlyIfAHashDiffers) {
  strips.back().simulation = defense::simulation_version() + 1;
  EXPECT_FALSE(Print(rewritten()).verify().fault);
  strips.back().to_tick += 5;
  Print print(rewritten());
  EXPECT_THAT(print.fault(), HasSubstr("was recorded by simulation version"));
  EXPECT_EQ(print.play_all().status().tick, 12 * kSecond);
}

TEST_F(File, AFewBytesCannotAskForADayOfTicks) {
  strips.back().to_tick = kMaxReplayTicks;
  strips.back().steps.push_back({.tick = kMaxReplayTicks - 1, .hash = 1});
  EXPECT_THAT(Print(rewritten()).fault(), HasSubstr("no hash in the 1800 ticks from tick 360"));
}

TEST_F(File, StripsOutOfOrderAndFilmsThatAreNotMessagesAreDamage) {
  for (Strip& strip : strips) strip.film = {1, 2, 3};
  Print print(rewritten());
  EXPECT_THAT(print.fault(), HasSubstr("snapshots from tick 0 are damaged"));
  EXPECT_FALSE(print.reader->reel(print.index(), 0));
  std::swap(strips.front(), strips.back());
  EXPECT_EQ(Print(rewritten()).index().ending, store::Ending::damaged);
}

TEST_F(File, ARewindLeavesASoundFileEvenIfAFilmBeliesItsStrip) {
  const auto second_reel =
      std::ranges::find_if(strips.begin() + 1, strips.end(),
                           [](const auto& strip) { return strip.reel_tick.has_value(); });
  ASSERT_NE(second_reel, strips.end());
  for (const store::Bytes& film :
       {store::Bytes{1, 2, 3}, strips.front().film, strips.back().film}) {
    second_reel->film = film;
    const auto rewind = Print(rewritten()).reader->rewind(*second_reel->reel_tick).value();
    store::Bytes rest;
    append_strip(rest, rewind.remnant.value());
    const std::string rewound =
        rewritten().substr(0, rewind.kept.end).append(rest.begin(), rest.end());
    EXPECT_EQ(Print(rewound).index().ending, store::Ending::clean);
  }
}

TEST_F(File, AnIndexFollowsAFileThatGrowsOrIsCut) {
  Print half(whole.substr(0, whole.size() / 2));
  Print all(whole);
  EXPECT_EQ(all.reader->index(half.index())->reels.size(), 2);
  EXPECT_EQ(all.reader->index(half.index())->end, whole.size());
  EXPECT_EQ(half.reader->index(all.index())->end, half.index().end);
}

}  // namespace
}  // namespace redoubt::replay
