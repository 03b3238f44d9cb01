#include "server/host/recovery.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <fstream>
#include <random>

#include "server/games/defense/simulation_version.hpp"
#include "shared/platform/disk.hpp"
#include "tests/host/stored_match.hpp"
#include "tests/support/full_disk.hpp"
#include "tests/support/scratch_folder.hpp"

namespace redoubt::host {
namespace {

namespace fs = std::filesystem;
using How = Recovered::How;
using wire::Refusal;

store::JournalFile journal_at(const fs::path& path, Tick start) {
  return store::read_journal(store::local_file_system().read(path).value(), start, "").value();
}

struct RecoveryTest : testing::Test {
  RecoveryTest() {
    run->open(small_ground(), defense::texts_of("classic"), 150);
    ada.emplace(*run->room, "Ada");
    run->update();
    token = ada->token();
  }

  const wire::Answer& build() {
    ++sequence;
    return run->ask(*ada, sequence, match::build_at({4 + static_cast<int>(sequence), 4}));
  }

  // A checkpoint with one structure, and a journal that builds two more.
  void play_past_a_checkpoint() {
    build();
    run->update(game::kCheckpointTicks + 40);
    build();
    run->update(40);
    build();
  }

  How restart(const std::function<void()>& meanwhile = [] {}) {
    run.reset();
    meanwhile();
    const How how = run.emplace(data.path(), catalog).recover();
    run->workers.run_all();
    return how;
  }

  void rejoin() { ada.emplace(*run->room, match::Client{.token = token}); }

  // Writes the journal again, with sound checksums.
  void rewrite_journal(const std::function<void(store::Entry&)>& change,
                       Tick start = game::kCheckpointTicks) const {
    const fs::path path = store::MatchFolder(data.path(), "abc").journal_path(start);
    store::Bytes bytes = store::file_header(store::kJournalFormat);
    store::JournalFile file = journal_at(path, start);
    for (store::Entry& entry : file.entries) {
      change(entry);
      store::append_entry(bytes, entry);
    }
    EXPECT_TRUE(platform::replace_file(path, bytes));
  }

  void expect_it_to_go_on_with(std::size_t count) {
    EXPECT_EQ(structures(), count);
    rejoin();
    EXPECT_TRUE(build().durable());
    EXPECT_EQ(restart(), How::exactly);
    EXPECT_EQ(structures(), count + 1);
  }

  // A match on its first tick, in which tanks push each other about.
  void play_with_tanks() {
    run.reset();
    fs::remove_all(data.path("matches"));
    run.emplace(data.path(), catalog).open(small_ground(), tank_rules());
    ada.emplace(*run->room, "Ada");
    run->ask(*ada, ++sequence, match::Move(game::Start{}));
    token = ada->token();
  }

  [[nodiscard]] std::size_t structures() const {
    return run->match->game().status().gauges.structures;
  }

