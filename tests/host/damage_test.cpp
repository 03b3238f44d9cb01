// Recovery from files that are damaged, missing or of another simulation, and from a full disk.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <fstream>

#include "tests/host/recovery_fixture.hpp"
#include "tests/support/full_disk.hpp"

namespace redoubt::host {
namespace {

void from_another_simulation(store::Entry& entry) { entry.simulation *= 3; }

// In the middle, unless told otherwise.
void flip_a_byte(const fs::path& path, std::optional<std::uintmax_t> at = {}) {
  std::fstream file(path, std::ios::binary | std::ios::in | std::ios::out);
  const auto middle = static_cast<std::streamoff>(at.value_or(fs::file_size(path) / 2));
  const int byte = file.seekg(middle).get();
  file.seekp(middle).put(static_cast<char>(~byte));
}

TEST_F(RecoveryTest, ATornLastRecordIsDropped) {
  play_past_a_checkpoint();
  EXPECT_EQ(restart([&] { fs::resize_file(journal, fs::file_size(journal) - 3); }), How::exactly);
  EXPECT_EQ(structures(), 2);
  rejoin();
  build();
  EXPECT_EQ(restart(), How::exactly);
  EXPECT_EQ(structures(), 3);
  EXPECT_FALSE(fs::exists(set_aside));
}

TEST_F(RecoveryTest, ADamagedEntryIsReportedAndCostsOnlyItself) {
  play_past_a_checkpoint();
  const store::Bytes bytes = store::local_file_system().read(journal).value();
  const auto records = store::scan_records(bytes).records;
  const auto first_build = std::ranges::find_if(records, [](const auto& record) {
    return !store::unpack_entry(record.payload)->receipts.empty();
  });
  ASSERT_EQ(restart([&] { flip_a_byte(journal, first_build->end - 9); }), How::with_losses);
  EXPECT_TRUE(fs::exists(set_aside / journal.filename()));
  expect_it_to_go_on_with(2);
}

TEST_F(RecoveryTest, DamageToTheLastEntryIsNotTakenForATornEnd) {
  play_past_a_checkpoint();
  ASSERT_EQ(restart([&] { flip_a_byte(journal, fs::file_size(journal) - 9); }), How::with_losses);
  expect_it_to_go_on_with(2);
}

TEST_F(RecoveryTest, TheCommitLogRestoresWhatAJournalHadNotSynced) {
  play_past_a_checkpoint();
  run.reset();
  const store::Bytes bytes = store::local_file_system().read(journal).value();
  fs::resize_file(journal, store::scan_records(bytes).records.front().end);
  ASSERT_EQ(run.emplace(data.path(), catalog).recover(), How::exactly);
  EXPECT_EQ(structures(), 3);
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

TEST_F(RecoveryTest, ADamagedCheckpointIsKeptAndLosesNothing) {
  play_past_a_checkpoint();
  const std::uint64_t hash = run->hash();
  const fs::path checkpoint = run->folder.checkpoint_path(game::kCheckpointTicks);
  ASSERT_EQ(restart([&] { flip_a_byte(checkpoint); }), How::exactly);
  EXPECT_EQ(run->hash(), hash);
  EXPECT_TRUE(fs::exists(set_aside / checkpoint.filename()));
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

}  // namespace
}  // namespace redoubt::host
