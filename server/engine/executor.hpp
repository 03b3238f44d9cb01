// Runs a graph of stages as one synchronous fork-join, and times every task.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "server/engine/graph.hpp"
#include "server/engine/schedule.hpp"
#include "server/engine/timing.hpp"
#include "shared/core/fork.hpp"

namespace redoubt::engine {

class Executor {
 public:
  using RunStage = std::function<void(std::size_t position, Fork& fork)>;

  Executor(Graph graph, RunStage run_stage);

  // The stages and the world must outlive the executor.
  template <class World>
  Executor(const std::vector<Stage<World>>& stages, World& world)
      : Executor(derive_graph({stages.begin(), stages.end()}),
                 [&stages, &world](std::size_t i, Fork& fork) { stages[i].run(world, fork); }) {}

  // Runs every stage once in the caller's oneTBB arena. The timing lasts until the next run.
  const TickTiming& run(const Schedule& schedule);

 private:
  void run_stage(std::size_t position, bool split);
  void run_overlapped(bool split);
  void add_up(const Schedule& schedule);

  Graph graph_;
  RunStage run_stage_;
  TickTiming timing_;
  std::vector<std::atomic<std::size_t>> waiting_;  // by stage: predecessors yet to finish
  std::vector<Duration> chain_;                    // by stage: the longest chain that ends with it
  std::uint64_t runs_ = 0;
};

}  // namespace redoubt::engine
