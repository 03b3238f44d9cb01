// What only a cluster's store does, and copying replays into it and out of any store.
#include <gmock/gmock.h>

#include <array>

#include "server/replay/copy.hpp"
#include "tests/replay/store_fixture.hpp"

namespace redoubt::replay {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using Export = StoreFixture;
REDOUBT_TEST_EACH_STORE(Export);

TEST_P(Export, WritesTheSameBytesToANewFileOnly) {
  std::ignore = play_and_crash(100, 400);
  const ScratchFolder out;
  EXPECT_EQ(export_replay(*replays, "abc", out.path("a.rdr")).value(), file().size());
  EXPECT_TRUE(out.read("a.rdr") == file());
  EXPECT_EQ(export_replay(*replays, "abc", out.path("a.rdr")).error().cause, "this file exists");
  for (const char* id : {"abd", "../abc", ""}) {
    EXPECT_FALSE(export_replay(*replays, id, out.path("b.rdr"))) << id;
  }
  EXPECT_FALSE(export_replay(*replays, "abc", out.path("no/b.rdr")));
  EXPECT_FALSE(std::filesystem::exists(out.path("b.rdr")));
}

using Sweep = StoreFixture;
REDOUBT_TEST_EACH_STORE(Sweep);

TEST_P(Sweep, ReplaysThatAreKeptLongestGoLastButWithinEveryLimit) {
  add("expired", "12345", 9);
  add("first", "12345", 4);
  add("second", "12345", 3);
  add("plain", "12345", 2);
  add("newest", "12345", 1);
  const auto left_by = [&](std::uint64_t max_bytes) {
    EXPECT_TRUE(
        replays->sweep({max_bytes, 100, std::chrono::days(7), {"expired", "first", "second"}}));
    return replays->find_stored({"expired", "first", "second", "plain", "newest", "none"}).value();
  };
  EXPECT_THAT(left_by(100), ElementsAre("first", "newest", "plain", "second"));
  EXPECT_THAT(left_by(15), ElementsAre("first", "newest", "second"));
  EXPECT_THAT(left_by(5), ElementsAre("second"));
}

#if REDOUBT_HAS_POSTGRES
struct Cluster : StoreFixture {
  [[nodiscard]] StoreResult<> append(std::uint64_t position, const std::string& text) const {
    const ReplayWrite write{ListEntry("abc", skirmish()), {}, position, {text.begin(), text.end()}};
    return replays->append(std::array{&write}).at(0);
  }
  [[nodiscard]] CopiedReplays copy() const {
    PostgresStore cluster(*database);
    return copy_replays(folder.path(), cluster).value();
  }

