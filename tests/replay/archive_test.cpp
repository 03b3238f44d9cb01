// Recording into each kind of store: recoveries, hand-overs and limits.
#include <gmock/gmock.h>

#include "shared/platform/usage.hpp"
#include "tests/replay/store_fixture.hpp"
#include "tests/support/full_disk.hpp"

namespace redoubt::replay {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using Archiving = StoreFixture;
REDOUBT_TEST_EACH_STORE(Archiving);
using Folder = ReplayTest;

TEST_P(Archiving, ARecoveryCutsBackToTheCheckpointAndGoesOnInTheSameFile) {
  // Before the first snapshot's reel has grown, within a chunk, at its end, and about a reel's
  // start.
  for (const Tick tick : {4, 137, 150, 305, 306, 307, 400}) {
    const std::string id = "at" + std::to_string(tick);
    const SavedState checkpoint = play_and_crash(tick, 400, id);
    if (!database) folder.write(id + ".rdr", file(id) + "torn");

    Archive archive(*replays, kRoomyArchive);
    RecordedMatch recorded(archive, skirmish(id), checkpoint);
    recorded.tick({{0, 9, defense::Build{0, {14, 4}}}});
    recorded.run_to(450);
    recorded.part(true);

    ReplayBytes print(file(id));
    const Verified verified = print.verify();
    EXPECT_EQ(verified.fault.value_or(Error{}).cause, "") << tick;
    EXPECT_EQ(verified.ticks, 450);
    EXPECT_EQ(verified.commands, 5);
    EXPECT_EQ(print.play_all().counts().snapshots, 225) << tick;
    EXPECT_EQ(print.index().summary, (Summary{{"Ada"}, Outcome::unfinished, 2, 450, 4, true}));
  }
}

TEST_P(Archiving, ALobbyThatStandsStillIsStoredUpToItsLastTick) {
  Archive archive(*replays, kRoomyArchive);
  RecordedMatch recorded(archive, skirmish());
  recorded.tick({{0, 0, game::Join{}}});
  recorded.run_to(200);
  recorded.flush();
  recorded.flush();
  EXPECT_EQ(ReplayBytes(file()).index().to_tick, 200);
}

TEST_P(Archiving, TicksLostBeforeACheckpointPlayOnButAreNamedByVerify) {
  const SavedState checkpoint = play_and_crash(200, 200, "whole");
  add("abc", file("whole").substr(0, ReplayBytes(file("whole")).reader->rewind(100)->kept.end));
  Archive archive(*replays, kRoomyArchive);
  RecordedMatch recorded(archive, skirmish(), checkpoint);
  recorded.run_to(240);
  EXPECT_EQ(ReplayBytes(file()).play_all().status().tick, 240);
  EXPECT_THAT(ReplayBytes(file()).fault(), HasSubstr("to 199 were not recorded"));
}

TEST_P(Archiving, ASecondRecoveryTakesOverFromTheFirst) {
  const SavedState checkpoint = play_and_crash(100, 200);
  Archive archive(*replays, kRoomyArchive);
  RecordedMatch first(archive, skirmish(), checkpoint);
  first.run_to(170);
  RecordedMatch second(archive, skirmish(), checkpoint);
  first.run_to(300);
  second.run_to(150);
  EXPECT_EQ(ReplayBytes(file()).verify().ticks, 150);
  EXPECT_EQ(ReplayBytes(file()).fault(), "");
}

TEST_P(Archiving, ARecoveryThatReachedTheResultAndWasGivenUpLeavesNoTrace) {
  const SavedState checkpoint = play_and_crash(600, 700);
  Archive archive(*replays, kRoomyArchive);
  RecordedMatch(archive, skirmish(), checkpoint).run_to(kSkirmishTicks + (5 * kSecond));
  ASSERT_TRUE(ReplayBytes(file()).index().summary.closed);

  RecordedMatch second(archive, skirmish(), checkpoint);
  ASSERT_NE(second.observer, nullptr);
  second.tick({{0, 9, defense::Build{0, {14, 4}}}});
  second.run_to(650);
  second.part(true);
  ReplayBytes print(file());
  EXPECT_EQ(print.index().summary, (Summary{{"Ada"}, Outcome::unfinished, 2, 650, 4, true}));
  EXPECT_EQ(print.play_all().counts().snapshots, 325);
  EXPECT_EQ(print.verify().ticks, 650);
  EXPECT_EQ(print.fault(), "");
}

TEST_P(Archiving, AMatchThatIsSuspendedAfterStandingStillVerifiesToItsLastTick) {
  std::optional<SavedState> checkpoint;
  for (const Tick tick : {47, 47, 60, 101}) {
    Archive archive(*replays, kRoomyArchive);
    RecordedMatch recorded(archive, skirmish(), checkpoint);
    if (!checkpoint) recorded.open();
    recorded.run_to(tick);
    recorded.flush();
    recorded.flush();
    checkpoint = recorded.save();
    recorded.part(false);
    EXPECT_EQ(ReplayBytes(file()).fault(), "") << tick;
    EXPECT_EQ(ReplayBytes(file()).verify().ticks, tick);
  }
}

TEST_P(Archiving, EndedMatchesLeaveNoDescriptorsAndNoMoreReplaysThanTheLimit) {
  const auto descriptors = [] { return platform::current_usage().open_files; };
  ArchiveOptions limits = kRoomyArchive;
  limits.max_replays = 10;
  Archive archive(*replays, limits);
  archive.sweep();
  const auto before = descriptors();
  for (int i = 0; i < 50; ++i) record(archive, skirmish("m" + std::to_string(i)), 4);
  archive.sweep();
  EXPECT_EQ(ids().size(), 10);
  // The archive's own first sweep may be listing the folder, or the pool may have grown.
  EXPECT_NEAR(descriptors(), before, database ? 8 : 1);
}

TEST_P(Archiving, AFinishedReplayIsLeftAloneAndSoIsAStrangersFile) {
  Archive archive(*replays, kRoomyArchive);
  RecordedMatch recorded(archive, skirmish());
  recorded.open();
  recorded.run_to(60);
  const SavedState checkpoint = recorded.save();
  recorded.part(true);
  const std::string finished = file();
  const auto play_on = [&](const std::string& id, const std::optional<SavedState>& recovered) {
    RecordedMatch again(archive, skirmish(id), recovered);
    again.open();
    again.run_to(120);
    EXPECT_FALSE(archive.is_recording(id));
  };
  play_on("abc", checkpoint);
  EXPECT_EQ(archive.write_errors(), 0);
  play_on("abc", std::nullopt);
  EXPECT_EQ(file(), finished);

  add("other", "not a replay");
  play_on("other", checkpoint);
  EXPECT_EQ(file("other"), "not a replay");
  EXPECT_EQ(archive.write_errors(), 2);
}

TEST_P(Archiving, AFrozenOwnerAddsNothingAndMayOwnTheMatchAgain) {
  Archive here(*replays, kRoomyArchive);
  Archive there(*replays, kRoomyArchive);
  RecordedMatch frozen(here, skirmish(), {}, 1);
  frozen.open();
  frozen.run_to(100);
  const SavedState first = frozen.save();
  frozen.run_to(140);

  RecordedMatch survivor(there, skirmish(), first, 2);
  survivor.tick({{0, 9, defense::Build{0, {14, 4}}}});
  survivor.run_to(180);
  frozen.run_to(400);
  EXPECT_FALSE(here.is_recording("abc"));
  RecordedMatch(here, skirmish(), first, 1).run_to(120);  // nor can it rewind
  survivor.run_to(200);
  const SavedState second = survivor.save();
  survivor.observer->on_close(*survivor.game, /*for_good=*/false);
  there.flush_ended(std::chrono::minutes(1));

  RecordedMatch back(here, skirmish(), second, 3);
  back.run_to(350);
  back.part(true);
  ReplayBytes print(file());
  EXPECT_EQ(print.fault(), "");
  EXPECT_EQ(print.verify().commands, 5);
  EXPECT_EQ(print.play_all().counts().snapshots, 175);
  EXPECT_EQ(here.write_errors() + there.write_errors(), 0);
}

TEST_P(Archiving, AFlushStoresEvenTheEmptyTicksOfALobby) {
  Archive archive(*replays, kRoomyArchive);
  RecordedMatch recorded(archive, skirmish());
  recorded.tick({{0, 0, game::Join{}}});
  recorded.run_to(200);
  archive.flush({"abc"}, std::chrono::minutes(1));
  EXPECT_EQ(ReplayBytes(file()).index().to_tick, 200);
}

TEST_P(Archiving, TheOldestGoFirstBySizeAndByAgeButNeverOneBeingWritten) {
  for (const int days_old : {1, 2, 3, 4}) {
    add("d" + std::to_string(days_old), std::string(100'000, 'x'), days_old);
  }
  folder.write("notes.txt", std::string(500'000, 'x'));
  Archive archive(*replays, {.max_bytes = 350'000, .max_age = std::chrono::days(10)});
  archive.sweep();
  EXPECT_THAT(ids(), ElementsAre("d1", "d2", "d3"));
  EXPECT_EQ(archive.bytes(), 300'000);

  add_match("abc");
  RecordedMatch recorded(archive, skirmish());
  recorded.open();
  archive.flush({"abc"}, std::chrono::minutes(1));
  for (const char* id : {"abc", "d2", "d3"}) set_age(id, 11);
  archive.sweep();
  EXPECT_THAT(ids(), ElementsAre("d1", "abc"));
  recorded.part(true);
  set_age("abc", 11);
  archive.sweep();
  EXPECT_THAT(ids(), ElementsAre("d1"));
  EXPECT_TRUE(std::filesystem::exists(folder.path("notes.txt")));
}

TEST_P(Archiving, WhenRecordingsAloneFillTheLimitTheLargestStopsAndMakesRoom) {
  std::ignore = play_and_crash(kSkirmishTicks, kSkirmishTicks, "sample");
  const std::uint64_t one_replay = file("sample").size();
  ASSERT_TRUE(replays->claim("sample", {.epoch = 1}));
  replays->release("sample", {.epoch = 1}, /*has_stopped=*/true);
  Archive archive(*replays, {.max_bytes = one_replay * 5 / 4});
  RecordedMatch early(archive, skirmish("early"));
  RecordedMatch late(archive, skirmish("late"));
  for (RecordedMatch* recorded : {&early, &late}) {
    recorded->open();
    recorded->run_to(kSkirmishTicks);
  }
  EXPECT_THAT(ids(), ElementsAre("late"));
  EXPECT_TRUE(archive.is_recording("late"));
  EXPECT_EQ(archive.write_errors(), 1);
  EXPECT_EQ(ReplayBytes(file("late")).fault(), "");
}

TEST_P(Archiving, AGrowingReplayPushesOutOldOnesAndStopsAtItsOwnLimit) {
  add("old", std::string(15'000, 'x'), 1);
  ArchiveOptions limits = kRoomyArchive;
  limits.max_bytes = 20'000;
  Archive archive(*replays, limits);
  archive.sweep();
  record(archive, skirmish(), kSkirmishTicks);
  EXPECT_THAT(ids(), ElementsAre("abc"));
  EXPECT_LE(file().size(), 20'000);
  EXPECT_EQ(archive.bytes(), file().size());
  EXPECT_EQ(archive.write_errors(), 1);
  EXPECT_EQ(ReplayBytes(file()).fault(), "");
}

TEST_F(Folder, OnAFullDiskPlayGoesOnAndTheFileStaysReadable) {
  if (!FullDisk::kCanBeMade) GTEST_SKIP() << "this system cannot limit the size of files";
  Archive archive(files, kRoomyArchive);
  {
    const FullDisk full(12'000);
    record(archive, skirmish(), kSkirmishTicks);
  }

  EXPECT_EQ(archive.write_errors(), 1);
  ReplayBytes print(file());
  EXPECT_EQ(print.index().ending, store::Ending::clean);
  EXPECT_GT(print.play_all().status().tick, kSecond);
  EXPECT_EQ(print.fault(), "");
}

TEST_P(Archiving, NothingIsDeletedUntilItIsKnownWhatToKeepLongest) {
  for (const int days_old : {1, 2, 3}) {
    add("d" + std::to_string(days_old), std::string(100'000, 'x'), days_old);
  }
  std::atomic<bool> answers = false;
  Archive archive(*replays, {.max_bytes = 250'000}, [&]() -> Result<Ids> {
    if (answers) return Ids{"d3"};
    return fail({}, "the database does not answer");
  });
  archive.sweep();
  EXPECT_THAT(ids(), ElementsAre("d1", "d2", "d3"));
  answers = true;
  archive.sweep();
  EXPECT_THAT(ids(), ElementsAre("d1", "d3"));
}

}  // namespace
}  // namespace redoubt::replay
