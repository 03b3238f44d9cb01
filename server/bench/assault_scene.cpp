#include "server/bench/assault_scene.hpp"

#include <algorithm>
#include <cmath>
#include <future>
#include <set>
#include <stdexcept>

#include "server/bench/assault_plan.hpp"
#include "server/engine/pool.hpp"
#include "server/games/defense/defense.hpp"
#include "server/games/defense/hosted_game.hpp"
#include "server/games/defense/wire/actions.hpp"
#include "server/host/catalog.hpp"
#include "server/host/pacer.hpp"
#include "server/match/match.hpp"
#include "server/replay/archive.hpp"
#include "server/replay/folder_store.hpp"
#include "server/store/folder_storage.hpp"
#include "shared/core/check.hpp"
#include "shared/platform/deferred_stop.hpp"
#include "shared/platform/temporary_folder.hpp"

namespace redoubt::bench {
namespace {

constexpr std::uint32_t kAssaultViewers = 8;
constexpr std::uint32_t kUsualTowers = 1000;
// About what a browser shows when a match opens.
constexpr float kNearViewM = 130;
constexpr std::size_t kBuildsPerTick = 24;
constexpr std::size_t kRepairsPerSecond = 16;

// The horde has jammed when its average soldier stands this densely, or when it packs no closer.
constexpr float kJammedPerM2 = 4.5F;
constexpr float kLeastPacking = 1.03F;
constexpr Tick kLongestWarmUpTicks = to_ticks(300);

// Passes on the snapshots, if there is someone to pass them to.
struct BenchLink final : match::Link {
  explicit BenchLink(stream::MessageSink* snapshots) : sink(snapshots) {}

  void send(stream::SharedMessage message) override {
    if (sink == nullptr) return;
    const auto* root = flatbuffers::GetRoot<wire::ServerMessage>(message->data());
    if (root->body_type() == wire::ServerBody::Snapshot) sink->send(std::move(message));
  }
  [[nodiscard]] bool congested() const override { return false; }
  void dismiss(wire::Farewell /*reason*/, std::string_view /*why*/) override {}

  stream::MessageSink* sink;
};

AssaultSize size_of(const SceneOptions& options) {
  return {options.enemies, options.bodies.value_or(options.enemies / 2000),
          options.towers.value_or(std::min(kUsualTowers, options.enemies / 100))};
}

}  // namespace

struct AssaultScene::Parts {
  Result<> open(const SceneOptions& scene_options);
  void seat_viewers();
  void warm_up();
  void update(const engine::Schedule& schedule);
  void order(const match::Move& move);
  void mend_fort(std::size_t most);
  void move_cameras();
  // Waits for the journal and the checkpoints that are under way.
  [[nodiscard]] store::JournalHealth finish_writing() const;

  [[nodiscard]] const defense::Game& game() const { return hosted->simulation(); }
  [[nodiscard]] Tick now() const { return game().state().progress.tick; }

  SceneOptions options;
  // Each of these is used by those after it.
  std::optional<platform::DeferredStop> stop;  // until the folder is removed
  std::unique_ptr<platform::TemporaryFolder> folder;
  std::optional<store::FolderStorage> storage;
  std::unique_ptr<store::JournalWorkers> journal_workers;
  std::shared_ptr<store::Journal> journal;
  std::optional<replay::FolderStore> replays;
  std::optional<replay::Archive> archive;
  platform::WorkerThread queries;
  std::shared_ptr<match::Room> room;
  std::optional<match::Match> match;
  defense::HostedGame* hosted = nullptr;

