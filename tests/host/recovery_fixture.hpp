// A stored match with one player, which a test can crash, damage and recover.
#pragma once

#include <gtest/gtest.h>

#include "shared/platform/disk.hpp"
#include "tests/host/stored_match.hpp"
#include "tests/support/scratch_folder.hpp"

namespace redoubt::host {

namespace fs = std::filesystem;
using How = Recovered::How;
using wire::Refusal;

inline store::JournalFile journal_at(const fs::path& path, Tick start) {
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

  // The commit log goes, as it does in time, since it would undo damage to the journal.
  How restart(const std::function<void()>& meanwhile = [] {}) {
    run.reset();
    fs::remove_all(data.path(store::kCommitLogFolder));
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
  fs::path set_aside = data.path("set-aside/abc");
  std::optional<match::JoinedClient> ada;
  std::string token;
  std::uint32_t sequence = 0;
};

}  // namespace redoubt::host
