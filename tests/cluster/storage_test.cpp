// What every Storage promises, tested on the data folder and on PostgreSQL alike.
#include <gmock/gmock.h>

#include <random>

#include "server/store/copy_matches.hpp"
#include "tests/cluster/test_member.hpp"
#include "tests/support/scratch_folder.hpp"

namespace redoubt::store {
namespace {

using How = host::Recovered::How;
using testing::ElementsAre;

enum class Place : std::uint8_t { folder, postgres };

struct AnyStorage : testing::TestWithParam<Place> {
  AnyStorage() {
    if (GetParam() == Place::postgres) postgres.emplace();
    start();
    run().open(host::small_ground(), defense::texts_of("classic"), 40);
    ada.emplace(*run().room, "Ada");
    run().update();
    token = ada->token();
  }

  [[nodiscard]] Tick checkpoint_period() const {
    return postgres ? match::kClusterCheckpointTicks : game::kCheckpointTicks;
  }
  host::ServerRun& run() { return member ? member->run : *single; }

  // Crashes the last run, and returns the matches that the next one gets.
  MatchStores start() {
    if (!postgres) {
      single.reset();
      return single.emplace(data.path(), catalog).storage.inherited_matches().value();
    }
    if (member) member->lapse();
    member.emplace(*postgres, std::to_string(++runs), catalog);
    member->storage.set_lease(Clock::time_point::max());
    MatchStores matches = std::exchange(member->claimed, {});
    return matches.empty() ? member->storage.claim({"defense"}, 1, /*from_lapsed=*/true).value()
                           : matches;
  }

  How restart(const std::function<void(const MatchStore&)>& meanwhile = [](const auto&) {}) {
    const auto match = start().at(0);
    meanwhile(*match);
    const How how = run().recover(match);
    run().workers.run_all();
    stored = match;
    if (run().room) ada.emplace(*run().room, match::Client{.token = token});
    return how;
  }

  match::Action next_build() {
    ++sequence;
    const auto place = static_cast<int>(sequence);
    return match::build_at({2 + (2 * (place % 12)), 4 + (2 * (place / 12))});
  }
  const wire::Answer& build() {
    const match::Action action = next_build();
    return run().ask(*ada, sequence, action);
  }
  std::size_t structures() { return run().match->game().status().gauges.structures; }

