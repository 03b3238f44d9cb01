// Runs a list of stages as one synchronous fork-join, under any schedule, and times every task.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "server/engine/graph.hpp"
#include "server/engine/schedule.hpp"
#include "server/engine/side_thread.hpp"
#include "server/engine/timed_fork.hpp"
#include "server/engine/timing.hpp"
#include "shared/core/fork.hpp"

namespace redoubt::engine {

class Executor {
 public:
  using RunStage = std::function<void(std::size_t position, Fork& fork)>;

  Executor(const std::vector<Declaration>& stages, RunStage run_stage);

  // The stages and the world must outlive the executor.
  template <class World>
  Executor(const std::vector<Stage<World>>& stages, World& world)
      : Executor({stages.begin(), stages.end()},
                 [&stages, &world](std::size_t i, Fork& fork) { stages[i].run(world, fork); }) {}

  // Runs every stage once in the caller's oneTBB arena. The timing lasts until the next run.
  const TickTiming& run(const Schedule& schedule);

 private:
  // The stages that a tick waits for.
  struct Plan {
    std::vector<std::size_t> order;  // of positions in the list
    Graph graph;
  };

  static Plan make_plan(const std::vector<Declaration>& stages, Publishing publishing);
  // Returns the stage's end time.
  Clock::time_point run_stage(std::size_t position, bool split, StageTiming& timing,
                              Clock::time_point start = Clock::now());
  void run_overlapped(const Plan& plan, bool split);
  void prompt_side_thread();
  void add_up(const Plan& plan, bool overlap);

  std::vector<Plan> plans_;  // by Publishing
  RunStage run_stage_;
  TickTiming timing_;
  std::vector<TaskLog> logs_;                      // by stage
  std::vector<std::atomic<std::size_t>> waiting_;  // by stage: predecessors yet to finish
  std::vector<Duration> chain_;                    // by stage: the longest chain that ends with it
  std::uint64_t runs_ = 0;
  StageTiming side_timing_;
  std::optional<SideThread> side_thread_;  // last, since it uses the others
};

}  // namespace redoubt::engine
