// The real journal and recovery on a simulated disk, through seeded schedules of play and faults.
// docs/testing.md says how to run more of them, or one.
#include <gtest/gtest.h>
#include <spdlog/spdlog.h>

#include <iterator>
#include <random>
#include <set>

#include "shared/core/secret.hpp"
#include "tests/host/stored_match.hpp"
#include "tests/support/simulated_disk.hpp"
#include "tests/support/variable.hpp"

namespace redoubt::host {
namespace {

using How = Recovered::How;
using Path = std::filesystem::path;
using Counts = std::map<std::string, int>;

// Each gift is another power of three, so a total shows how often each was applied.
constexpr int kGifts = 12;
constexpr int kWalls = 56;

struct SentCommand {
  std::size_t player = 0;
  PlayerId seat = 0;
  std::uint32_t sequence = 0;
  enum class Kind : std::uint8_t { build, sell, give } kind{};
  Cell cell;
  std::int32_t credits = 0;
  bool pending = true;    // it has had no durable answer, and is sent again after a restart
  bool promised = false;  // it was accepted, durably
  bool damaged = false;   // its record was
};
using Kind = SentCommand::Kind;

struct TestPlayer {
  std::optional<match::JoinedClient> client;
  std::string token;
  bool seat_is_promised = false;
};

class CrashSchedule {
 public:
  CrashSchedule(std::uint32_t seed, Catalog& catalog, Counts& counts)
      : random_(seed), disk_(seed), catalog_(catalog), counts_(counts) {}

  void run() {
    static const std::vector<game::RulesText> kRules = tank_rules();
    run_.emplace("data", catalog_, disk_).open(small_ground(), kRules);
    for (auto runs = 3 + (random_() % 6); runs > 0 && !testing::Test::HasFailure(); --runs) {
      if (!disk_.is_dead()) play();
      stop();
      if (!start(/*may_fail=*/runs > 1)) return;
    }
    check_that_it_heals();
  }

 private:
  bool one_in(std::uint32_t n) { return random_() % n == 0; }

  void play() {
    connect();
    const bool slow_disk = one_in(4);
    const Tick to_checkpoint = game::kCheckpointTicks - (run_->tick() % game::kCheckpointTicks);
    if (one_in(25) && to_checkpoint > 20) {
      run_->update(to_checkpoint - 10);
      ++counts_["runs up to a periodic checkpoint"];
    }
    if (one_in(2)) disk_.die_after(static_cast<int>(random_() % 30));
    for (auto updates = random_() % 80; updates > 0 && !disk_.is_dead(); --updates) {
      if (one_in(60)) disk_.set_full(one_in(2));
      if (one_in(400)) damage_a_file(/*is_in_use=*/true);
      while (one_in(10)) send_a_command();
      run_->update_alone();
      while (one_in(slow_disk ? 8 : 2)) ManualWorkers::run_one(run_->workers.checkpoints);
      while (slow_disk ? one_in(8) : !one_in(4)) ManualWorkers::run_one(run_->workers.writes);
      take_answers();
    }
  }

  // By a drain, which may be cut short, or at once. Then the power may go, and files rot.
  void stop() {
    if (!disk_.is_dead() && one_in(2)) {
      if (one_in(2)) disk_.die_after(static_cast<int>(random_() % 18));
      if (one_in(8)) disk_.set_full(true);
      run_->drain();
      ++counts_[disk_.is_dead() ? "deaths in a drain" : "drains"];
    }
    take_answers();
    for (TestPlayer& player : players_) player.client.reset();
    run_.reset();
    disk_.revive();
    if (one_in(2)) cut_the_power();
    while (one_in(4)) damage_a_file(/*is_in_use=*/false);
  }

  void cut_the_power() {
    const std::set<Tick> before = starting_points();
    const bool left_a_hole = disk_.cut_power();
    std::ranges::set_difference(starting_points(), before, std::inserter(pruned_, pruned_.end()));
    if (const auto journals = contents().journals; left_a_hole && !journals.empty()) {
      latest_damaged_journal_ = journals.back();
    }
    ++counts_["power cuts"];
  }