  host::Catalog catalog{defense::only_defense()};
  ScratchFolder data;
  std::optional<TestPostgres> postgres;
  int runs = 0;
  std::optional<host::StoredMatch> single;
  std::optional<cluster::TestMember> member;
  std::weak_ptr<const MatchStore> stored;
  std::optional<match::JoinedClient> ada;
  std::string token;
  std::uint32_t sequence = 0;
};

INSTANTIATE_TEST_SUITE_P(In, AnyStorage, testing::Values(Place::folder, Place::postgres),
                         [](const auto& place) {
                           return place.index == 0 ? "Folder" : "Postgres";
                         });

TEST_P(AnyStorage, ADurableCommandSurvivesACrashAndIsNotAppliedAgain) {
  const wire::Answer& first = build();
  ASSERT_TRUE(first.durable());
  const EntityId built = first.structure();
  const std::uint64_t hash = run().hash();

  ASSERT_EQ(restart(), How::exactly);
  EXPECT_EQ(run().hash(), hash);
  EXPECT_EQ(run().ask(*ada, sequence, match::build_at({20, 8})).structure(), built);
  EXPECT_EQ(structures(), 1);
}

TEST_P(AnyStorage, ACrashTakesAQuietMatchBackByUnderASecond) {
  run().update(10 * kTicksPerSecond + 7);
  const Tick reached = run().tick();
  ASSERT_EQ(restart(), How::exactly);
  EXPECT_GT(run().tick() + kTicksPerSecond, reached);
}

TEST_P(AnyStorage, OnlyTwoCheckpointsAndTheirJournalsAreKept) {
  ASSERT_EQ(restart(), How::exactly);
  for (int i = 0; i < 3; ++i) run().update(checkpoint_period());
  const MatchStore::Contents contents = stored.lock()->contents().value();
  EXPECT_THAT(contents.checkpoints, ElementsAre(2 * checkpoint_period(), 3 * checkpoint_period()));
  EXPECT_EQ(contents.journals, contents.checkpoints);
}

TEST_P(AnyStorage, ASuspendedMatchResumesAtItsVeryTick) {
  build();
  run().update(17);
  const std::pair before(run().tick(), run().hash());
  run().drain();
  ASSERT_EQ(restart(), How::exactly);
  EXPECT_EQ(std::pair(run().tick(), run().hash()), before);
}

TEST_P(AnyStorage, ADamagedCheckpointIsPassedOverAndLosesNothing) {
  build();
  run().update(checkpoint_period() + 5);
  build();
  const auto damage = [&](const MatchStore& match) {
    EXPECT_TRUE(match.write_checkpoint(checkpoint_period(), {1, 2, 3}, 0));
  };
  ASSERT_EQ(restart(damage), How::exactly);
  EXPECT_EQ(structures(), 2);
  EXPECT_THAT(stored.lock()->contents()->checkpoints, testing::IsEmpty());
  EXPECT_TRUE(build().durable());
}

TEST_P(AnyStorage, AMatchThatIsClosedOrHasFailedIsNotResumed) {
  run().room->close("ended");
  EXPECT_EQ(run().update_alone(), match::NextAction::remove);
  run().workers.run_all();
  EXPECT_THAT(start(), testing::IsEmpty());

  run().open(host::small_ground(), host::tank_rules());
  run().update();
  run().match->abandon({"", "a fault"});
  run().workers.run_all();
  EXPECT_THAT(start(), testing::IsEmpty());
}

TEST_P(AnyStorage, NoDurableCommandIsLostWhereverTheCrashesFall) {
  std::mt19937 random(20);
  for (int crash = 0; crash < 25; ++crash) {
    for (int steps = static_cast<int>(random() % 12); steps > 0; --steps) {
      const match::Action chat = match::Chat{"hello"};
      ASSERT_TRUE(run().room->post(ada->id, ++sequence, chat));
      for (auto ticks = 1 + (random() % 60); ticks > 0; --ticks) run().update_alone();
      while (random() % 4 != 0) host::ManualWorkers::run_one(run().workers.writes);
      if (random() % 2 == 0) host::ManualWorkers::run_one(run().workers.checkpoints);
    }
    if (random() % 5 == 0) run().match->suspend();
    while (random() % 4 != 0) host::ManualWorkers::run_one(run().workers.writes);
    std::uint32_t promised = 0;
    for (const wire::Answer* answer : ada->link->all<wire::Answer>()) {
      if (answer->durable()) promised = answer->sequence();
    }
    ASSERT_EQ(restart(), How::exactly) << "crash " << crash;
    run().update();
    ASSERT_GE(ada->link->last<wire::Welcome>().last_sequence(), promised) << "crash " << crash;
  }
  EXPECT_GT(run().tick(), 2 * game::kCheckpointTicks);
}

TEST(CopyMatches, ACrashedFoldersMatchResumesInTheClusterAndIsImportedOnce) {
  const ScratchFolder data;
  host::Catalog catalog{defense::only_defense()};
  std::optional<host::StoredMatch> single(std::in_place, data.path(), catalog);
  single->open(host::small_ground(), host::tank_rules());
  const match::JoinedClient ada(*single->room, "Ada");
  single->update();
  const std::uintmax_t synced_bytes = std::filesystem::file_size(single->folder.journal_path(0));
  single->ask(ada, 1, match::build_at({4, 4}));
  const std::uint64_t hash = single->hash();
  const std::filesystem::path journal = single->folder.journal_path(0);
  single.reset();
  std::filesystem::resize_file(journal, synced_bytes);  // only the commit log has the build
  std::filesystem::create_directory(data.path("matches/empty"));

  const TestPostgres postgres;
  const CopiedMatches counts = copy_matches(data.path(), *postgres.open()).value();
  EXPECT_EQ(counts.copied, 1);
  ASSERT_EQ(counts.skipped.size(), 1);
  EXPECT_EQ(counts.skipped[0].place, data.path("matches/empty/origin"));
  EXPECT_EQ(std::filesystem::file_size(journal), synced_bytes);

  cluster::TestMember member(postgres, "a", catalog);
  ASSERT_EQ(member.run.recover(member.claimed.at(0)), How::exactly);
  EXPECT_EQ(member.run.hash(), hash);
  ASSERT_TRUE(member.claimed.at(0)->remove());
  EXPECT_EQ(copy_matches(data.path(), *member.database).value().known, 1);
  EXPECT_EQ(member.count("SELECT count(*) FROM matches"), 0);
}

}  // namespace
}  // namespace redoubt::store
