// Three scenes of `redoubt bench`, simulated on one thread as the libraries' tutorials suggest.
#pragma once

#include <chrono>
#include <utility>
#include <vector>

#include "server/bench/report.hpp"
#include "shared/core/ids.hpp"
#include "shared/core/result.hpp"

namespace redoubt::baseline {

struct Outcome {
  bench::Quantiles tick_ms;
  int bodies = 0;  // that fall and collide
  int moving = 0;  // agents, or else bodies, that do more than 1 m/s at the end
};

// One dtCrowd steers every agent, and one Bullet world mirrors them as kinematic capsules.
[[nodiscard]] Result<Outcome> run_horde(int agents, Tick ticks);

// The bodies and substeps of our own `stacks`, in one Bullet world.
[[nodiscard]] Result<Outcome> run_stacks(Tick ticks);

// The cars and the ground of our own `rally`, in one Bullet world. Each car drives at a fixed
// point, with no paths, flags, blocks or crates.
[[nodiscard]] Result<Outcome> run_cars(int cars, Tick ticks);

template <class Step>
bench::Quantiles time_ticks(Tick ticks, const Step& step) {
  std::vector<double> ms(ticks);
  for (double& tick_ms : ms) {
    const engine::Clock::time_point start = engine::Clock::now();
    step();
    tick_ms = bench::to_ms(engine::Clock::now() - start);
  }
  return bench::quantiles_of(std::move(ms));
}

}  // namespace redoubt::baseline
