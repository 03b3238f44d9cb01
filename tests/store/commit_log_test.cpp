// Several journals on one commit log, on a disk that loses power.
#include "server/store/commit_log.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/host/stored_match.hpp"
#include "tests/support/captured_log.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/simulated_disk.hpp"

namespace redoubt::store {
namespace {

struct ManyJournals {
  explicit ManyJournals(std::uint32_t seed, std::size_t count) : disk(seed) {
    for (std::size_t i = 0; i < count; ++i) {
      const std::string id = fmt::format("match{}", i);
      journals.push_back(
          std::make_shared<Journal>(workers, storage.add_match(id, ""), defense::game_type(), now));
      journals.back()->begin({id}, host::small_ground().packed, {});
    }
    workers.run_all();
    sent.resize(count);
    promised.resize(count);
  }

  void send(std::size_t i) {
    const std::uint32_t sequence = ++sent[i];
    journals[i]->append({.receipts = {{0, wire::Refusal::Accepted, sequence}}});
    journals[i]->when_durable(std::chrono::hours(1), [this, i, sequence](bool durable) {
      if (durable) promised[i] = sequence;
    });
  }

  void wait(Clock::duration time) {
    now += time;
    for (const auto& journal : journals) journal->poll(now);
  }

  // How many of its commands the file has, from the first on and with none missing.
  std::uint32_t stored(std::size_t i) {
    const Bytes bytes = journals[i]->store().read(Part::journal(0)).value();
    const JournalFile file = read_journal(bytes, 0, "").value();
    std::uint32_t count = 0;
    for (const Entry& entry : file.entries) {
      if (!entry.receipts.empty() && entry.receipts[0].sequence == count + 1) ++count;
    }
    return count;
  }

  [[nodiscard]] std::size_t segments() const { return disk.files_under("data/commit-log").size(); }