  FolderStore files{folder.path()};
};
INSTANTIATE_TEST_SUITE_P(Postgres, Cluster, testing::Values("postgres"));

TEST_P(Cluster, ALateOrRepeatedWriteChangesNothingAndAHoleIsRefused) {
  ASSERT_TRUE(replays->claim("abc", {}));
  EXPECT_TRUE(append(0, "one") && append(0, "one") && append(0, "one two"));
  EXPECT_FALSE(append(0, "one"));
  EXPECT_EQ(append(9, "three").error().kind, StoreError::Kind::failed);
  EXPECT_EQ(file(), "one two");
}

TEST_P(Cluster, AReaderIsToldOfARewindAndGetsNoMixedBytes) {
  ASSERT_TRUE(replays->claim("abc", {}) && append(0, "one two"));
  const auto reading = replays->read("abc").value();
  ASSERT_TRUE(replays->rewind({ListEntry("abc", skirmish()), {}, 4, {'s', 'i', 'x'}}));
  const auto read = reading->with_stream([](std::istream& in) { return Result<int>(in.get()); });
  EXPECT_EQ(read.error().kind, StoreError::Kind::unavailable);
  EXPECT_EQ(file(), "one six");
}

TEST_P(Cluster, AReplayIsKeptWhileItsMatchExistsWhoeverOwnsIt) {
  add_match("abc");
  std::ignore = play_and_crash(100, 100);
  set_age("abc", 2);
  const Retention nothing;
  EXPECT_EQ(replays->sweep(nothing)->bytes, file().size());
  EXPECT_TRUE(replays->list().value().at(0).is_recording);

  ASSERT_TRUE(database->run({"DELETE FROM matches"}));
  EXPECT_FALSE(replays->list().value().at(0).is_recording);
  EXPECT_EQ(replays->sweep(nothing)->bytes, 0);
  EXPECT_TRUE(
      database->run({"SELECT FROM replay_pieces UNION ALL SELECT FROM replay_reels"})->empty());
}

TEST_P(Cluster, ServersTakeTurnsToSweepAndABacklogGoesInSteps) {
  ASSERT_TRUE(database->run({R"(INSERT INTO replays (id, epoch, attempt, bytes, recording)
                                SELECT n, 0, 0, 10, false FROM generate_series(1, 1600) AS n)"}));
  PostgresStore first(*database, std::chrono::hours(1));
  PostgresStore second(*database, std::chrono::hours(1));
  const auto sweep = [](PostgresStore& server, std::uint64_t max_bytes) {
    const StoreUsage usage = server.sweep({max_bytes, 5000, std::chrono::days(1)}).value();
    return std::pair<int, bool>(usage.bytes, usage.is_swept);
  };
  EXPECT_EQ(sweep(first, 1000), std::pair(6000, false));
  EXPECT_EQ(sweep(second, 1000), std::pair(1000, true));
  EXPECT_EQ(sweep(first, 0), std::pair(1000, false));
}

TEST_P(Cluster, CopyingKeepsBytesAndAgesNamesWhatItSkipsAndCanBeRepeated) {
  {
    Archive archive(files, kRoomyArchive);
    record(archive, skirmish(), 400);
  }
  const std::string whole = folder.read("abc.rdr");
  const std::uint64_t last_chunk = ReplayBytes(whole).index().last_chunk;
  folder.write("torn.rdr", whole + "torn");
  folder.write("damaged.rdr", whole.substr(0, last_chunk) + std::string(99, 'x'));
  folder.write("junk.rdr", "a shopping list");
  std::filesystem::last_write_time(
      folder.write("old.rdr", whole),
      std::filesystem::file_time_type::clock::now() - std::chrono::days(9));
  std::filesystem::copy(kFixture, folder.path("v1.rdr"));

  const CopiedReplays first = copy();
  EXPECT_EQ(first.copied, 5);
  EXPECT_THAT(first.skipped, testing::UnorderedElementsAre(
                                 testing::Field(&Error::cause, HasSubstr("damaged from byte")),
                                 testing::Field(&Error::cause, HasSubstr("not a Redoubt replay"))));
  EXPECT_TRUE(file() == whole && file("torn") == whole && file("v1") == folder.read("v1.rdr"));
  EXPECT_TRUE(file("damaged") == whole.substr(0, last_chunk));
  EXPECT_EQ(replays->read("abc").value()->facts().reels, ReplayBytes(whole).index().reels);
  EXPECT_EQ(ids().back(), "old");
  EXPECT_EQ(replays->list()->size(), 5);

  ASSERT_TRUE(replays->rewind({ListEntry("abc", skirmish()), {}, 9000}));  // as if interrupted
  const CopiedReplays second = copy();
  EXPECT_EQ(second.copied, 1);
  EXPECT_EQ(second.already_there, 4);
  EXPECT_TRUE(file() == whole);
  EXPECT_EQ(replays->read("abc").value()->facts().reels, ReplayBytes(whole).index().reels);
}

TEST_P(Cluster, CopyingAgainLeavesAResumedReplayAndAnotherOfTheSameIdAlone) {
  store::Origin stranger = skirmish("same");
  stranger.seed = 8;
  Archive cluster(*replays, kRoomyArchive);
  record(cluster, stranger, 30);
  SavedState checkpoint;
  {
    Archive single(files, kRoomyArchive);
    record(single, skirmish("same"), 60);
    RecordedMatch recorded(single, skirmish());
    recorded.open();
    recorded.run_to(100);
    checkpoint = recorded.save();
    recorded.run_to(400);
  }
  EXPECT_THAT(copy().skipped,
              ElementsAre(testing::Field(&Error::cause, HasSubstr("another replay of this id"))));
  EXPECT_EQ(ReplayBytes(file("same")).reader->origin().seed, 8);

  RecordedMatch resumed(cluster, skirmish(), checkpoint, 1);
  for (const Tick tick : {100, 150, 600}) {
    resumed.run_to(tick);
    resumed.flush();
    EXPECT_EQ(copy().already_there, 1) << tick;
  }
  EXPECT_EQ(ReplayBytes(file()).fault(), "");
  EXPECT_EQ(ReplayBytes(file()).verify().ticks, 600);
}
#endif

}  // namespace
}  // namespace redoubt::replay
