// `redoubt-baseline`: times the stock recipes that Redoubt's figures are compared with.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdio>

#include "loadtest/baseline/scenes.hpp"

namespace redoubt::baseline {
namespace {

constexpr int kBadInput = 1;
constexpr int kWrongCall = 2;
constexpr int kMaxAgents = 20'000;  // dtCrowd hangs at 25,000

int run(int argc, char** argv) {
  CLI::App program("Times stock Detour and Bullet on one thread, and prints JSON",
                   "redoubt-baseline");
  program.set_version_flag("--version", "redoubt-baseline " REDOUBT_VERSION);
  program.require_subcommand(1);
  CLI::App* horde = program.add_subcommand("horde", "One dtCrowd, mirrored in one Bullet world");
  CLI::App* stacks = program.add_subcommand("stacks", "Nine stacks of crates in one Bullet world");
  CLI::App* cars = program.add_subcommand("cars", "btRaycastVehicles in one Bullet world");
  int agents = 0;
  Tick ticks = 0;
  horde->add_option("N", agents, "Agents")->required()->check(CLI::Range(1, kMaxAgents));
  cars->add_option("N", agents, "Cars")->required()->check(CLI::Range(1, kMaxAgents));
  for (CLI::App* scene : {horde, stacks, cars}) {
    scene->add_option("TICKS", ticks, "Ticks to measure")
        ->required()
        ->check(CLI::Range(1, 100'000));
  }
  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? 0 : kWrongCall;
  }

  const auto run_agents = horde->parsed() ? run_horde : run_cars;
  const Result<Outcome> outcome = stacks->parsed() ? run_stacks(ticks) : run_agents(agents, ticks);
  if (!outcome) {
    fmt::print(stderr, "error: {}\n", outcome.error().message());
    return kBadInput;
  }
  const bench::Quantiles& ms = outcome->tick_ms;
  fmt::print(R"({{"tick_ms":{{"mean":{},"p50":{},"p99":{},"max":{}}},"bodies":{},"moving":{}}})"
             "\n",
             ms.mean, ms.p50, ms.p99, ms.max, outcome->bodies, outcome->moving);
  return 0;
}

}  // namespace
}  // namespace redoubt::baseline

int main(int argc, char** argv) { return redoubt::baseline::run(argc, argv); }
