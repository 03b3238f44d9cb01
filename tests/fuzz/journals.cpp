// Fuzzes what a recovery reads: journals, checkpoints, and the folder that holds them.
#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <random>

#include "server/store/match_folder.hpp"
#include "server/store/saved_match.hpp"
#include "shared/core/check.hpp"
#include "shared/core/hash.hpp"
#include "tests/fuzz/sealed_records.hpp"
#include "tests/fuzz/small_match.hpp"

namespace redoubt::fuzz {
namespace {

using namespace store;

constexpr Tick kStart = 900;

Result<JournalFile> parsed(std::string_view file) {
  return read_journal(Bytes(file.begin(), file.end()), kStart, "900.journal");
}

std::string written(std::span<const Entry> entries) {
  Bytes file = file_header(kJournalFormat);
  for (const Entry& entry : entries) append_entry(file, entry);
  return as_string(file);
}

// What running them again relies on: time goes forward, and never far without a word.
void check_runnable(std::span<const Entry> entries, std::uint64_t reached) {
  const auto run_to = [&](Tick tick) {
    REDOUBT_CHECK(tick >= reached && tick - reached <= kMaxMissingTicks);
    reached = tick;
  };
  for (const Entry& entry : entries) {
    if (entry.step) {
      run_to(entry.step->tick);
      ++reached;
    }
    if (entry.continues_at != 0) run_to(entry.continues_at);
    const RosterState roster_state = entry.roster_state.value_or(RosterState{});
    for (const Participant& each : roster_state.participants) {
      REDOUBT_CHECK(!each.is_seated() || each.seat < game::kMaxSeats);
    }
    for (const Receipt& receipt : entry.receipts) REDOUBT_CHECK(receipt.seat < game::kMaxSeats);
  }
}

bool read_file(std::string_view file) {
  const Result<JournalFile> journal = parsed(file);
  if (!accepted(journal) || journal->entries.empty()) return false;
  check_runnable(journal->entries, kStart);
  const std::string rewritten = written(journal->entries);
  for (const std::string_view same : {file.substr(0, journal->used_bytes), {rewritten}}) {
    const JournalFile again = parsed(same).value();
    REDOUBT_CHECK(written(again.entries) == rewritten);
  }
  return !journal->damaged_at && journal->used_bytes == file.size();
}

// A crash costs only the entries that it cut off. A flipped bit is noticed, and costs one entry.
void check_mishaps(const std::vector<Entry>& entries, std::uint32_t choice) {
  const std::string file = written(entries);
  const std::size_t at = kFileHeaderBytes + (choice / 8 % (file.size() - kFileHeaderBytes));
  for (const std::string& torn :
       {file.substr(0, at), file.substr(0, at).append(file.size() - at, 0)}) {
    const JournalFile cut = parsed(torn).value();
    REDOUBT_CHECK(file.starts_with(written(cut.entries)));
  }

  std::string flipped = file;
  flipped[at] = static_cast<char>(flipped[at] ^ (1 << (choice % 8)));
  const JournalFile rotten = parsed(flipped).value();
  REDOUBT_CHECK(rotten.damaged_at && rotten.entries.size() + 1 >= entries.size());
}

bool read_records(std::string_view bytes) {
  const auto mishap = take<std::uint32_t>(bytes);
  const std::string file = sealed(kJournalFormat, pieces_of(bytes));
  if (!read_file(file)) return false;
  check_mishaps(parsed(file)->entries, mishap);
  return true;
}

// The game's state, behind a right header.
bool read_checkpoint(std::string_view body) {
  Bytes file = defense::encode({});
  const std::uint64_t checksum = hash_bytes(std::as_bytes(std::span(body)));
  std::memcpy(&file[8], &checksum, sizeof checksum);
  file.resize(16);
  file.insert(file.end(), body.begin(), body.end());
  const Result<defense::Checkpoint> checkpoint = defense::decode_checkpoint(file);
  if (!accepted(checkpoint)) return false;
  // The input may have an earlier layout, so its own bytes need not come back.
  const Bytes again = defense::encode(*checkpoint);
  REDOUBT_CHECK(defense::encode(defense::decode_checkpoint(again).value()) == again);
  static const defense::Setup kSetup = defense::simulation_of(*small_game()).setup();
  return accepted(defense::check_fit(*checkpoint, kSetup));
}

Bytes in_battle() {
  const std::unique_ptr<game::Game> game = small_game();
  std::vector<game::Command> commands{{0, 1, game::Join{}},
                                      {0, 2, defense::to_action(defense::Build{1, {7, 6}})},
                                      {0, 3, game::Start{}}};
  for (int i = 0; i < 8; ++i) game->tick(std::exchange(commands, {}), engine::kSerial);
  return game->saved_state();
}

RosterState roster_state_of(std::size_t seats) {
  RosterState roster_state{.admission = {.bans = {{{"name bo"}}}}};
  for (std::size_t seat = 0; seat < seats; ++seat) {
    roster_state.participants.push_back({{"Ann", 3, "ab12", "cd34", "ann", "10.0.0.1"},
                                         ++roster_state.admission.last_id,
                                         Participant::Status::seated,
                                         static_cast<PlayerId>(seat)});
  }
  return roster_state;
}

// Mostly as the server writes one, but its ticks may go anywhere.
std::vector<Entry> forge_journal(Tick start, Tick next, std::string_view choices) {
  std::vector<Entry> entries{
      {defense::game_type().simulation_version() + (choose(choices, 15) / 15), start}};
  entries.back().tick += choose(choices, 15) / 15;
  for (Tick tick = start; !choices.empty();) {
    Entry& entry = entries.emplace_back();
    const auto has = take<std::uint8_t>(choices);
    if ((has & 3U) == 3) entry.roster_state = roster_state_of(choose(choices, 9));
    if ((has & 12U) != 0) entry.step = forge_step(tick += choose(choices), choices);
    if ((has & 48U) == 48) {
      entry.receipts = {{static_cast<PlayerId>(choose(choices, 8)), wire::Refusal::Occupied, 1, 2}};
    }
    if (has == UINT8_MAX) entry = {.continues_at = tick + choose(choices)};
  }
  if (next != 0) entries.push_back({.continues_at = next});
  return entries;
}

// Its name is always of one length, or the loops over it would make a seeded run unrepeatable.
std::string make_data_dir() {
  const std::filesystem::path folder = std::filesystem::temp_directory_path() /
                                       fmt::format("redoubt-fuzz-{:08x}", std::random_device{}());
  REDOUBT_CHECK(std::filesystem::create_directory(folder));
  return folder.string();
}

// A match's folder, which each input fills anew.
class CrashedFolder {
 public:
  CrashedFolder() {
    std::filesystem::create_directories(folder_.path());
    defense::Checkpoint state = defense::decode_checkpoint(small_game()->saved_state()).value();
    for (const Tick tick : kStarts) {
      state.state.progress.tick = tick;
      const auto encode = [&](game::Bytes& bytes) { defense::encode(state, bytes); };
      const Save save{{defense::game_type().simulation_version(), tick}, encode};
      REDOUBT_CHECK(
          folder_.write_checkpoint(tick, CheckpointEncoder().encode(save), 0).has_value());
      checkpoints_.push_back(fixture(folder_.checkpoint_path(tick).string()));
    }
  }
  CrashedFolder(const CrashedFolder&) = delete;
  CrashedFolder& operator=(const CrashedFolder&) = delete;
  ~CrashedFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(data_dir_, ignored);
  }

