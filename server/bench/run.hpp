// One run of `redoubt bench`: a fresh scene in a pool of its own, ticked at full speed.
#pragma once

#include <cstdint>
#include <vector>

#include "server/bench/report.hpp"
#include "server/bench/scene.hpp"

namespace redoubt::bench {

struct BenchRun {
  SceneOptions scene;
  Tick ticks = 300;
  int threads = 1;
  engine::Schedule schedule = engine::kForkJoin;
  // If nonzero, the match is frozen and each tick only rebuilds this many navmesh tiles.
  std::uint32_t dirty_tiles = 0;
};

[[nodiscard]] std::string_view version();

// The keys that say where and how a run's figures were measured.
[[nodiscard]] nlohmann::ordered_json provenance_of(const BenchRun& run);

// `trace`, if given, gets every task of every tick.
[[nodiscard]] Result<BenchReport> measure(const BenchRun& run,
                                          std::vector<engine::TickTiming>* trace = nullptr);

}  // namespace redoubt::bench