  match::SimulatedDisk disk;
  FolderStorage storage{"data", disk, /*segment_bytes=*/1024};
  host::ManualWorkers workers{storage};
  Clock::time_point now;
  std::vector<std::shared_ptr<Journal>> journals;
  std::vector<std::uint32_t> sent;
  std::vector<std::uint32_t> promised;
};

TEST(CommitLog, OneCommitMakesEveryWaitingJournalDurable) {
  ManyJournals run(1, 20);
  for (std::size_t i = 0; i < 20; ++i) run.send(i);
  ASSERT_EQ(run.workers.writes.size(), 1);
  host::ManualWorkers::run_one(run.workers.writes);
  EXPECT_EQ(run.promised, std::vector<std::uint32_t>(20, 1));
  EXPECT_TRUE(run.workers.writes.empty());
}

TEST(CommitLog, NoPowerCutLosesWhatWasPromised) {
  const CapturedLog quiet;
  int needed_the_log = 0;
  for (std::uint32_t seed = 1; seed <= 100; ++seed) {
    std::mt19937 random(seed);
    ManyJournals run(seed, 4);
    run.disk.die_after(static_cast<int>(random() % 400));
    for (int step = 0; step < 300 && !run.disk.is_dead(); ++step) {
      if (random() % 40 == 0) run.disk.set_full(random() % 2 == 0);
      if (random() % 10 == 0) run.wait(std::chrono::seconds(random() % 40));
      run.send(random() % 4);
      while (random() % 3 != 0) host::ManualWorkers::run_one(run.workers.writes);
    }
    run.disk.revive();
    run.disk.set_full(false);
    run.disk.cut_power();
    for (std::size_t i = 0; i < 4; ++i) needed_the_log += run.stored(i) < run.promised[i] ? 1 : 0;
    // The power may go again while the journals are mended.
    run.disk.die_after(static_cast<int>(random() % 30));
    std::ignore = CommitLog("data", run.disk).mend_journals();
    run.disk.revive();
    run.disk.cut_power();
    ASSERT_TRUE(CommitLog("data", run.disk).mend_journals().value().empty());
    for (std::size_t i = 0; i < 4; ++i) EXPECT_GE(run.stored(i), run.promised[i]) << seed;
  }
  EXPECT_GT(needed_the_log, 50);
}

TEST(CommitLog, AQuietJournalHoldsSegmentsForAMinuteAtMost) {
  ManyJournals run(1, 2);
  run.send(0);
  for (int i = 0; i < 100; ++i) {
    run.send(1);
    run.workers.run_all();
  }
  EXPECT_GT(run.segments(), 5);
  run.wait(kLongestOnCommitLog);
  run.workers.run_all();
  run.send(1);
  run.workers.run_all();
  EXPECT_EQ(run.segments(), 1);

  for (const auto& journal : run.journals) journal->suspend();
  run.workers.run_all();
  run.storage.close();
  EXPECT_EQ(run.segments(), 0);
  run.disk.cut_power();
  EXPECT_EQ(run.stored(1), 101);
}

// Its one record appends "patch" to the five bytes of match abc's first journal.
constexpr const char* kVersionOne = "tests/store/fixtures/commit_log_v1";

TEST(CommitLog, DISABLED_WriteAFixture) {
  CommitLog log(kVersionOne, local_file_system());
  log.add({"abc", 0, 5, Bytes{'p', 'a', 't', 'c', 'h'}});
  EXPECT_TRUE(log.commit());
}

TEST(CommitLog, AMatchThatCannotBeMendedKeepsItsPatchesAndHoldsUpNoOther) {
  const ScratchFolder data;
  FileSystem& files = local_file_system();
  const std::filesystem::path blocked = MatchFolder(data.path(), "abc").journal_path(0);
  const std::filesystem::path sound = MatchFolder(data.path(), "def").journal_path(0);
  std::filesystem::create_directories(blocked);  // a folder cannot be read as a file
  std::filesystem::create_directories(sound.parent_path());
  ASSERT_TRUE(write_synced(files, sound, {}));
  {
    CommitLog log(data.path(), files);
    for (const char* id : {"abc", "def"}) log.add({id, 0, 0, Bytes{'x'}});
    ASSERT_TRUE(log.commit());
  }

  CommitLog log(data.path(), files);
  const UnreadyMatches unmended = log.mend_journals().value();
  ASSERT_EQ(unmended.size(), 1);
  EXPECT_EQ(unmended.at("abc").place, blocked.string());
  EXPECT_EQ(read_file(sound, 100).value(), "x");

  ASSERT_TRUE(files.remove(blocked) && write_synced(files, blocked, {}));
  ASSERT_TRUE(write_synced(files, sound, Bytes{'y'}));
  EXPECT_TRUE(log.mend_journals().value().empty());
  EXPECT_EQ(read_file(blocked, 100).value(), "x");
  EXPECT_EQ(read_file(sound, 100).value(), "y") << "a patch was applied again";
}

TEST(CommitLog, VersionOneIsAppliedAndALaterVersionIsRefused) {
  const ScratchFolder data;
  data.copy_in(kVersionOne);
  FileSystem& files = local_file_system();
  const std::filesystem::path journal = MatchFolder(data.path(), "abc").journal_path(0);
  const std::filesystem::path segment = data.path("commit-log/0000000001.log");
  std::filesystem::create_directories(journal.parent_path());
  ASSERT_TRUE(write_synced(files, journal, Bytes{'f', 'i', 'r', 's', 't'}));
  Bytes bytes = files.read(segment).value();

  ++bytes[4];
  ASSERT_TRUE(write_synced(files, segment, bytes));
  EXPECT_EQ(CommitLog(data.path(), files).mend_journals().error().place, segment.string());
  --bytes[4];
  ASSERT_TRUE(write_synced(files, segment, bytes));
  ASSERT_TRUE(CommitLog(data.path(), files).mend_journals());
  EXPECT_EQ(read_file(journal, 100).value(), "firstpatch");
  EXPECT_FALSE(files.exists(segment));
}

}  // namespace
}  // namespace redoubt::store
