#include "server/match/recovery.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <random>

#include "server/store/simulation_version.hpp"
#include "tests/match/stored_match.hpp"
#include "tests/support/full_disk.hpp"
#include "tests/support/scratch_folder.hpp"

namespace redoubt::match {
namespace {

namespace fs = std::filesystem;
using How = Recovered::How;
using game::kCheckpointTicks;
using wire::Refusal;

store::JournalFile journal_at(const fs::path& path) {
  std::ifstream stream(path, std::ios::binary);
  return store::read_journal(stream, "").value();
}

struct RecoveryTest : testing::Test {
  RecoveryTest() {
    run->open(150);
    ada.emplace(*run->room, "Ada");
    run->beat();
    token = ada->token();
  }

  const wire::Answer& build() {
    ++sequence;
    return run->ask(*ada, sequence, build_at({4 + static_cast<int>(sequence), 4}));
  }

  // A checkpoint with one structure, and a journal that builds two more.
  void play_past_a_checkpoint() {
    build();
    run->beat(kCheckpointTicks + 40);
    build();
    run->beat(40);
    build();
  }

  How restart(const std::function<void()>& meanwhile = [] {}) {
    run.reset();
    meanwhile();
    run.emplace(data.path());
    return run->recover();
  }

  void rejoin() { ada.emplace(*run->room, Visitor{.token = token}); }

  // Writes the journal again, with sound checksums.
  void rewrite_journal(const std::function<void(store::Entry&)>& change) const {
    store::JournalFile file = journal_at(journal);
    store::Bytes bytes = store::file_header(store::kJournalFormat);
    for (store::Entry& entry : file.entries) {
      change(entry);
      store::append_entry(bytes, entry);
    }
    EXPECT_TRUE(platform::replace_file(journal, bytes));
  }

  void expect_fallback_to_the_checkpoint() {
    EXPECT_EQ(run->tick(), kCheckpointTicks);
    EXPECT_EQ(structures(), 1);
    EXPECT_TRUE(fs::exists(shelf / journal.filename()));
    rejoin();
    EXPECT_TRUE(build().durable());
    EXPECT_EQ(restart(), How::exactly);
    EXPECT_EQ(structures(), 2);
  }

  [[nodiscard]] std::size_t structures() const { return run->match->game().census().structures; }

