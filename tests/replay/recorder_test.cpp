// What is recorded of a match, and that it plays back as it was seen.
#include "server/replay/recorder.hpp"

#include <filesystem>
#include <map>

#include "tests/replay/recorded_match.hpp"

namespace redoubt::replay {
namespace {

using Pictures = std::map<Tick, std::string>;

struct Recorded : ReplayTest {
  Archive archive{files, kRoomyArchive};
};

struct Spectator : stream::MessageSink {
  void send(stream::SharedMessage message) override { messages.push_back(*message); }
  [[nodiscard]] bool congested() const override { return false; }

  std::vector<store::Bytes> messages;
};

void play(ReplayBytes& print, std::size_t reel, client::World& world, Pictures& pictures) {
  print.play(reel, world, [&](const wire::ServerMessage& message) {
    if (message.body_as_Snapshot() != nullptr) pictures[world.status().tick] = picture_of(world);
  });
}

TEST_F(Recorded, ShowsWhatASpectatorSawFromEveryReelAndStraightThrough) {
  for (const std::string id : {"serial", "pipeline"}) {
    Spectator spectator;
    RecordedMatch recorded(archive, skirmish(id));
    recorded.schedule = engine::find_schedule(id).value_or(engine::Schedule{});
    recorded.open();
    recorded.game->broadcaster().add_viewer(spectator);
    recorded.run_to(kSkirmishTicks);
    recorded.part(true);

    ReplayBytes print(file(id));
    ASSERT_EQ(print.index().reels.size(), 3);
    Pictures straight;
    Pictures by_reel;
    client::World world = print.spectator();
    for (std::size_t reel = 0; reel < 3; ++reel) {
      play(print, reel, world, straight);
      client::World fresh = print.spectator();
      play(print, reel, fresh, by_reel);
    }
    EXPECT_EQ(straight, by_reel);
    EXPECT_GT(world.counts().enemy_updates, 1000);

    client::World live = print.spectator();
    ASSERT_GT(spectator.messages.size(), 350);
    for (const store::Bytes& message : spectator.messages) {
      ASSERT_TRUE(live.apply(message));
      ASSERT_EQ(straight[live.status().tick], picture_of(live)) << live.status().tick;
    }
    EXPECT_EQ(print.fault(), "");
  }
}

TEST_F(Recorded, EachReelOpensWithTheRosterAndSurveyAndNoticesComeOnce) {
  RecordedMatch recorded(archive, skirmish());
  recorded.open();
  recorded.run_to(12 * kSecond);
  recorded.chat("hold the line");
  recorded.run_to(kSkirmishTicks);

  ReplayBytes print(file());
  using enum wire::ServerBody;
  for (std::size_t reel = 0; reel < 3; ++reel) {
    std::vector<wire::ServerBody> kinds;
    client::World world = print.spectator();
    print.play(reel, world, [&](const auto& message) { kinds.push_back(message.body_type()); });
    EXPECT_EQ(std::ranges::count(kinds, Notice), reel == 1 ? 1 : 0);
    kinds.resize(3);
    EXPECT_EQ(kinds, (std::vector{Roster, Survey, Snapshot}));
  }
  EXPECT_EQ(print.spectator().welcome()->player(), kNoPlayer);
}

TEST_F(Recorded, EndsAFewSecondsAfterTheResult) {
  RecordedMatch recorded(archive, skirmish());
  recorded.open();
  recorded.run_to(kSkirmishTicks + (10 * kSecond));
  EXPECT_FALSE(archive.is_recording("abc"));
  const Summary summary = ReplayBytes(file()).reader->summary().value();
  EXPECT_EQ(summary.outcome, Outcome::won);
  EXPECT_TRUE(summary.closed);
  EXPECT_EQ(summary.players, std::vector<std::string>{"Ada"});
  EXPECT_NEAR(summary.last_tick, 4 + kSkirmishTicks + kLingerTicks, 2);
}

TEST_F(Recorded, AMatchThatNobodyJoinedLeavesNoFile) {
  RecordedMatch recorded(archive, skirmish());
  recorded.run_to(40 * kSecond);
  recorded.part(true);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  EXPECT_FALSE(archive.is_recording("abc"));
}

TEST_F(Recorded, AnIdleLobbyCostsNextToNothingAndWatchingBeginsAfterIt) {
  constexpr Tick kWait = 310 * kSecond;
  RecordedMatch recorded(archive, skirmish());
  recorded.tick({{0, 0, game::Join{}}});
  recorded.run_to(10 * kSecond);
  const std::size_t before = file().size();
  recorded.run_to(kWait);
  EXPECT_LT(file().size() - before, 5000);
  recorded.open();
  recorded.run_to(kWait + (2 * kSecond));

  ReplayBytes print(file());
  EXPECT_EQ(print.index().summary.opening_tick(), kWait + 4);
  EXPECT_EQ(print.index().reels.back().tick, kWait + 2);
  EXPECT_EQ(print.play_all().structures().size(), 2);
  EXPECT_EQ(print.verify().ticks, recorded.now());
}

TEST_F(Recorded, ACrowdBeyondTheBudgetKeepsToItAndDoesNotBlinkBetweenReels) {
  Spectator spectator;
  store::Origin origin = skirmish();
  origin.enemies = 9000;
  RecordedMatch recorded(archive, origin);
  recorded.game->broadcaster().add_viewer(spectator, kReplayBytesPerSecond);
  recorded.run_to(11 * kSecond);

  ReplayBytes print(file());
  ASSERT_EQ(print.index().reels.size(), 2);
  EXPECT_LT(file().size(), 12 * kReplayBytesPerSecond);
  Pictures pictures;
  client::World world = print.spectator();
  play(print, 1, world, pictures);
  EXPECT_LT(std::min(world.rate_of(0), world.rate_of(1)), replication::Rate::fast);

  client::World live = print.spectator();
  const auto& [border, picture] = *pictures.begin();
  for (std::size_t i = 0; live.status().tick < border; ++i) {
    ASSERT_TRUE(live.apply(spectator.messages.at(i)));
  }
  EXPECT_TRUE(picture == picture_of(live));
}

TEST(ReplayBuffer, LeavesOutSnapshotsAndThenGivesUpIfNothingIsCollected) {
  int hurries = 0;
  ReplayBuffer buffer(0, [&] { ++hurries; });
  Tick tick = 0;
  const auto add = [&] { buffer.advance({tick++, false, std::vector<game::Command>(100)}); };
  while (!buffer.congested()) add();
  EXPECT_TRUE(buffer.is_recording());
  while (buffer.is_recording() && tick < 10'000) add();
  EXPECT_EQ(buffer.collect().state, ReplayBuffer::State::overflowed);
  EXPECT_EQ(hurries, 1);
}

}  // namespace
}  // namespace redoubt::replay
