// `redoubt bench`: runs the game's own tick flat out.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "server/app/bench_report.hpp"
#include "server/app/subcommands.hpp"
#include "server/engine/pool.hpp"
#include "server/telemetry/trace.hpp"
#include "shared/core/file.hpp"
#include "shared/platform/cpu.hpp"

namespace redoubt::app {
namespace {

struct BenchOptions {
  SceneOptions scene;
  Tick ticks = 300;
  int threads = platform::usable_cpus();
  std::string schedule{engine::kForkJoin.name};
  std::string trace;
  bool json = false;
};

Result<> bench(const BenchOptions& options) {
  const Result<std::unique_ptr<Scene>> scene = Scene::make(options.scene);
  if (!scene) return fail(scene.error());
  std::vector<engine::TickTiming> timings;
  const BenchReport report =
      measure(**scene, options.ticks, engine::find_schedule(options.schedule).value(),
              options.threads, timings, options.trace.empty() ? Keep::totals : Keep::tasks);
  fmt::print("{}", options.json ? to_json(report) : to_table(report));
  return options.trace.empty() ? Result<>()
                               : write_file(options.trace, telemetry::to_chrome_trace(timings));
}

}  // namespace

Job declare_bench(CLI::App& command) {
  auto options = std::make_shared<BenchOptions>();
  SceneOptions& scene = options->scene;
  std::vector<std::string> schedules;
  schedules.reserve(engine::kSchedules.size());
  for (const engine::Schedule& schedule : engine::kSchedules) schedules.emplace_back(schedule.name);

  command.option_defaults()->always_capture_default();
  command.add_option("--scene", scene.name, "What to run")
      ->check(CLI::IsMember(std::vector<std::string>(kSceneNames.begin(), kSceneNames.end())));
  command.add_option("--enemies", scene.enemies, "Soldiers held alive")
      ->check(CLI::Range(0U, game::kMaxEnemies));
  command
      .add_option_function<std::uint32_t>(
          "--bodies", [&scene](std::uint32_t count) { scene.bodies = count; },
          "Rigid bodies kept awake (horde: enemies/20; siege: enemies/125)")
      ->check(CLI::Range(0, 100'000));
  command
      .add_option_function<std::uint32_t>(
          "--towers", [&scene](std::uint32_t count) { scene.towers = count; },
          "Towers in a siege (enemies/250)")
      ->check(CLI::Range(0, 10'000));
  command.add_option("--ticks", options->ticks, "Ticks to measure")->check(CLI::Range(1, 100'000));
  command.add_option("--threads", options->threads, "Threads in the pool")
      ->check(CLI::Range(1, 256));
  command.add_option("--schedule", options->schedule, "How stages share the threads")
      ->check(CLI::IsMember(schedules));
  command.add_option("--seed", scene.seed, "Seed of the match");
  command.add_option("--map", scene.map,
                     "A bundled map or a map file, in place of the scene's field");
  command.add_option("--trace", options->trace,
                     "Write every task to this Chrome/Perfetto trace file");
  command.add_flag("--json", options->json, "Print JSON in place of a table");

  return [options] {
    Result<> result;
    engine::Pool(options->threads).run([&] { result = bench(*options); });
    return result;
  };
}

}  // namespace redoubt::app
