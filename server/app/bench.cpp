// `redoubt bench`: runs the game's real tick as fast as possible.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <memory>
#include <nlohmann/json.hpp>

#include "server/app/subcommands.hpp"
#include "server/bench/metrics.hpp"
#include "server/bench/page.hpp"
#include "server/bench/sweep_report.hpp"
#include "server/games/rally/stages/stages.hpp"
#include "server/match/room.hpp"
#include "server/telemetry/trace.hpp"
#include "shared/core/file.hpp"
#include "shared/platform/cpu.hpp"

namespace redoubt::app {
namespace {

struct BenchOptions {
  bench::Sweep sweep{.base = {.threads = platform::usable_cpus()}};
  std::vector<std::string> axes;
  int rounds = 1;
  std::string svg;
  std::string html;
  std::string trace;
  bool json = false;
  bool graph = false;
  bool metrics_cost = false;
};

Result<> bench_once(const BenchOptions& options) {
  std::vector<engine::TickTiming> trace;
  const Result<bench::BenchReport> report =
      bench::measure(options.sweep.base, options.trace.empty() ? nullptr : &trace);
  if (!report) return fail(report.error());
  nlohmann::ordered_json json = bench::provenance_of(options.sweep.base);
  json.update(bench::to_json(*report));
  fmt::print("{}", options.json ? json.dump() + "\n" : bench::to_table(*report));
  if (options.trace.empty()) return {};
  return write_file(options.trace, telemetry::to_chrome_trace(trace));
}

Result<> bench_metrics(const BenchOptions& options) {
  const Result<bench::MetricsCost> cost = bench::measure_metrics_cost(options.sweep.base);
  if (!cost) return fail(cost.error());
  fmt::print("{}\n", describe(*cost, options.json));
  return {};
}

void announce(const bench::BenchRun& run) {
  const bool is_rally = run.scene.name == "rally";
  fmt::print(stderr, "running with {} {}, threads {}, schedule {}\n", is_rally ? "cars" : "enemies",
             is_rally ? run.scene.cars : run.scene.enemies, run.threads, run.schedule.name);
}

Result<> bench_page(const BenchOptions& options) {
  if (!std::filesystem::is_directory(std::filesystem::absolute(options.html).parent_path()))
    return fail(options.html, "its folder does not exist");
  return bench::compare_models(options.sweep.base, options.rounds, announce)
      .and_then([&](const bench::Comparison& comparison) {
        fmt::print("{}\n{}", bench::to_table(comparison.schedules, comparison.by_schedule),
                   bench::to_table(comparison.threads, comparison.by_threads));
        return write_file(options.html, bench::to_html(comparison));
      });
}

Result<> bench_sweep(const BenchOptions& options) {
  const auto points = bench::run_sweep(options.sweep, options.rounds, announce);
  if (!points) return fail(points.error());
  fmt::print("{}", options.json ? bench::to_json(*points).dump() + "\n"
                                : bench::to_table(options.sweep, *points));
  return bench::check_hashes(*points).and_then([&] {
    if (options.svg.empty()) return Result<>();
    return write_file(options.svg, bench::to_svg(options.sweep, *points, platform::usable_cpus()));
  });
}

void declare_scene(CLI::App& command, bench::SceneOptions& scene) {
  command.add_option("--scene", scene.name, "What to run")
      ->check(CLI::IsMember(
          std::vector<std::string>(bench::kSceneNames.begin(), bench::kSceneNames.end())));
  command.add_option("--enemies", scene.enemies, "Soldiers held alive")
      ->check(CLI::Range(0U, game::kMaxEnemies));
  command.add_option("--cars", scene.cars, "Cars in a rally")
      ->check(CLI::Range(1U, rally::kMaxCars));
  const auto add_count = [&](const char* flag, auto& count, int least, int most, const char* help) {
    command
        .add_option_function<std::uint32_t>(
            flag, [&count](std::uint32_t value) { count = value; }, help)
        ->check(CLI::Range(least, most));
  };
  add_count("--bodies", scene.bodies, 0, 100'000,
            "Rigid bodies kept awake (horde: enemies/20; siege: enemies/125), or tanks in the main "
            "wave of an assault (enemies/2000)");
  add_count("--towers", scene.towers, 0, 10'000,
            "Towers (siege: enemies/250; assault: enemies/100, up to 1,000)");
  add_count("--viewers", scene.viewers, 0, 10'000,
            "Viewers (siege and rally: 1; assault: 8); reports what the first decodes");
  add_count("--view", scene.view_m, 1, 100'000,
            "The side of their view in metres (enough for 10,000 enemies)");
  command
      .add_option("--density", scene.per_m2,
                  "Soldiers a square metre, by which a horde's or siege's field is sized")
      ->check(CLI::Range(0.01F, 50.0F));
  command.add_option("--seed", scene.seed, "Seed of the match");
  command
      .add_option("--map", scene.map, "A bundled map or a map file, in place of the scene's field")
      ->excludes("--density");
  command.add_option("--rules", scene.rules,
                     "Bundled rules or a rules file, whose kinds and script an assault takes on");
}

void declare_run(CLI::App& command, bench::BenchRun& run) {
  std::vector<std::string> schedules;
  schedules.reserve(engine::kSchedules.size());
  for (const engine::Schedule& schedule : engine::kSchedules) schedules.emplace_back(schedule.name);

  command.add_option("--ticks", run.ticks, "Ticks to measure")->check(CLI::Range(1, 100'000));
  command.add_option("--threads", run.threads, "Threads in the pool")
      ->check(CLI::Range(1, bench::kMaxBenchThreads));
  command
      .add_option_function<std::string>(
          "--schedule",
          [&run](const std::string& name) { run.schedule = engine::find_schedule(name).value(); },
          "How stages share the threads")
      ->default_str(std::string(run.schedule.name))
      ->check(CLI::IsMember(schedules));
  command
      .add_option("--dirty-tiles", run.dirty_tiles,
                  "Time the navmesh alone, rebuilding so many tiles in every tick")
      ->check(CLI::Range(0, 10'000));
}

void check_flags_suit_scene(const CLI::App& command, const bench::Sweep& sweep) {
  const bench::SceneOptions& scene = sweep.base.scene;
  const auto refuse = [&](std::initializer_list<const char*> flags) {
    for (const char* flag : flags) {
      if (command.count(flag) > 0)
        throw CLI::ValidationError(flag, "it does not apply to --scene " + scene.name);
    }
  };
  if (scene.name == "rally") {
    if (!sweep.enemies.empty()) throw CLI::ValidationError("--sweep: a rally has no enemies");
    refuse({"--enemies", "--bodies", "--towers", "--density", "--dirty-tiles", "--metrics-cost"});
  } else if (command.count("--cars") > 0) {
    throw CLI::ValidationError("--cars needs --scene rally");
  }
  if (scene.name == "stacks") refuse({"--density"});
  if (scene.name != "assault") return refuse({"--rules"});
  refuse({"--map", "--density", "--dirty-tiles", "--metrics-cost"});
  if (scene.viewers > match::kMaxSpectators)
    throw CLI::ValidationError("--viewers",
                               fmt::format("an assault has at most {}", match::kMaxSpectators));
}

// A page is for comparing, which needs several rounds and enough work to fork.
void set_page_defaults(const CLI::App& command, BenchOptions& options) {
  if (command.count("--rounds") == 0) options.rounds = 3;
  if (command.count("--enemies") == 0) options.sweep.base.scene.enemies = 100'000;
  if (command.count("--ticks") == 0) options.sweep.base.ticks = 90;
}

engine::Graph graph_of(const bench::SceneOptions& scene) {
  if (scene.name != "rally") return defense::Game::stage_graph();
  return engine::derive_graph({rally::tick_stages().begin(), rally::tick_stages().end()});
}

void declare_output(CLI::App& command, BenchOptions& options) {
  CLI::Option* sweep = command
                           .add_option("--sweep", options.axes,
                                       "Run once for each of threads, schedules or enemies; may "
                                       "list values, as in threads=1,2,8, and be given twice")
                           ->default_str("");
  command.add_option("--rounds", options.rounds, "Repeat the sweep, and keep each point's median")
      ->check(CLI::Range(1, 99));
  command.add_option("--svg", options.svg, "Draw the sweep in this file")->needs(sweep);
  CLI::Option* trace = command
                           .add_option("--trace", options.trace,
                                       "Write every task to this Chrome/Perfetto trace file")
                           ->excludes(sweep);
  CLI::Option* json = command.add_flag("--json", options.json, "Print JSON in place of a table");
  command
      .add_flag("--graph", options.graph, "Print the graph of stages as Mermaid, and run nothing")
      ->excludes(sweep, trace, json);
  command
      .add_flag("--metrics-cost", options.metrics_cost,
                "Report what timing and recording a tick add to it, and what a scrape takes")
      ->excludes("--sweep", "--trace", "--graph", "--dirty-tiles");

  command
      .add_option("--html", options.html,
                  "Compare the schedules and thread counts, and write this page (unless given: "
                  "100,000 enemies, 90 ticks and 3 rounds)")
      ->excludes("--sweep", "--trace", "--json", "--graph", "--metrics-cost");

  // An axis takes its default values from other flags, so it is read after them all.
  command.callback([&command, &options] {
    for (const std::string& axis : options.axes) {
      const Result<> added = bench::add_axis(options.sweep, axis);
      if (!added) throw CLI::ValidationError(added.error().message());
    }
    check_flags_suit_scene(command, options.sweep);
    if (!options.html.empty()) {
      set_page_defaults(command, options);
    } else if (options.axes.empty() && command.count("--rounds") > 0) {
      throw CLI::RequiresError("--rounds", "--sweep or --html");
    }
  });
}

}  // namespace

Job declare_bench(CLI::App& command) {
  auto options = std::make_shared<BenchOptions>();
  command.option_defaults()->always_capture_default();
  declare_scene(command, options->sweep.base.scene);
  declare_run(command, options->sweep.base);
  declare_output(command, *options);
  return [options]() -> Result<> {
    if (options->metrics_cost) return bench_metrics(*options);
    if (!options->html.empty()) return bench_page(*options);
    if (!options->graph)
      return options->axes.empty() ? bench_once(*options) : bench_sweep(*options);
    fmt::print("{}", engine::to_mermaid(graph_of(options->sweep.base.scene)));
    return {};
  };
}

}  // namespace redoubt::app
