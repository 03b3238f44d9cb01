// A store that goes away, loses its answers or stalls, under recordings that must go on.
#include <array>
#include <random>

#include "tests/replay/store_fixture.hpp"

namespace redoubt::replay {
namespace {

class FaultyStore final : public ReplayStore {
 public:
  enum class Fault : std::uint8_t { none, away, answers_are_lost };

  FaultyStore(ReplayStore& store, bool repeats_are_safe)
      : store_(store), repeats_are_safe_(repeats_are_safe) {}

  StoreResult<> claim(const std::string& id, Fence fence) override {
    return attempt([&] { return store_.claim(id, fence); });
  }
  StoreResult<> rewind(const ReplayWrite& write) override {
    return attempt([&] { return store_.rewind(write); });
  }
  std::vector<StoreResult<>> append(std::span<const ReplayWrite* const> writes) override {
    largest_batch = std::max<std::size_t>(largest_batch, writes.size());
    std::vector<StoreResult<>> results;
    const StoreResult<> answered = attempt([&] {
      results = store_.append(writes);
      return StoreResult<>();
    });
    if (!answered) results.assign(writes.size(), answered);
    return results;
  }
  void release(const std::string& id, Fence fence, bool has_stopped) override {
    store_.release(id, fence, has_stopped);
  }
  StoreResult<StoreUsage> sweep(const Retention& retention) override {
    return store_.sweep(retention);
  }
  StoreResult<std::unique_ptr<StoredReplay>> read(const std::string& id) override {
    return store_.read(id);
  }
  StoreResult<Ids> find_stored(const Ids& ids) override { return store_.find_stored(ids); }
  StoreResult<std::vector<ListEntry>> list() override { return store_.list(); }

  std::atomic<Fault> fault = Fault::none;
  std::mutex stall;  // writes wait while the test holds it
  std::atomic<std::size_t> largest_batch = 0;

 private:
  StoreResult<> attempt(const std::function<StoreResult<>()>& write) {
    const std::scoped_lock lock(stall);
    const Fault now = fault;
    if (now == Fault::none) return write();
    if (now == Fault::answers_are_lost && repeats_are_safe_) std::ignore = write();
    return store_error(StoreError::Kind::unavailable, {"the store", "it is away"});
  }

  ReplayStore& store_;
  bool repeats_are_safe_;  // a folder always knows whether it has written
};

using Fault = FaultyStore::Fault;

struct Outage : StoreFixture {
  FaultyStore faulty{*replays, database != nullptr};
};
REDOUBT_TEST_EACH_STORE(Outage);

TEST_P(Outage, NothingIsLostOrRepeatedAndAllMatchesShareOneWrite) {
  Archive archive(faulty, kRoomyArchive);
  RecordedMatch first(archive, skirmish("first"));
  RecordedMatch second(archive, skirmish("second"));
  first.open();
  first.run_to(2 * kSecond);
  faulty.fault = Fault::answers_are_lost;
  first.run_to(4 * kSecond);
  faulty.fault = Fault::away;
  second.open();
  for (RecordedMatch* recorded : {&first, &second}) {
    recorded->run_to(kSkirmishTicks);
    recorded->part(true);
  }
  faulty.fault = Fault::none;
  archive.write_all();

  EXPECT_EQ(faulty.largest_batch, 2);
  for (const char* id : {"first", "second"}) {
    ReplayBytes print(file(id));
    EXPECT_EQ(print.fault(), "");
    EXPECT_EQ(print.play_all().counts().snapshots, kSkirmishTicks / 2);
    EXPECT_FALSE(archive.is_recording(id));
  }
  EXPECT_EQ(archive.write_errors(), 0);
}

TEST_P(Outage, NeitherATakeOverNorAFlushWaitsForAStalledWrite) {
  const SavedState checkpoint = play_and_crash(100, 200);
  Archive archive(faulty, kRoomyArchive);
  std::unique_lock stall(faulty.stall);
  RecordedMatch recovered(archive, skirmish(), checkpoint, 1);
  while (recovered.now() < 450) recovered.tick();
  archive.flush({"abc"}, std::chrono::milliseconds(1));
  stall.unlock();

  recovered.part(true);
  ReplayBytes print(file());
  EXPECT_EQ(print.fault(), "");
  EXPECT_EQ(print.index().summary, (Summary{{"Ada"}, Outcome::unfinished, 2, 450, 4, true}));
}

TEST_P(Outage, ALongOneDropsOnlyWhatEndedMatchesLeft) {
  ArchiveOptions impatient = kRoomyArchive;
  impatient.max_outage = {};
  Archive archive(faulty, impatient);
  faulty.fault = Fault::away;
  RecordedMatch running(archive, skirmish());
  running.open();
  record(archive, skirmish("ended"), 60);
  EXPECT_FALSE(archive.is_recording("ended"));
  EXPECT_EQ(archive.write_errors(), 1);

  faulty.fault = Fault::none;
  running.run_to(60);
  EXPECT_EQ(ReplayBytes(file()).verify().ticks, 60);
}

TEST_P(Outage, AReplayVerifiesAfterAnySeriesOfFaultsAndOwners) {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const store::Origin origin = skirmish("seed" + std::to_string(seed));
    std::array<Archive, 2> servers{Archive(faulty, kRoomyArchive), Archive(faulty, kRoomyArchive)};
    auto owner = std::make_unique<RecordedMatch>(servers[0], origin);
    owner->open();
    const auto play = [&](RecordedMatch& recorded) {
      faulty.fault = static_cast<Fault>(random() % 3);
      recorded.run_to(recorded.now() + (random() % 70));
    };
    for (std::int64_t epoch = 1; epoch <= 8; ++epoch) {
      play(*owner);
      const SavedState checkpoint = owner->save();
      faulty.fault = Fault::none;
      for (Archive& server : servers) server.flush({origin.match_id}, std::chrono::minutes(1));
      play(*owner);
      const auto former = std::exchange(
          owner,
          std::make_unique<RecordedMatch>(servers.at(random() % 2), origin, checkpoint, epoch));
      play(*former);
    }
    faulty.fault = Fault::none;
    owner->run_to(owner->now() + kSecond);
    owner->part(true);

    ReplayBytes print(file(origin.match_id));
    EXPECT_EQ(print.fault(), "");
    EXPECT_EQ(print.verify().ticks, owner->now());
    EXPECT_EQ(print.play_all().counts().snapshots, owner->now() / 2);
    if (database) {
      EXPECT_EQ(replays->read(origin.match_id).value()->facts().reels, print.index().reels);
    }
  }
}

}  // namespace
}  // namespace redoubt::replay