  // False if there is no match to go on with.
  bool start(bool may_fail) {  // NOLINT(misc-no-recursion): once
    disk_.set_full(may_fail && one_in(8));
    if (may_fail && one_in(5)) disk_.die_after(static_cast<int>(random_() % 14));
    if (store::find_stored_matches("data", disk_).value().empty()) {
      EXPECT_FALSE(has_promises()) << "the match has gone";
      return false;
    }
    const std::set<Tick> starts = starting_points();
    const Tick newest = starts.empty() ? 0 : *starts.rbegin();
    // Both checkpoints that were kept are damaged then, and they had the only copies.
    if (pruned_.contains(newest)) {
      latest_damaged_journal_ = std::max(latest_damaged_journal_.value_or(0), newest);
      for (SentCommand& command : sent_) command.damaged = true;
    }
    const bool has_origin = flips_in("origin") < 2;
    const How how = run_.emplace("data", catalog_, disk_).recover();
    if (how == How::set_aside) {
      EXPECT_TRUE(starts.empty() || !has_origin) << "the match was set aside";
      ++counts_["set aside"];
      return false;
    }
    if (how == How::interrupted) {  // the journals could not be mended
      EXPECT_TRUE(may_fail);
      ++counts_["starts that waited for a sound disk"];
      run_.reset();
      disk_.revive();
      if (one_in(2)) cut_the_power();
      return start(/*may_fail=*/false);
    }
    ++counts_[how == How::exactly ? "exact recoveries" : "inexact recoveries"];
    EXPECT_TRUE(how == How::exactly || latest_damaged_journal_ >= newest);
    loss_was_reported_ = how == How::with_losses;
    check_commands();
    check_seats();
    if (one_in(2)) run_->workers.run_all();
    if (disk_.is_dead()) ++counts_["deaths in a recovery"];
    return true;
  }

  void connect() {
    for (TestPlayer& player : players_) {
      player.client.emplace(*run_->room, match::Client{.token = player.token});
    }
    run_->update_alone();
    for (std::size_t i = 0; i < players_.size(); ++i) {
      players_[i].token = players_[i].client->token();
      sequence_ = std::max(sequence_, welcome_of(i).last_sequence());
    }
    for (const SentCommand& command : sent_) {
      if (command.pending) post(command);
    }
    if (run_->state().progress.phase == defense::Phase::preparing) {
      EXPECT_TRUE(
          run_->room->post(players_[0].client->id, ++sequence_, match::Move(game::Start{})));
    }
  }

  void send_a_command() {
    const std::size_t player = random_() % players_.size();
    SentCommand command{player, welcome_of(player).player(), ++sequence_};
    const std::vector<defense::Structure>& walls = run_->state().structures.list;
    const auto own = std::ranges::find(walls, command.seat, &defense::Structure::owner);
    if (one_in(3) && count_of(Kind::give) < kGifts) {
      command.kind = Kind::give;
      command.credits = 1;
      for (int i = count_of(Kind::give); i > 0; --i) command.credits *= 3;
    } else if (one_in(4) && own != walls.end() && !has_sale(own->cell)) {
      command.kind = Kind::sell;
      command.cell = own->cell;
    } else if (const int built = count_of(Kind::build); built < kWalls) {
      command.cell = {2 + (built % 28), 2 + (built / 28)};
    } else {
      return;
    }
    post(sent_.emplace_back(command));
  }

  void post(const SentCommand& command) {
    match::Move move = match::build_at(command.cell);
    if (command.kind == Kind::sell) move = defense::to_action(defense::Sell{wall_at(command.cell)});
    if (command.kind == Kind::give) {
      move = defense::to_action(
          defense::Give{welcome_of(1 - command.player).player(), command.credits});
    }
    EXPECT_TRUE(run_->room->post(players_[command.player].client->id, command.sequence, move));
  }

  void take_answers() {
    for (TestPlayer& player : players_) {
      if (!player.client) continue;
      match::RecordingLink& link = *player.client->link;
      for (const wire::Answer* answer : link.all<wire::Answer>()) {
        const auto command = std::ranges::find(sent_, answer->sequence(), &SentCommand::sequence);
        ++counts_[answer->durable() ? "durable answers" : "other answers"];
        if (!answer->durable() || command == sent_.end()) continue;
        player.seat_is_promised = true;
        command->pending = false;
        command->promised = answer->refusal() == wire::Refusal::Accepted;
      }
      std::erase_if(link.messages, [](const stream::SharedMessage& message) {
        return flatbuffers::GetRoot<wire::ServerMessage>(message->data())->body_as_Answer() !=
               nullptr;
      });
    }
  }