  // Each piece makes one file, and may spoil it.
  [[nodiscard]] bool read(std::string_view bytes) const {
    std::filesystem::remove_all(folder_.path());
    std::filesystem::create_directory(folder_.path());
    std::map<std::filesystem::path, std::string> files;
    for (std::string_view choices : pieces_of(bytes)) {
      const std::uint32_t i = choose(choices, kStarts.size() - 1);
      const std::uint32_t other = choose(choices, kStarts.size() - 1);
      const bool is_journal = choose(choices, 2) < 2;
      const std::uint32_t mishap = choose(choices, 7);
      const auto at = take<std::uint16_t>(choices);
      std::string& file = files[is_journal ? folder_.journal_path(kStarts[i])
                                           : folder_.checkpoint_path(kStarts[i])];
      file = is_journal ? written(forge_journal(kStarts[i], kStarts[other], choices))
                        : checkpoints_[mishap == 5 ? other : i];
      if (mishap == 6) file[at % file.size()] ^= 1;
      if (mishap == 7) file.resize(at % file.size());
    }
    for (const auto& [path, file] : files) std::ofstream(path, std::ios::binary) << file;

    const Result<SavedMatch> saved = read_saved_match(folder_, *small_game());
    if (!accepted(saved)) return false;
    for (const Error& loss : saved->losses) check_refusal(loss);
    for (const Error& bad : saved->bad_checkpoints) check_refusal(bad);
    for (const Part part : saved->unusable) REDOUBT_CHECK(files.contains(folder_.place(part)));
    check_runnable(saved->entries, saved->tick());
    REDOUBT_CHECK(saved->last.start >= saved->tick());
    REDOUBT_CHECK(
        files[folder_.journal_path(saved->last.start)].starts_with(as_string(saved->last.bytes)));
    return true;
  }

 private:
  static constexpr std::array<Tick, 5> kStarts{0, 400, 900, 1800, UINT32_MAX - 100};

  std::string data_dir_ = make_data_dir();
  MatchFolder folder_{data_dir_, "abc"};
  std::vector<std::string> checkpoints_;  // by start
};

bool read_folder(std::string_view bytes) {
  static const CrashedFolder kCrashedFolder;
  return kCrashedFolder.read(bytes);
}

}  // namespace

std::vector<Reader> readers() {
  using namespace std::string_literals;
  const std::vector<Entry> entries{
      {defense::game_type().simulation_version(), 900, roster_state_of(2)},
      {.step = Step{905,
                    true,
                    {{1, 1, defense::to_action(defense::Build{1, {2, 3}, 4.F})},
                     {1, 2, defense::to_action(defense::SetPriority{5, defense::Priority::first})},
                     {2, 3, defense::to_action(defense::Give{1, 6})}},
                    7},
       .receipts = {{1, wire::Refusal::Occupied, 1, 906, 5}}},
      {.step = Step{.tick = 929, .hash = 8}},
      {.continues_at = 1800}};
  const std::string file = written(entries);
  return {
      {"file", Form::binary, read_file, {file}},
      {"records", Form::tables, read_records, {"tear" + joined(payloads_of(file))}},
      {"checkpoint", Form::tables, read_checkpoint, {as_string(in_battle()).substr(16)}},
      {"folder",
       Form::binary,
       read_folder,
       {joined({"\0\1\0\0\0\0\0\0\x37\2\5"s, "\1\2\0\0\0\0\0\0\4\5"s, "\2\0\0\0\0\0\0\0\4\5"s,
                "\1\0\2\0\0\0"s, "\2\0\2\7\x20\0"s})}},
  };
}

}  // namespace redoubt::fuzz
