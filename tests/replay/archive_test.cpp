// The folder of replays: recoveries, its limits, and a disk that fails.
#include <gmock/gmock.h>

#include "server/replay/folder.hpp"
#include "shared/platform/usage.hpp"
#include "tests/replay/recorded_match.hpp"
#include "tests/support/full_disk.hpp"

namespace redoubt::replay {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

struct Folder : ReplayTest {
  [[nodiscard]] std::vector<std::string> ids() const {
    std::vector<std::string> ids;
    for (const ReplayFile& file : list_replay_files(folder.path())) ids.push_back(file.id);
    return ids;
  }

  void add_old_file(const std::string& name, std::size_t bytes, int days_old) const {
    fs::last_write_time(folder.write(name, std::string(bytes, 'x')),
                        today - std::chrono::days(days_old));
  }

  // Plays to `crash`, with a checkpoint at `tick`.
  [[nodiscard]] SavedState play_and_crash(Tick tick, Tick crash) const {
    Archive archive(options());
    RecordedMatch recorded(archive, skirmish());
    recorded.open();
    recorded.run_to(tick);
    SavedState checkpoint = recorded.save();
    recorded.run_to(crash);
    return checkpoint;
  }

  // Some systems keep only whole seconds.
  const fs::file_time_type today =
      std::chrono::floor<std::chrono::seconds>(fs::file_time_type::clock::now());
};

TEST_F(Folder, ARecoveryCutsBackToTheCheckpointAndGoesOnInTheSameFile) {
  // Before the first snapshot's reel has grown, within a chunk, at its end, and about a reel's
  // start.
  for (const Tick tick : {4, 137, 150, 305, 306, 307, 400}) {
    fs::remove(folder.path("abc.rdr"));
    const SavedState checkpoint = play_and_crash(tick, 400);
    std::ignore = folder.write("abc.rdr", file() + "torn");

    Archive archive(options());
    RecordedMatch recorded(archive, skirmish(), checkpoint);
    recorded.tick({{0, 9, defense::Build{0, {14, 4}}}});
    recorded.run_to(450);
    recorded.part(true);

    ReplayBytes print(file());
    const Verified verified = print.verify();
    EXPECT_EQ(verified.fault.value_or(Error{}).cause, "") << tick;
    EXPECT_EQ(verified.ticks, 450);
    EXPECT_EQ(verified.commands, 5);
    EXPECT_EQ(print.play_all().counts().snapshots, 225) << tick;
    EXPECT_EQ(print.index().summary, (Summary{{"Ada"}, Outcome::unfinished, 2, 450, 4, true}));
  }
}

TEST_F(Folder, ALobbyThatStandsStillIsOnDiskUpToItsLastTick) {
  Archive archive(options());
  RecordedMatch recorded(archive, skirmish());
  recorded.tick({{0, 0, game::Join{}}});
  recorded.run_to(200);
  recorded.flush();
  recorded.flush();
  EXPECT_EQ(ReplayBytes(file()).index().to_tick, 200);
}

TEST_F(Folder, TicksLostBeforeACheckpointPlayOnButAreNamedByVerify) {
  const SavedState checkpoint = play_and_crash(200, 200);
  fs::resize_file(folder.path("abc.rdr"), ReplayBytes(file()).reader->rewind(100)->kept.end);
  Archive archive(options());
  RecordedMatch recorded(archive, skirmish(), checkpoint);
  recorded.run_to(240);
  EXPECT_EQ(ReplayBytes(file()).play_all().status().tick, 240);
  EXPECT_THAT(ReplayBytes(file()).fault(), HasSubstr("to 199 were not recorded"));
}

TEST_F(Folder, ASecondRecoveryTakesOverFromTheFirst) {
  const SavedState checkpoint = play_and_crash(100, 200);
  Archive archive(options());
  RecordedMatch first(archive, skirmish(), checkpoint);
  first.run_to(170);
  RecordedMatch second(archive, skirmish(), checkpoint);
  first.run_to(300);
  second.run_to(150);
  EXPECT_EQ(ReplayBytes(file()).verify().ticks, 150);
  EXPECT_EQ(ReplayBytes(file()).fault(), "");
}

TEST_F(Folder, ARecoveryThatReachedTheResultAndWasGivenUpLeavesNoTrace) {
  const SavedState checkpoint = play_and_crash(600, 700);
  Archive archive(options());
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

TEST_F(Folder, AMatchThatIsSuspendedAfterStandingStillVerifiesToItsLastTick) {
  std::optional<SavedState> checkpoint;
  for (const Tick tick : {47, 47, 60, 101}) {
    Archive archive(options());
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

TEST_F(Folder, EndedMatchesLeaveNoDescriptorsAndNoMoreFilesThanTheLimit) {
  const auto descriptors = [] { return platform::current_usage().open_files; };
  ArchiveOptions limits = options();
  limits.max_files = 10;
  Archive archive(limits);
  archive.sweep();
  const auto before = descriptors();
  for (int i = 0; i < 50; ++i) record(archive, skirmish("m" + std::to_string(i)), 4);
  archive.sweep();
  EXPECT_EQ(ids().size(), 10);
  // The archive's own first sweep may be listing the folder.
  EXPECT_NEAR(descriptors(), before, 1);
}

TEST_F(Folder, AFinishedReplayIsLeftAloneAndSoIsAStrangersFile) {
  Archive archive(options());
  RecordedMatch recorded(archive, skirmish());
  recorded.open();
  recorded.run_to(60);
  const SavedState checkpoint = recorded.save();
  recorded.part(true);
  const std::string finished = file();
  EXPECT_EQ(RecordedMatch(archive, skirmish(), checkpoint).observer, nullptr);
  EXPECT_EQ(archive.write_errors(), 0);
  EXPECT_EQ(RecordedMatch(archive, skirmish()).observer, nullptr);
  EXPECT_EQ(file(), finished);

  std::ignore = folder.write("abc.rdr", "not a replay");
  EXPECT_EQ(RecordedMatch(archive, skirmish(), checkpoint).observer, nullptr);
  EXPECT_EQ(file(), "not a replay");
  EXPECT_EQ(archive.write_errors(), 2);
}

TEST_F(Folder, TheOldestGoFirstBySizeAndByAgeButNeverOneBeingWritten) {
  for (const int days_old : {1, 2, 3, 4}) {
    add_old_file("d" + std::to_string(days_old) + ".rdr", 100'000, days_old);
  }
  add_old_file("notes.txt", 500'000, 99);
  std::atomic<int> days_passed = 0;
  ArchiveOptions limits = options();
  limits.max_bytes = 350'000;
  limits.max_age = std::chrono::days(10);
  limits.now = [&] { return today + std::chrono::days(days_passed); };
  Archive archive(limits);
  archive.sweep();
  EXPECT_THAT(ids(), ElementsAre("d1", "d2", "d3"));
  EXPECT_EQ(archive.bytes(), 300'000);

  RecordedMatch recorded(archive, skirmish());
  recorded.open();
  recorded.flush();
  days_passed = 9;
  archive.sweep();
  EXPECT_THAT(ids(), ElementsAre("abc", "d1"));
  days_passed = 99;
  archive.sweep();
  EXPECT_THAT(ids(), ElementsAre("abc"));
  recorded.part(true);
  archive.sweep();
  EXPECT_THAT(ids(), ElementsAre());
  EXPECT_TRUE(fs::exists(folder.path("notes.txt")));
}

TEST_F(Folder, AGrowingReplayPushesOutOldOnesAndStopsAtItsOwnLimit) {
  add_old_file("old.rdr", 15'000, 1);
  ArchiveOptions limits = options();
  limits.max_bytes = 20'000;
  Archive archive(limits);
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
  Archive archive(options());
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

}  // namespace
}  // namespace redoubt::replay