  void damage_a_file(bool is_in_use) {
    const std::vector<Path> files = disk_.files_under("data/matches");
    if (files.empty()) return;
    const Path& path = files[random_() % files.size()];
    const store::Bytes bytes = disk_.read(path).value();
    if (bytes.empty()) return;
    const bool is_journal = path.extension() == ".journal";
    const bool whole_file = !is_in_use && path.has_extension() && one_in(6);
    const std::size_t bit = random_() % (8 * bytes.size());
    if (is_journal) {
      const auto start = static_cast<Tick>(std::stoul(path.stem().string()));
      latest_damaged_journal_ = std::max(latest_damaged_journal_.value_or(0), start);
      for (const auto& [payload, end] : store::scan_records(bytes).records) {
        const std::size_t begin = end - payload.size() - store::kRecordHeaderBytes;
        if (whole_file || (begin <= bit / 8 && bit / 8 < end))
          excuse(*store::unpack_entry(payload));
      }
      if (whole_file) excuse_patches_of(start);
    }
    const int earlier_flips = flips_in(path.filename());
    if (!whole_file) {
      disk_.flip_bit(path, bit);
    } else {
      one_in(2) ? disk_.empty(path) : disk_.lose(path);
    }
    damaged_[path.filename()] = {disk_.read(path).value_or(store::Bytes{}), earlier_flips + 1};
    ++counts_[whole_file ? "files emptied or lost" : "bits flipped"];
  }

  [[nodiscard]] store::MatchFolder folder() { return {"data", "abc", disk_}; }
  [[nodiscard]] store::MatchFolder::Contents contents() { return folder().contents().value(); }

  // Since the file was last written.
  [[nodiscard]] int flips_in(const Path& name) {
    const auto found = damaged_.find(name);
    const Result<store::Bytes> bytes = disk_.read(folder().path() / name);
    return found != damaged_.end() && bytes && *bytes == found->second.first ? found->second.second
                                                                             : 0;
  }

  // The ticks that a recovery can start from.
  [[nodiscard]] std::set<Tick> starting_points() {
    std::set<Tick> ticks;
    if (disk_.exists(folder().journal_path(0))) ticks.insert(0);
    for (const Tick tick : contents().checkpoints) {
      if (flips_in(folder().checkpoint_path(tick).filename()) == 0) ticks.insert(tick);
    }
    return ticks;
  }

  // They are of no use without the start of their journal.
  void excuse_patches_of(Tick start) {
    for (const Path& segment : disk_.files_under("data/commit-log")) {
      const store::Bytes file = disk_.read(segment).value();
      for (const auto& record : store::scan_records(file).records) {
        const store::Bytes aligned(record.payload.begin(), record.payload.end());
        const auto* patch = store::verified<stored::JournalPatch>(aligned);
        if (patch == nullptr || patch->journal_start() != start) continue;
        store::Bytes journal = store::file_header(store::kJournalFormat);
        journal.insert(journal.end(), patch->bytes()->begin(), patch->bytes()->end());
        for (const auto& entry : store::scan_records(journal).records)
          excuse(*store::unpack_entry(entry.payload));
      }
    }
  }

  void excuse(const store::Entry& entry) {
    seats_were_damaged_ = seats_were_damaged_ || entry.roster_state;
    for (const store::Receipt& receipt : entry.receipts) {
      const auto command = std::ranges::find(sent_, receipt.sequence, &SentCommand::sequence);
      if (command != sent_.end()) command->damaged = true;
    }
  }

  void check_commands() {
    std::int64_t given = 0;
    std::int64_t built = 0;
    for (const defense::Player& seat : run_->state().players.seats) {
      given += seat.given;
      built += seat.built;
    }
    for (SentCommand& command : sent_) {
      bool applied = wall_at(command.cell) == kNoEntity;
      if (command.kind == Kind::give) {
        EXPECT_LT(given / command.credits % 3, 2) << command.sequence << " was applied twice";
        applied = given / command.credits % 3 == 1;
      } else if (command.kind == Kind::build) {
        applied = !applied || has_sale(command.cell);
        built -= applied ? 1 : 0;
      }
      // A sale that was lost with its wall's build would show only once that is sent again.
      const bool may_be_lost = command.kind == Kind::sell && command.damaged && loss_was_reported_;
      if (may_be_lost) command.promised = false;
      if (applied || !command.promised) continue;
      command.promised = false;
      EXPECT_TRUE(command.damaged) << command.sequence << " was lost";
      EXPECT_TRUE(loss_was_reported_) << command.sequence << " was lost in silence";
      ++counts_["commands lost with their only copy"];
    }
    EXPECT_LE(built, 0) << "a build was applied twice";
  }

