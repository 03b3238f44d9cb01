// One run of a server that stores a single match, whose updates and writes come when the test says
// so.
#pragma once

#include <deque>

#include "server/host/recovery.hpp"
#include "server/store/folder_storage.hpp"
#include "server/store/match_folder.hpp"
#include "shared/core/file.hpp"
#include "tests/match/match_fixture.hpp"

namespace redoubt::host {

struct ManualWorkers final : store::JournalWorkers {
  using JournalWorkers::JournalWorkers;

  void post_commit(Job job) override { writes.push_back(std::move(job)); }
  void post_write(Job job) override { writes.push_back(std::move(job)); }
  void post_checkpoint(Job job) override { checkpoints.push_back(std::move(job)); }

  // Returns false if no job was waiting.
  static bool run_one(std::deque<Job>& jobs) {
    if (jobs.empty()) return false;
    const Job job = std::move(jobs.front());
    jobs.pop_front();
    job();
    return true;
  }

  void run_all() {
    while (run_one(writes) || run_one(checkpoints)) {
    }
  }

  std::deque<Job> writes;
  std::deque<Job> checkpoints;
};

inline std::vector<game::RulesText> tank_rules() {
  return {{"tanks", read_file("tests/match/fixtures/tanks.toml", kMebibyte).value()}};
}

// Destroying it is a crash. Its catalog may be empty, and the map then comes from storage.
struct ServerRun {
  ServerRun(store::Storage& storage, Catalog& maps) : catalog(maps), workers(storage) {}

  void open(const LoadedMap& ground, const std::vector<game::RulesText>& rules,
            std::optional<std::uint32_t> enemies = {}) {
    open(std::make_shared<match::Room>(match::MatchConfig{.id = "abc", .opener = "192.0.2.1"}),
         ground, rules, enemies);
  }

  void open(std::shared_ptr<match::Room> opened, const LoadedMap& ground,
            const std::vector<game::RulesText>& rules, std::optional<std::uint32_t> enemies = {}) {
    room = std::move(opened);
    store::Origin origin{room->config().id, 0, "field", ground.packed->digest, rules, 7, enemies};
    origin.game = ground.level->type().name();
    const auto journal = std::make_shared<store::Journal>(
        workers, workers.storage().add_match(origin.match_id, ""), ground.level->type(), now);
    journal->begin(origin, ground.packed, room->roster_state());
    match = std::make_unique<match::Match>(
        room, ground.level->create_game(origin.settings()).value(), services(journal));
    match->open();
  }

  Recovered::How recover(const std::shared_ptr<const store::MatchStore>& stored) {
    const Result<store::UnreadyMatches> unready = workers.storage().prepare_recovery();
    if (!unready || !unready->empty()) return Recovered::How::interrupted;
    const auto make_services = [this](const auto&, const auto&, auto journal, auto) {
      return services(std::move(journal));
    };
    Recovered recovered =
        Recovery(catalog, pool, workers, make_services, [this] { return now; }).recover(stored, {});
    room = std::move(recovered.room);
    match = std::move(recovered.match);
    return recovered.how;
  }

  // Runs an update without running the journal's writes.
  match::NextAction update_alone() {
    now += kTickPeriod;
    const match::NextAction need = match->poll(now);
    if (need == match::NextAction::tick) match->tick(engine::kSerial);
    return need;
  }

  void update(Tick times = 1) {
    for (Tick i = 0; i < times; ++i) update_alone();
    workers.run_all();
  }

  void drain() {
    match->suspend();
    workers.run_all();
    workers.storage().close();
  }

  const wire::Answer& ask(const match::JoinedClient& client, std::uint32_t sequence,
                          const match::Action& action) {
    EXPECT_TRUE(room->post(client.id, sequence, action));
    update();
    return client.link->last<wire::Answer>();
  }

  [[nodiscard]] const defense::State& state() const {
    return defense::simulation_of(match->game()).state();
  }
  [[nodiscard]] Tick tick() const { return state().progress.tick; }
  [[nodiscard]] std::uint64_t hash() const { return match->game().state_hash(); }

  match::Services services(std::shared_ptr<store::Journal> journal) {
    return {[](const platform::Job&) {}, [this](const match::Outcome& ending) { outcome = ending; },
            match::MatchPersistence(std::move(journal), nullptr)};
  }

  Catalog& catalog;
  engine::Pool pool{1};
  ManualWorkers workers;
  std::optional<match::Outcome> outcome;
  std::shared_ptr<match::Room> room;
  std::unique_ptr<match::Match> match;
  Clock::time_point now{std::chrono::hours(1)};
};

struct InFolder {
  static constexpr std::uint64_t kSegmentBytes = 2048;  // so that short tests fill several

  store::FolderStorage storage;
  store::MatchFolder folder;
};

struct StoredMatch : InFolder, ServerRun {
  StoredMatch(const std::filesystem::path& data_dir, Catalog& maps,
              store::FileSystem& files = store::local_file_system(), const std::string& id = "abc")
      : InFolder{store::FolderStorage(data_dir, files, kSegmentBytes), {data_dir, id, files}},
        ServerRun(storage, maps) {}

  Recovered::How recover() { return ServerRun::recover(storage.add_match(folder.match_id(), "")); }
};

inline const LoadedMap& small_ground() {
  static const LoadedMap ground = [] {
    SerialFork fork;
    return load_for(defense::game_type(), match::small_field(), fork).value();
  }();
  return ground;
}

}  // namespace redoubt::host