  ScratchFolder data;
  Catalog catalog{defense::only_defense()};
  std::optional<StoredMatch> run{std::in_place, data.path(), catalog};
  fs::path journal = run->folder.journal_path(game::kCheckpointTicks);
  fs::path shelf = data.path("set-aside/abc");
  std::optional<match::JoinedClient> ada;
  std::string token;
  std::uint32_t sequence = 0;
};

void from_another_simulation(store::Entry& entry) { entry.simulation *= 3; }

// In the middle, unless told otherwise.
void flip_a_byte(const fs::path& path, std::optional<std::uintmax_t> at = {}) {
  std::fstream file(path, std::ios::binary | std::ios::in | std::ios::out);
  const auto middle = static_cast<std::streamoff>(at.value_or(fs::file_size(path) / 2));
  const int byte = file.seekg(middle).get();
  file.seekp(middle).put(static_cast<char>(~byte));
}

TEST_F(RecoveryTest, AMatchThatKeepsCrashingGoesOnJustAsOneThatNeverDoes) {
  const ScratchFolder other;
  StoredMatch twin(other.path(), catalog);
  twin.open(small_ground(), defense::texts_of("classic"), 150);
  const match::JoinedClient twin_ada(*twin.room, "Ada");
  std::mt19937 random(5);
  EntityId built = kNoEntity;
  while (run->tick() < 3 * game::kCheckpointTicks) {
    run->update(random() % 200);
    twin.update(run->tick() - twin.tick());
    const Cell cell{static_cast<int>(8 + (random() % 14)), static_cast<int>(10 + (random() % 12))};
    const auto kind = static_cast<KindId>(random() % 2);
    const match::Move move = built == kNoEntity
                                 ? match::Move(defense::to_action(defense::Build{kind, cell}))
                                 : defense::to_action(defense::Sell{built});
    const wire::Answer& answer = run->ask(*ada, ++sequence, move);
    ASSERT_TRUE(answer.durable());
    built = built == kNoEntity ? answer.structure() : kNoEntity;
    twin.ask(twin_ada, sequence, move);

    ASSERT_EQ(restart(), How::exactly);
    ASSERT_EQ(run->tick(), twin.tick());
    ASSERT_EQ(run->hash(), twin.hash()) << "at tick " << twin.tick();
    rejoin();
  }
  EXPECT_GT(twin.state().players.seats[0].kills, 0);
  EXPECT_EQ(run->folder.contents()->checkpoints.size(), 2);
}

TEST_F(RecoveryTest, ItWaitsForItsPlayersAndAnswersARepeatAsBefore) {
  const EntityId tower = build().structure();
  run->update(game::kCheckpointTicks);
  ASSERT_EQ(restart(), How::exactly);
  const Tick tick = run->tick();
  const match::JoinedClient watcher(*run->room, "", true);
  run->update(60);
  EXPECT_EQ(run->tick(), tick);
  EXPECT_EQ(run->room->summary().status.state, match::MatchState::paused);

  rejoin();
  --sequence;
  EXPECT_EQ(build().structure(), tower);
  EXPECT_EQ(structures(), 1);
  EXPECT_EQ(run->room->summary().status.state, match::MatchState::running);
}

TEST_F(RecoveryTest, ATokenIsNeverWrittenDown) {
  play_past_a_checkpoint();
  for (const auto& file : fs::directory_iterator(run->folder.path())) {
    EXPECT_EQ(data.read(file.path().string()).find(token), std::string::npos) << file;
  }
}

TEST_F(RecoveryTest, APauseAndAKickOutlastACrash) {
  const match::JoinedClient bob(*run->room, "Bob");
  run->room->kick_client(bob.id, {});
  run->ask(*ada, 1, match::Vote{wire::Motion::Pause});
  ASSERT_EQ(restart(), How::exactly);
  rejoin();
  run->update(4);
  EXPECT_TRUE(ada->link->last<wire::Roster>().paused());
  EXPECT_EQ(match::JoinedClient(*run->room, "Bob").link->farewell, wire::Farewell::Kicked);
}

TEST_F(RecoveryTest, MovesThatAPauseRefusesDoNotGrowTheJournal) {
  run->ask(*ada, ++sequence, match::Vote{wire::Motion::Pause});
  run->update(2);
  const std::uintmax_t bytes = run->folder.contents()->bytes;
  for (int i = 0; i < 20; ++i) ASSERT_EQ(build().refusal(), Refusal::NotNow);
  EXPECT_EQ(run->folder.contents()->bytes, bytes);
}

TEST_F(RecoveryTest, ATornLastRecordIsDropped) {
  play_past_a_checkpoint();
  EXPECT_EQ(restart([&] { fs::resize_file(journal, fs::file_size(journal) - 3); }), How::exactly);
  EXPECT_EQ(structures(), 2);
  rejoin();
  build();
  EXPECT_EQ(restart(), How::exactly);
  EXPECT_EQ(structures(), 3);
  EXPECT_FALSE(fs::exists(shelf));
}

TEST_F(RecoveryTest, ADamagedEntryIsReportedAndCostsOnlyItself) {
  play_past_a_checkpoint();
  const store::Bytes bytes = store::local_file_system().read(journal).value();
  const auto records = store::scan_records(bytes).records;
  const auto first_build = std::ranges::find_if(records, [](const auto& record) {
    return !store::unpack_entry(record.payload)->receipts.empty();
  });
  ASSERT_EQ(restart([&] { flip_a_byte(journal, first_build->end - 9); }), How::with_losses);
  EXPECT_TRUE(fs::exists(shelf / journal.filename()));
  expect_it_to_go_on_with(2);
}

TEST_F(RecoveryTest, DamageToTheLastEntryIsNotTakenForATornEnd) {
  play_past_a_checkpoint();
  ASSERT_EQ(restart([&] { flip_a_byte(journal, fs::file_size(journal) - 9); }), How::with_losses);
  expect_it_to_go_on_with(2);
}

TEST_F(RecoveryTest, AMissingJournalIsReported) {
  play_past_a_checkpoint();
  ASSERT_EQ(restart([&] { fs::remove(journal); }), How::with_losses);
  expect_it_to_go_on_with(1);
}

TEST_F(RecoveryTest, SoIsAnEmptiedOneWhoseCheckpointHasGoneToo) {
  play_past_a_checkpoint();
  fs::remove(run->folder.checkpoint_path(game::kCheckpointTicks));
  ASSERT_EQ(restart([&] { fs::resize_file(journal, 0); }), How::with_losses);
  expect_it_to_go_on_with(1);
}

TEST_F(RecoveryTest, AJournalOfAnotherSimulationKeepsItsCommands) {
  play_past_a_checkpoint();
  const Tick tick = run->tick();
  ASSERT_EQ(restart([&] { rewrite_journal(from_another_simulation); }), How::reapplied);
  EXPECT_EQ(run->tick(), tick);
  expect_it_to_go_on_with(3);
}

TEST_F(RecoveryTest, SoDoesOneThatGivesOtherHashes) {
  play_past_a_checkpoint();
  const auto change_hashes = [](store::Entry& entry) {
    if (entry.step && entry.step->hash) ++*entry.step->hash;
  };
  ASSERT_EQ(restart([&] { rewrite_journal(change_hashes); }), How::reapplied);
  expect_it_to_go_on_with(3);
}

TEST_F(RecoveryTest, ReappliedCommandsFollowTheirStructuresAndRefusedOnesStayRefused) {
  play_with_tanks();
  const EntityId first = run->ask(*ada, ++sequence, match::build_at({2, 2})).structure();
  run->ask(*ada, ++sequence, match::build_at({3, 2}));
  run->ask(*ada, ++sequence, match::build_at({4, 2}));
  run->ask(*ada, ++sequence, match::Move(defense::to_action(defense::Sell{first})));
  // As if another game had given out one more id before, and refused the third wall.
  const auto shift_ids = [&](store::Entry& entry) {
    from_another_simulation(entry);
    for (store::Receipt& receipt : entry.receipts) {
      receipt.entity += 1;
      if (receipt.sequence == sequence - 1) receipt.refusal = Refusal::Occupied;
      if (receipt.sequence == sequence)
        entry.step->commands.at(0).action = defense::to_action(defense::Sell{first + 1});
    }
  };
  ASSERT_EQ(restart([&] { rewrite_journal(shift_ids, 0); }), How::reapplied);
  ASSERT_EQ(structures(), 1);
  EXPECT_EQ(run->state().structures.list[0].cell, (Cell{3, 2}));
}

TEST_F(RecoveryTest, ADrainsDamagedCheckpointLeavesLaterRecoveriesExact) {
  play_with_tanks();
  run->update(41);
  const fs::path checkpoint = run->folder.checkpoint_path(run->tick());
  run->drain();
  ASSERT_EQ(restart([&] { flip_a_byte(checkpoint); }), How::exactly);
  rejoin();
  run->update(100);
  build();
  const std::uint64_t hash = run->hash();
  // From the start once more, so that the journal alone must say what the physics did.
  ASSERT_EQ(restart([&] { fs::remove(checkpoint); }), How::exactly);
  EXPECT_EQ(run->hash(), hash);
}

TEST_F(RecoveryTest, ADamagedFileStaysWithItsMatchIfNoFolderCanBeMadeForIt) {
  play_past_a_checkpoint();
  data.write("set-aside", "");
  const fs::path checkpoint = run->folder.checkpoint_path(game::kCheckpointTicks);
  ASSERT_EQ(restart([&] { flip_a_byte(checkpoint); }), How::exactly);
  EXPECT_TRUE(fs::exists(checkpoint.string() + ".unusable"));
}

TEST_F(RecoveryTest, ADamagedOriginOrMapIsWrittenAgain) {
  const std::uint64_t digest = small_ground().packed->digest;
  const std::string origin = data.read("matches/abc/origin");
  flip_a_byte(data.path("matches/abc/origin"), 40);
  fs::resize_file(data.path(fmt::format("matches/{:016x}.terrain", digest)), 20);
  catalog.add_loaded_map(small_ground(), {});
  ASSERT_EQ(restart(), How::exactly);
  EXPECT_EQ(data.read("matches/abc/origin"), origin);
  EXPECT_TRUE(run->folder.read_map(digest));
}

TEST_F(RecoveryTest, DraftsAndUnusedMapsAreRemovedAtTheStart) {
  const std::array litter{"matches/abc/0000000900.checkpoint.part", "matches/ended.part",
                          "matches/00000000000000aa.terrain"};
  for (const char* name : litter) data.write(name, "x");
  EXPECT_EQ(store::find_stored_matches(data.path()).value().size(), 1);
  for (const char* name : litter) EXPECT_FALSE(fs::exists(data.path(name))) << name;
  EXPECT_EQ(restart(), How::exactly);
}

TEST_F(RecoveryTest, AStrangersVisitDoesNotEndTheWait) {
  ASSERT_EQ(restart(), How::exactly);
  run->update();
  const match::JoinedClient stranger(*run->room, "Eve");
  run->update(2);
  const Tick tick = run->tick();
  run->update(4);
  run->room->leave(stranger.id);
  run->update();
  run->now += match::kRecoveredLifetime - std::chrono::minutes(1);
  EXPECT_EQ(run->update_alone(), match::NextAction::idle);
  EXPECT_EQ(run->tick(), tick);
  run->now += std::chrono::minutes(1);
  EXPECT_EQ(run->update_alone(), match::NextAction::remove);
}

TEST_F(RecoveryTest, NorCanStrangersTakeTheSeatsButOneWhoStaysMayPlay) {
  ASSERT_EQ(restart(), How::exactly);
  run->update();
  const std::vector<match::JoinedClient> strangers = match::fill_seats(*run->room);
  run->update(2);
  const Tick tick = run->tick();
  run->now += match::kSeatReserve + match::kNewcomerWait;
  run->update(4);
  EXPECT_GT(run->tick(), tick);
  EXPECT_FALSE(strangers[0].link->last<wire::Roster>().paused());
  EXPECT_EQ(match::JoinedClient(*run->room, "Eve").link->farewell, wire::Farewell::MatchFull);
  rejoin();
  EXPECT_NE(ada->id, 0);
}

TEST(RecoveredMatch, ThatHadJustEndedIsStillOver) {
  const ScratchFolder data;
  Catalog catalog{defense::only_defense()};
  std::optional<StoredMatch> run(std::in_place, data.path(), catalog);
  const std::string rules = read_file("tests/match/fixtures/skirmish.toml", kMebibyte).value();
  run->open(small_ground(), {{"skirmish", rules}});
  const match::JoinedClient ada(*run->room, "Ada");
  run->update(7);
  run->ask(ada, 1, game::Start{});
  while (!run->state().progress.over()) run->update();
  ASSERT_EQ(run.emplace(data.path(), catalog).recover(), How::exactly);
  EXPECT_TRUE(run->state().progress.over());
}

TEST(RecoveredLobby, ThatANewcomerStartsKeepsItsPlayersStructures) {
  const ScratchFolder data;
  Catalog catalog{defense::only_defense()};
  std::optional<StoredMatch> run(std::in_place, data.path(), catalog);
  run->open(small_ground(), tank_rules());
  run->ask(match::JoinedClient(*run->room, "Ada"), 1, match::build_at({16, 10}));
  ASSERT_EQ(run.emplace(data.path(), catalog).recover(), How::exactly);

  const match::JoinedClient newcomer(*run->room, "Bob");
  run->update();
  run->now += match::kReturnGrace;
  run->update();
  run->ask(newcomer, 1, match::Ready{});
  run->update(2);
  EXPECT_EQ(run->state().progress.phase, defense::Phase::running);
  EXPECT_EQ(match::in_seat(*run->room, 0).name, "Ada");
  EXPECT_EQ(run->state().structures.list.size(), 1);
}

TEST_F(RecoveryTest, ARematchAndTheOpenerOutlastARestart) {
  run->room->name_rematch("next");
  run->update();
  ASSERT_EQ(restart(), How::exactly);
  run->drain();
  ASSERT_EQ(restart(), How::exactly);
  EXPECT_EQ(run->room->rematch_id(), "next");
  EXPECT_EQ(run->room->config().opener, "192.0.2.1");
}

TEST_F(RecoveryTest, ADamagedCheckpointIsKeptAndLosesNothing) {
  play_past_a_checkpoint();
  const std::uint64_t hash = run->hash();
  const fs::path checkpoint = run->folder.checkpoint_path(game::kCheckpointTicks);
  ASSERT_EQ(restart([&] { flip_a_byte(checkpoint); }), How::exactly);
  EXPECT_EQ(run->hash(), hash);
  EXPECT_TRUE(fs::exists(shelf / checkpoint.filename()));
}

TEST_F(RecoveryTest, AMatchThatWasSuspendedLosesNothingToAnotherSimulation) {
  play_past_a_checkpoint();
  const std::uint64_t hash = run->hash();
  const Tick tick = run->tick();
  run->drain();
  ASSERT_EQ(restart([&] { rewrite_journal(from_another_simulation, tick); }), How::exactly);
  EXPECT_EQ(run->hash(), hash);
  rejoin();
  run->update(60);
  EXPECT_EQ(restart(), How::exactly);
}

TEST_F(RecoveryTest, OnAFullDiskPlayGoesOnAndAnswersSaySoUntilThereIsRoom) {
  if (!FullDisk::kCanBeMade) GTEST_SKIP() << "this system cannot limit the size of files";
  std::optional<FullDisk> full(std::in_place, fs::file_size(run->folder.journal_path(0)) + 9);
  const wire::Answer& answer = build();
  run->update(game::kCheckpointTicks);
  const bool durable_after_a_failed_checkpoint = build().durable();
  full.reset();
  EXPECT_EQ(answer.refusal(), Refusal::Accepted);
  EXPECT_FALSE(answer.durable());
  EXPECT_FALSE(durable_after_a_failed_checkpoint);
  EXPECT_EQ(run->workers.health(run->now).failing_matches, 1);

  run->update(game::kCheckpointTicks);
  EXPECT_TRUE(build().durable());
  EXPECT_EQ(run->workers.health(run->now).failing_matches, 0);
  EXPECT_EQ(restart(), How::exactly);
  EXPECT_EQ(structures(), 3);
}

TEST_F(RecoveryTest, AMatchThatIsClosedLeavesNothingToResume) {
  run->room->close("");
  run->update();
  EXPECT_TRUE(store::find_stored_matches(data.path()).value().empty());
}

// Run it with --gtest_also_run_disabled_tests when a format gets a new version, and keep the old.
TEST_F(RecoveryTest, DISABLED_WriteAFixture) {
  play_past_a_checkpoint();
  run.reset();
  EXPECT_NO_THROW(
      fs::copy(data.path(), "tests/host/fixtures/data_new", fs::copy_options::recursive));
}

struct StoredVersion : testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Each, StoredVersion, testing::Values(1, 2, 3));

TEST_P(StoredVersion, Resumes) {
  const ScratchFolder data;
  data.copy_in(fmt::format("tests/host/fixtures/data_v{}", GetParam()));
  Catalog catalog{defense::only_defense()};
  StoredMatch run(data.path(), catalog);
  const store::JournalFile journal =
      journal_at(run.folder.journal_path(game::kCheckpointTicks), game::kCheckpointTicks);
  EXPECT_EQ(journal.damaged_at, std::nullopt);
  EXPECT_EQ(journal.entries.back().receipts.at(0).sequence, 3);

  const bool same = journal.entries.front().simulation == defense::simulation_version();
  ASSERT_EQ(run.recover(), same ? How::exactly : How::reapplied);
  EXPECT_EQ(run.match->game().status().gauges.structures, 3);
  EXPECT_NEAR(run.match->game().status().gauges.enemies, 150, 10);
  EXPECT_EQ(match::in_seat(*run.room, 0).name, "Ada");

  // The seat's credits and structures are its participant's, and stay so when the seat changes
  // hands.
  ASSERT_TRUE(run.room->kick(1, {}));
  const match::JoinedClient newcomer(*run.room, "Bob");
  run.now += match::kNewcomerWait;
  run.update();
  run.now += match::kNewcomerWait;
  run.update(2);
  const defense::Players& players = run.state().players;
  ASSERT_EQ(players.former.list.size(), 1);
  EXPECT_EQ(players.former.list[0].holder.id, 1);
  EXPECT_EQ(players.former.list[0].built, 3);
  EXPECT_EQ(players.seats.at(0).built, 0);
}

}  // namespace
}  // namespace redoubt::host