  std::vector<defense::Build> fort;
  float fort_reach_m = 0;
  match::ClientId player = 0;
  std::uint32_t sequence = 0;
  std::vector<match::ClientId> viewers;
  engine::TickTiming timing;
  std::uint64_t warm_up_checkpoints = 0;
};

Result<> AssaultScene::Parts::open(const SceneOptions& scene_options) {
  options = scene_options;
  const AssaultSize size = size_of(options);
  const game::GameType& type = defense::game_type();
  engine::PoolFork fork;
  const Result<host::LoadedMap> map = host::load_for(type, assault_field(size), fork);
  if (!map) return fail(map.error());
  const Result<std::vector<game::RulesText>> rules = assault_rules(size, options.rules);
  if (!rules) return fail(rules.error());
  const store::Origin origin{.match_id = "assault",
                             .map = "assault",
                             .map_digest = map->packed->digest,
                             .rules = *rules,
                             .seed = options.seed};
  Result<std::unique_ptr<game::Game>> created = map->level->create_game(origin.settings());
  if (!created) return fail(created.error());
  hosted = &dynamic_cast<defense::HostedGame&>(**created);
  fort = plan_fort(size, flat(game().setup().level->base), *game().setup().rules);
  fort_reach_m = bench::fort_reach_m(size);

  stop.emplace();
  auto made = platform::TemporaryFolder::make("redoubt-bench");
  if (!made) return fail(made.error());
  folder = std::move(*made);
  replays.emplace(folder->path() / replay::kReplayFolder);
  archive.emplace(*replays, replay::ArchiveOptions{UINT32_MAX});
  journal_workers = store::start_journal_threads(storage.emplace(folder->path()));
  journal = std::make_shared<store::Journal>(
      *journal_workers, storage->add_match(origin.match_id, ""), type, engine::Clock::time_point());
  room = std::make_shared<match::Room>(match::MatchConfig{.id = origin.match_id});
  match.emplace(room, std::move(*created),
                match::Services{[this](platform::Job job) { queries.post(std::move(job)); },
                                {},
                                {journal, archive->record(origin, map->packed, std::nullopt)}});
  match->open();
  journal->begin(origin, map->packed, room->roster_state());
  return {};
}

// The first viewer is the player. With no viewers, it plays with its view off the map.
void AssaultScene::Parts::seat_viewers() {
  const auto enter = [&](stream::MessageSink* sink, bool spectator) {
    return room->enter({std::make_shared<BenchLink>(sink), "", spectator}).value();
  };
  const std::uint32_t count = options.viewers.value_or(kAssaultViewers);
  player = enter(count > 0 ? options.first_viewer : nullptr, /*spectator=*/false);
  room->set_view(player, {{-2, -2}, {-1, -1}});
  if (count > 0) viewers.push_back(player);
  while (viewers.size() < count) viewers.push_back(enter(nullptr, /*spectator=*/true));
}

// It ends just before a checkpoint, so that even a short run has one.
void AssaultScene::Parts::warm_up() {
  for (std::size_t built = 0; built < fort.size(); built += kBuildsPerTick) {
    for (const defense::Build& build :
         std::span(fort).subspan(built, std::min(kBuildsPerTick, fort.size() - built)))
      order(defense::to_action(build));
    update(engine::kForkJoin);
  }
  order(game::Start{});

  const defense::State& state = game().state();
  for (float last_per_m2 = 0;;) {
    do {
      update(engine::kForkJoin);
    } while ((now() + kTicksPerSecond / 2) % game::kCheckpointTicks != 0);
    if (state.progress.elapsed < to_ticks(kAssaultEntryS)) continue;
    const float per_m2 = density_of(state.horde).mean_per_m2;
    const bool is_packed = per_m2 >= kJammedPerM2 || per_m2 < last_per_m2 * kLeastPacking;
    if (is_packed || now() >= kLongestWarmUpTicks) break;
    last_per_m2 = per_m2;
  }
  warm_up_checkpoints = finish_writing().checkpoints_written;
}

store::JournalHealth AssaultScene::Parts::finish_writing() const {
  const auto written = std::make_shared<std::promise<void>>();
  const std::future<void> done = written->get_future();
  journal->when_durable(std::chrono::hours(1), [this, written](bool /*durable*/) {
    journal_workers->post_checkpoint([written] { written->set_value(); });
  });
  done.wait();
  return journal_workers->health({});
}

// The match's clock follows its ticks, so that nothing depends on how fast they run.
void AssaultScene::Parts::update(const engine::Schedule& schedule) {
  if (platform::DeferredStop::is_requested()) throw std::runtime_error("interrupted");
  if (now() % kTicksPerSecond == 0) move_cameras();
  if (now() % kTicksPerSecond == kTicksPerSecond / 3 && hosted->status().has_started())
    mend_fort(kRepairsPerSecond);

  const engine::Clock::time_point start = engine::Clock::now();
  std::ignore = match->poll(engine::Clock::time_point(now() * host::kTickPeriod));
  const engine::TickTiming* stages = match->tick(schedule);
  const engine::Duration wall = engine::Clock::now() - start;
  REDOUBT_CHECK(stages != nullptr);
  if (hosted->status().is_over()) {
    throw std::runtime_error("the match ended too soon to be measured. " +
                             std::string(hosted->script_error()));
  }
  timing = *stages;
  timing.wall = wall;
}

void AssaultScene::Parts::order(const match::Move& move) {
  REDOUBT_CHECK(room->post(player, ++sequence, move));
}

// It rebuilds what has fallen. If nothing has, it sells a wall of the maze, to rebuild next time.
void AssaultScene::Parts::mend_fort(std::size_t most) {
  const std::vector<defense::Structure>& structures = game().state().structures.list;
  if (structures.size() == fort.size()) {
    const auto wall =
        std::ranges::find_if(structures.rbegin(), structures.rend(), [&](const auto& each) {
          return game().setup().rules->structures[each.kind].weapon == defense::Weapon::none;
        });
    if (wall != structures.rend()) order(defense::to_action(defense::Sell{wall->id}));
    return;
  }
  std::set<Cell> standing;
  for (const defense::Structure& structure : structures) standing.insert(structure.cell);
  for (const defense::Build& build : fort) {
    if (standing.contains(build.cell)) continue;
    order(defense::to_action(build));
    if (--most == 0) return;
  }
}

// Every fourth sees the whole map. The first watches the gate, and the others circle the fort.
void AssaultScene::Parts::move_cameras() {
  constexpr float kPanMps = 8;
  const defense::Level& level = *game().setup().level;
  for (std::size_t i = 0; i < viewers.size(); ++i) {
    const float turn =
        static_cast<float>(i) + (static_cast<float>(now()) * kTickSeconds * kPanMps / fort_reach_m);
    const Vec2 offset = i == 0 ? Vec2{} : Vec2{std::cos(turn), std::sin(turn)} * fort_reach_m;
    const float side_m =
        options.view_m.value_or(i % 4 == 3 ? 2 * level.terrain->size_m.x : kNearViewM);
    const Vec2 half{side_m / 2, side_m / 2};
    const Vec2 focus = flat(level.base) + offset;
    room->set_view(viewers[i], {focus - half, focus + half, /*overview=*/true});
  }
}

Result<std::unique_ptr<AssaultScene>> AssaultScene::make(const SceneOptions& options) {
  auto scene = std::make_unique<AssaultScene>();
  if (const Result<> opened = scene->parts_->open(options); !opened) return fail(opened.error());
  scene->parts_->seat_viewers();
  scene->parts_->warm_up();
  return scene;
}

AssaultScene::AssaultScene() : parts_(std::make_unique<Parts>()) {}

AssaultScene::~AssaultScene() = default;

const engine::TickTiming& AssaultScene::tick(const engine::Schedule& schedule) {
  parts_->update(schedule);
  return parts_->timing;
}

const defense::Game& AssaultScene::game() const { return parts_->game(); }

std::uint64_t AssaultScene::bytes_published() const {
  return parts_->hosted->broadcaster().bytes_published();
}

AssaultTotals AssaultScene::totals() const {
  const defense::Game& played = game();
  const std::vector<defense::Structure>& structures = played.state().structures.list;
  const auto is_tower = [&](const defense::Structure& each) {
    return played.setup().rules->structures[each.kind].shoots();
  };
  const store::JournalHealth storage = parts_->finish_writing();
  return {.density = density_of(played.state().horde),
          .towers = static_cast<std::size_t>(std::ranges::count_if(structures, is_tower)),
          .structures = structures.size(),
          .vehicles = static_cast<std::size_t>(std::ranges::count(
              played.state().bodies.actors, defense::Role::vehicle, &defense::Actor::role)),
          .checkpoints = storage.checkpoints_written - parts_->warm_up_checkpoints,
          .storage_errors = storage.write_errors + parts_->archive->write_errors()};
}

}  // namespace redoubt::bench
