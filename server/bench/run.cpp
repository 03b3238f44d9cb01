#include "server/bench/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "server/bench/assault_scene.hpp"
#include "server/bench/rally_scene.hpp"
#include "server/bench/tiles.hpp"
#include "server/bench/viewer.hpp"
#include "server/engine/pool.hpp"
#include "shared/platform/machine.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::bench {
namespace {

struct Timings {
  bool keep_tasks = false;  // only a trace needs them, and a long run has millions
  std::vector<engine::TickTiming> ticks;

  void add(const engine::TickTiming& tick) {
    for (engine::StageTiming& stage : ticks.emplace_back(tick).stages) {
      if (!keep_tasks) stage.tasks = std::vector<engine::TaskTiming>();
    }
  }
};

BenchReport play(auto& scene, const BenchRun& run, BenchViewer& viewer, Timings& timings) {
  const defense::Game& game = scene.game();
  const defense::Totals before = game.state().totals;
  const std::uint64_t bytes_before = scene.bytes_published();
  defense::EntityCounts least{.enemies = SIZE_MAX, .bodies_awake = SIZE_MAX};
  for (Tick tick = 0; tick < run.ticks; ++tick) {
    timings.add(scene.tick(run.schedule));
    const defense::EntityCounts entity_counts = game.entity_counts();
    least.enemies = std::min(least.enemies, entity_counts.enemies);
    least.bodies_awake = std::min(least.bodies_awake, entity_counts.bodies_awake);
    viewer.catch_up(game);
  }

  BenchReport report = summarise(timings.ticks, run.threads);
  report.enemies_min = least.enemies;
  report.bodies_awake_min = least.bodies_awake;
  const defense::Totals& after = game.state().totals;
  report.totals = {.kills = after.kills - before.kills,
                   .arrivals = after.arrivals - before.arrivals,
                   .shots = after.shots - before.shots,
                   .blasts = after.blasts - before.blasts,
                   .tiles_rebuilt = after.tiles_rebuilt - before.tiles_rebuilt};
  report.bytes_published = scene.bytes_published() - bytes_before;
  report.reception = viewer.reception();
  return report;
}

Result<BenchReport> carve(const defense::Game& game, const BenchRun& run, Timings& timings) {
  const PartitionId tiles = game.setup().level->grid.count();
  if (run.dirty_tiles > tiles)
    return fail("--dirty-tiles", fmt::format("the map has only {} tiles", tiles));
  TileChurn churn(game, run.dirty_tiles);
  for (Tick tick = 0; tick < run.ticks; ++tick) timings.add(churn.tick(run.schedule));
  BenchReport report = summarise(timings.ticks, run.threads);
  report.totals.tiles_rebuilt = churn.tiles_rebuilt();
  return report;
}

BenchReport drive(RallyScene& scene, const BenchRun& run, Timings& timings) {
  const rally::State& state = scene.game().state();
  const rally::Progress before = state.progress;
  const std::uint64_t bytes_before = scene.bytes_published();
  std::size_t least_awake = SIZE_MAX;
  for (Tick tick = 0; tick < run.ticks; ++tick) {
    timings.add(scene.tick(run.schedule));
    const std::size_t crates = std::ranges::count(state.crates.list, false, &physics::Body::asleep);
    least_awake = std::min(least_awake, state.vehicles.size() + crates);
  }

  BenchReport report = summarise(timings.ticks, run.threads);
  report.bodies_awake_min = least_awake;
  RallyTotals totals{state.vehicles.size(), state.progress.captures - before.captures,
                     state.progress.car_contacts - before.car_contacts};
  for (const physics::Vehicle& car : state.vehicles) {
    totals.speed_mps += glm::length(car.body.velocity) / static_cast<double>(totals.cars);
  }
  report.rally = totals;
  report.bytes_published = scene.bytes_published() - bytes_before;
  report.state_hash = scene.game().state_hash();
  return report;
}

Result<BenchReport> play_assault(const SceneOptions& options, const BenchRun& run,
                                 BenchViewer& viewer, Timings& timings) {
  const Result<std::unique_ptr<AssaultScene>> scene = AssaultScene::make(options);
  if (!scene) return fail(scene.error());
  BenchReport report = play(**scene, run, viewer, timings);
  report.state_hash = (*scene)->game().state_hash();
  if (report.assault.emplace((*scene)->totals()).storage_errors == 0) return report;
  return fail("assault", "the match could not be stored, so its times would be too good",
              "set TMPDIR to a folder with more room");
}

Result<BenchReport> measure_in_pool(const BenchRun& run, Timings& timings) {
  if (run.scene.name == "rally") {
    return RallyScene::make(run.scene).map(
        [&](const auto& scene) { return drive(*scene, run, timings); });
  }
  // Decoding between ticks disturbs the caches, so it is done only when viewers are asked for.
  BenchViewer viewer;
  SceneOptions options = run.scene;
  if (options.viewers) options.first_viewer = &viewer;
  if (options.name == "assault") return play_assault(options, run, viewer, timings);
  const Result<std::unique_ptr<Scene>> scene = Scene::make(options);
  if (!scene) return fail(scene.error());

  const defense::Game& game = (*scene)->game();
  Result<BenchReport> report =
      run.dirty_tiles > 0 ? carve(game, run, timings) : play(**scene, run, viewer, timings);
  if (report) report->state_hash = game.state_hash();
  return report;
}

}  // namespace

std::string_view version() { return REDOUBT_VERSION; }

nlohmann::ordered_json provenance_of(const BenchRun& run) {
  const platform::Machine machine = platform::this_machine();
  return {{"version", version()},     {"cpu", machine.cpu},      {"cores", machine.cores},
          {"system", machine.system}, {"scene", run.scene.name}, {"seed", run.scene.seed},
          {"ticks", run.ticks}};
}

Result<BenchReport> measure(const BenchRun& run, std::vector<engine::TickTiming>* trace) {
  Timings timings{.keep_tasks = trace != nullptr};
  Result<BenchReport> report;
  engine::Pool(run.threads).run([&] { report = measure_in_pool(run, timings); });
  if (report) report->peak_rss_mb = static_cast<double>(platform::peak_rss_bytes()) / 1e6;
  if (trace != nullptr) *trace = std::move(timings.ticks);
  return report;
}

}  // namespace redoubt::bench