  ScratchFolder data;
  std::optional<StoredMatch> run{std::in_place, data.path()};
  fs::path journal = run->folder.journal_path(kCheckpointTicks);
  fs::path shelf = data.path("set-aside/abc");
  std::optional<TestVisitor> ada;
  std::string token;
  std::uint32_t sequence = 0;
};

void flip_a_byte(const fs::path& path) {
  std::fstream file(path, std::ios::binary | std::ios::in | std::ios::out);
  const auto middle = static_cast<std::streamoff>(fs::file_size(path) / 2);
  const int byte = file.seekg(middle).get();
  file.seekp(middle).put(static_cast<char>(~byte));
}

TEST_F(RecoveryTest, AMatchThatKeepsCrashingGoesOnJustAsOneThatNeverDoes) {
  const ScratchFolder other;
  StoredMatch twin(other.path());
  twin.open(150);
  const TestVisitor twin_ada(*twin.room, "Ada");
  std::mt19937 random(5);
  EntityId built = kNoEntity;
  while (run->tick() < 3 * kCheckpointTicks) {
    run->beat(random() % 200);
    twin.beat(run->tick() - twin.tick());
    const Cell cell{static_cast<int>(8 + (random() % 14)), static_cast<int>(10 + (random() % 12))};
    const auto kind = static_cast<KindId>(random() % 2);
    const Move move = built == kNoEntity ? Move(game::Build{kind, cell}) : game::Sell{built};
    const wire::Answer& answer = run->ask(*ada, ++sequence, move);
    ASSERT_TRUE(answer.durable());
    built = built == kNoEntity ? answer.structure() : kNoEntity;
    twin.ask(twin_ada, sequence, move);

    ASSERT_EQ(restart(), How::exactly);
    ASSERT_EQ(run->tick(), twin.tick());
    ASSERT_EQ(run->hash(), twin.hash()) << "at tick " << twin.tick();
    rejoin();
  }
  EXPECT_GT(twin.match->game().state().players.seats[0].kills, 0);
  EXPECT_EQ(run->folder.checkpoints().size(), 2);
}

TEST_F(RecoveryTest, ItWaitsForItsPlayersAndAnswersARepeatAsBefore) {
  const EntityId tower = build().structure();
  run->beat(kCheckpointTicks);
  ASSERT_EQ(restart(), How::exactly);
  const Tick tick = run->tick();
  const TestVisitor watcher(*run->room, "", true);
  run->beat(60);
  EXPECT_EQ(run->tick(), tick);
  EXPECT_EQ(run->room->summary().standing.stage, Stage::paused);

  rejoin();
  --sequence;
  EXPECT_EQ(build().structure(), tower);
  EXPECT_EQ(structures(), 1);
  EXPECT_EQ(run->room->summary().standing.stage, Stage::running);
}

TEST_F(RecoveryTest, ATokenIsNeverWrittenDown) {
  play_past_a_checkpoint();
  for (const auto& file : fs::directory_iterator(run->folder.path())) {
    EXPECT_EQ(data.read(file.path().string()).find(token), std::string::npos) << file;
  }
}

TEST_F(RecoveryTest, APauseAndAKickOutlastACrash) {
  const TestVisitor bob(*run->room, "Bob");
  run->room->kick(bob.id, wire::Farewell::Kicked, "");
  run->ask(*ada, 1, Vote{wire::Motion::Pause});
  ASSERT_EQ(restart(), How::exactly);
  rejoin();
  run->beat(4);
  EXPECT_TRUE(ada->link->last<wire::Roster>().paused());
  EXPECT_EQ(TestVisitor(*run->room, "Bob").link->farewell, wire::Farewell::Kicked);
}

TEST_F(RecoveryTest, MovesThatAPauseRefusesDoNotGrowTheJournal) {
  run->ask(*ada, ++sequence, Vote{wire::Motion::Pause});
  run->beat(2);
  const std::uintmax_t bytes = run->folder.bytes();
  for (int i = 0; i < 20; ++i) ASSERT_EQ(build().refusal(), Refusal::NotNow);
  EXPECT_EQ(run->folder.bytes(), bytes);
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

TEST_F(RecoveryTest, ADamagedJournalIsKeptAndTheMatchResumesFromItsCheckpoint) {
  play_past_a_checkpoint();
  ASSERT_EQ(restart([&] { flip_a_byte(journal); }), How::from_checkpoint);
  expect_fallback_to_the_checkpoint();
}

TEST_F(RecoveryTest, SoItIsWhenNoFolderCanBeMadeForIt) {
  play_past_a_checkpoint();
  data.write("set-aside", "");
  ASSERT_EQ(restart([&] { flip_a_byte(journal); }), How::from_checkpoint);
  EXPECT_TRUE(fs::exists(journal.string() + ".unusable"));
}

TEST_F(RecoveryTest, SoIsAJournalOfAnotherSimulation) {
  play_past_a_checkpoint();
  ASSERT_EQ(restart([&] { rewrite_journal([](store::Entry& entry) { entry.simulation ^= 1U; }); }),
            How::from_checkpoint);
  expect_fallback_to_the_checkpoint();
}

TEST_F(RecoveryTest, SoIsOneThatGivesOtherHashes) {
  play_past_a_checkpoint();
  const auto forget_commands = [](store::Entry& entry) {
    if (entry.step) entry.step->commands.clear();
  };
  ASSERT_EQ(restart([&] { rewrite_journal(forget_commands); }), How::from_checkpoint);
  expect_fallback_to_the_checkpoint();
}

TEST_F(RecoveryTest, ADamagedCheckpointIsKeptAndLosesNothing) {
  play_past_a_checkpoint();
  const std::uint64_t hash = run->hash();
  const fs::path checkpoint = run->folder.checkpoint_path(kCheckpointTicks);
  ASSERT_EQ(restart([&] { flip_a_byte(checkpoint); }), How::exactly);
  EXPECT_EQ(run->hash(), hash);
  EXPECT_TRUE(fs::exists(shelf / checkpoint.filename()));
}

TEST_F(RecoveryTest, AMatchThatWasSuspendedLosesNothingToAnotherSimulation) {
  play_past_a_checkpoint();
  const std::uint64_t hash = run->hash();
  journal = run->folder.journal_path(run->tick());
  run->match->suspend();
  ASSERT_EQ(restart([&] { rewrite_journal([](store::Entry& entry) { entry.simulation ^= 1U; }); }),
            How::exactly);
  EXPECT_EQ(run->hash(), hash);
  rejoin();
  run->beat(60);
  EXPECT_EQ(restart(), How::exactly);
}

TEST_F(RecoveryTest, AMatchThatCrashesRecoveryTwiceIsSetAside) {
  const store::MatchFolder folder = run->folder;
  EXPECT_EQ(restart([&] { std::ignore = folder.begin_attempt(); }), How::exactly);
  EXPECT_EQ(restart([&] { std::ignore = folder.begin_attempt() + folder.begin_attempt(); }),
            How::set_aside);
  EXPECT_TRUE(store::MatchFolder::all_in(data.path()).empty());
  EXPECT_TRUE(fs::exists(shelf / "origin"));
}

TEST_F(RecoveryTest, OnAFullDiskPlayGoesOnAndAnswersSaySoUntilThereIsRoom) {
  if (!FullDisk::kCanBeMade) GTEST_SKIP() << "this system cannot limit the size of files";
  std::optional<FullDisk> full(std::in_place, fs::file_size(run->folder.journal_path(0)) + 9);
  const wire::Answer& answer = build();
  run->beat(kCheckpointTicks);
  const bool durable_after_a_failed_checkpoint = build().durable();
  full.reset();
  EXPECT_EQ(answer.refusal(), Refusal::Accepted);
  EXPECT_FALSE(answer.durable());
  EXPECT_FALSE(durable_after_a_failed_checkpoint);
  EXPECT_EQ(run->scribes.failing_matches, 1);
  EXPECT_GT(run->scribes.write_errors, 0);

  run->beat(kCheckpointTicks);
  EXPECT_TRUE(build().durable());
  EXPECT_EQ(run->scribes.failing_matches, 0);
  EXPECT_EQ(restart(), How::exactly);
  EXPECT_EQ(structures(), 3);
}

TEST_F(RecoveryTest, AMatchThatIsClosedLeavesNothingToResume) {
  run->room->close("");
  run->beat();
  EXPECT_TRUE(store::MatchFolder::all_in(data.path()).empty());
}

// Run it with --gtest_also_run_disabled_tests when a format gets a new version, and keep the old.
TEST_F(RecoveryTest, DISABLED_WriteAFixture) {
  play_past_a_checkpoint();
  run.reset();
  EXPECT_NO_THROW(
      fs::copy(data.path(), "tests/match/fixtures/data_new", fs::copy_options::recursive));
}

TEST(StoredMatch, OfVersion1Resumes) {
  const ScratchFolder data;
  data.copy_in("tests/match/fixtures/data_v1");
  StoredMatch run(data.path());
  const store::JournalFile journal = journal_at(run.folder.journal_path(kCheckpointTicks));
  EXPECT_EQ(journal.ending, store::Ending::clean);
  EXPECT_EQ(journal.entries.back().receipts.at(0).sequence, 3);

  // Only the same simulation can run the journal again.
  const bool same = journal.entries.front().simulation == store::simulation_version();
  ASSERT_EQ(run.recover(), same ? How::exactly : How::from_checkpoint);
  EXPECT_EQ(run.match->game().census().structures, same ? 3 : 1);
  EXPECT_NEAR(run.match->game().census().enemies, 150, 10);
  EXPECT_EQ(run.room->seats().at(0).name, "Ada");
}

}  // namespace
}  // namespace redoubt::match