  void check_seats() {
    const std::vector<match::Participant> all = run_->room->roster().participants;
    for (std::size_t i = 0; i < players_.size(); ++i) {
      TestPlayer& player = players_[i];
      if (std::ranges::count(all, digest_of(player.token), &match::Participant::token_digest) > 0)
        continue;
      EXPECT_TRUE(!player.seat_is_promised || (seats_were_damaged_ && loss_was_reported_));
      player = {};
      for (SentCommand& command : sent_) command.pending = command.pending && command.player != i;
    }
  }

  // On a sound disk the match is durable again, and no draft or damaged map is left.
  void check_that_it_heals() {
    if (testing::Test::HasFailure()) return;
    connect();
    run_->update(2);
    EXPECT_TRUE(run_->ask(*players_[0].client, ++sequence_, match::Chat{"hello"}).durable());
    EXPECT_TRUE(run_->folder.read_map(small_ground().packed->digest));
    for (const Path& file : disk_.files_under("data/matches")) {
      EXPECT_NE(file.extension(), store::kDraftExtension) << file;
    }
  }

  [[nodiscard]] const wire::Welcome& welcome_of(std::size_t player) const {
    return players_[player].client->link->last<wire::Welcome>();
  }
  [[nodiscard]] int count_of(Kind kind) const {
    return static_cast<int>(std::ranges::count(sent_, kind, &SentCommand::kind));
  }
  [[nodiscard]] bool has_sale(Cell cell) const {
    return std::ranges::any_of(sent_, [&](const SentCommand& each) {
      return each.kind == Kind::sell && each.cell == cell;
    });
  }
  [[nodiscard]] bool has_promises() const {
    return std::ranges::any_of(players_, &TestPlayer::seat_is_promised);
  }
  [[nodiscard]] EntityId wall_at(Cell cell) const {
    const std::vector<defense::Structure>& walls = run_->state().structures.list;
    const auto found = std::ranges::find(walls, cell, &defense::Structure::cell);
    return found == walls.end() ? kNoEntity : found->id;
  }

  std::mt19937 random_;
  match::SimulatedDisk disk_;
  Catalog& catalog_;
  Counts& counts_;
  std::optional<StoredMatch> run_;
  std::array<TestPlayer, 2> players_;
  std::vector<SentCommand> sent_;
  std::uint32_t sequence_ = 0;  // one series for both players
  std::optional<Tick> latest_damaged_journal_;
  std::set<Tick> pruned_;  // starting points that a power cut brought back, maybe without journals
  std::map<Path, std::pair<store::Bytes, int>>
      damaged_;  // by name: its bytes, and the count of flips
  bool seats_were_damaged_ = false;
  bool loss_was_reported_ = false;  // by the latest recovery
};

TEST(CrashSchedules, LoseNoDurableCommandAndApplyNoneTwice) {
  const std::uint32_t first = number_in_variable("REDOUBT_TEST_SEED", 1);
  const std::uint32_t schedules = number_in_variable("REDOUBT_TEST_SCHEDULES", 300);
  spdlog::set_level(schedules == 1 ? spdlog::level::info : spdlog::level::off);
  Catalog catalog{defense::only_defense()};
  catalog.add_loaded_map(small_ground(), {});
  Counts counts;
  for (std::uint32_t seed = first; seed < first + schedules && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("REDOUBT_TEST_SEED={}", seed));
    CrashSchedule(seed, catalog, counts).run();
  }
  spdlog::set_level(spdlog::level::info);
  for (const auto& [what, count] : counts) fmt::print("{:>8} {}\n", count, what);
  EXPECT_GE(counts["durable answers"], schedules / 2);
}

}  // namespace
}  // namespace redoubt::host
