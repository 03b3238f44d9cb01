// What is recorded of a match, and that it plays back as it was seen.
#include "server/replay/recorder.hpp"

#include <filesystem>
#include <map>

#include "tests/replay/recorded_match.hpp"

namespace redoubt::replay {
namespace {

using Pictures = std::map<Tick, std::string>;

struct Recording : Studio {
  Archive archive{options()};
};

struct Spectator : stream::Outlet {
  void send(stream::SharedMessage message) override { messages.push_back(*message); }
  [[nodiscard]] bool congested() const override { return false; }

  std::vector<store::Bytes> messages;
};

void play(Print& print, std::size_t reel, client::World& world, Pictures& pictures) {
  print.play(reel, world, [&](const wire::ServerMessage& message) {
    if (message.body_as_Snapshot() != nullptr) pictures[world.status().tick] = picture_of(world);
  });
}

TEST_F(Recording, ShowsWhatASpectatorSawFromEveryReelAndStraightThrough) {
  for (const std::string id : {"serial", "pipeline"}) {
    Spectator spectator;
    Shoot shoot(archive, skirmish(id));
    shoot.schedule = engine::find_schedule(id).value_or(engine::Schedule{});
    shoot.open();
    shoot.broadcaster.add_viewer(spectator);
    shoot.run_to(kSkirmishTicks);
    shoot.part(true);

    Print print(file(id));
    ASSERT_EQ(print.index().reels.size(), 3);
    Pictures straight;
    Pictures by_reel;
    client::World world = print.audience();
    for (std::size_t reel = 0; reel < 3; ++reel) {
      play(print, reel, world, straight);
      client::World fresh = print.audience();
      play(print, reel, fresh, by_reel);
    }
    EXPECT_EQ(straight, by_reel);
    EXPECT_GT(world.counts().enemy_updates, 1000);

    client::World live = print.audience();
    ASSERT_GT(spectator.messages.size(), 350);
    for (const store::Bytes& message : spectator.messages) {
      ASSERT_TRUE(live.apply(message));
      ASSERT_EQ(straight[live.status().tick], picture_of(live)) << live.status().tick;
    }
    EXPECT_EQ(print.fault(), "");
  }
}

TEST_F(Recording, EachReelOpensWithTheRosterAndSurveyAndNoticesComeOnce) {
  Shoot shoot(archive, skirmish());
  shoot.open();
  shoot.run_to(12 * kSecond);
  shoot.chat("hold the line");
  shoot.run_to(kSkirmishTicks);

  Print print(file());
  using enum wire::ServerBody;
  for (std::size_t reel = 0; reel < 3; ++reel) {
    std::vector<wire::ServerBody> kinds;
    client::World world = print.audience();
    print.play(reel, world, [&](const auto& message) { kinds.push_back(message.body_type()); });
    EXPECT_EQ(std::ranges::count(kinds, Notice), reel == 1 ? 1 : 0);
    kinds.resize(3);
    EXPECT_EQ(kinds, (std::vector{Roster, Survey, Snapshot}));
  }
  EXPECT_EQ(print.audience().welcome()->player(), kNoPlayer);
}

TEST_F(Recording, EndsAFewSecondsAfterTheResult) {
  Shoot shoot(archive, skirmish());
  shoot.open();
  shoot.run_to(kSkirmishTicks + (10 * kSecond));
  EXPECT_FALSE(archive.is_recording("abc"));
  const Synopsis synopsis = Print(file()).reader->synopsis().value();
  EXPECT_EQ(synopsis.outcome, Outcome::won);
  EXPECT_TRUE(synopsis.closed);
  EXPECT_EQ(synopsis.players, std::vector<std::string>{"Ada"});
  EXPECT_NEAR(synopsis.last_tick, 4 + kSkirmishTicks + kLingerTicks, 2);
}

TEST_F(Recording, AMatchThatNobodyJoinedLeavesNoFile) {
  Shoot shoot(archive, skirmish());
  shoot.run_to(40 * kSecond);
  shoot.part(true);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  EXPECT_FALSE(archive.is_recording("abc"));
}

TEST_F(Recording, AnIdleLobbyCostsNextToNothingAndWatchingBeginsAfterIt) {
  constexpr Tick kWait = 310 * kSecond;
  Shoot shoot(archive, skirmish());
  shoot.tick({{0, 0, defense::Join{}}});
  shoot.run_to(10 * kSecond);
  const std::size_t before = file().size();
  shoot.run_to(kWait);
  EXPECT_LT(file().size() - before, 5000);
  shoot.open();
  shoot.run_to(kWait + (2 * kSecond));

  Print print(file());
  EXPECT_EQ(print.index().synopsis.opening_tick(), kWait + 4);
  EXPECT_EQ(print.index().reels.back().tick, kWait + 2);
  EXPECT_EQ(print.play_all().structures().size(), 2);
  EXPECT_EQ(print.verify().ticks, shoot.now());
}

TEST_F(Recording, ACrowdBeyondTheBudgetKeepsToItAndDoesNotBlinkBetweenReels) {
  Spectator spectator;
  store::Origin origin = skirmish();
  origin.enemies = 9000;
  Shoot shoot(archive, origin);
  shoot.broadcaster.add_viewer(spectator, kReplayBytesPerSecond);
  shoot.run_to(11 * kSecond);

  Print print(file());
  ASSERT_EQ(print.index().reels.size(), 2);
  EXPECT_LT(file().size(), 12 * kReplayBytesPerSecond);
  Pictures recorded;
  client::World world = print.audience();
  play(print, 1, world, recorded);
  EXPECT_LT(std::min(world.rate_of(0), world.rate_of(1)), replication::Rate::fast);

  client::World live = print.audience();
  const auto& [border, picture] = *recorded.begin();
  for (std::size_t i = 0; live.status().tick < border; ++i) {
    ASSERT_TRUE(live.apply(spectator.messages.at(i)));
  }
  EXPECT_TRUE(picture == picture_of(live));
}

TEST(Tape, LeavesOutSnapshotsAndThenGivesUpIfNothingIsCollected) {
  int hurries = 0;
  Tape tape({}, 0, [&] { ++hurries; });
  Tick tick = 0;
  const auto add = [&] { tape.advance({tick++, false, std::vector<defense::Command>(100)}); };
  while (!tape.congested()) add();
  EXPECT_TRUE(tape.is_rolling());
  while (tape.is_rolling() && tick < 10'000) add();
  EXPECT_EQ(tape.collect().state, Tape::State::overflowed);
  EXPECT_EQ(hurries, 1);
}

}  // namespace
}  // namespace redoubt::replay
