#include "server/engine/executor.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <span>
#include <utility>

namespace redoubt::engine {
namespace {

// Enough for stealing to even out a lopsided horde; few enough that spawning and timing them is
// noise.
constexpr std::size_t kMaxTasksPerFork = 64;

int this_worker() { return std::max(0, tbb::this_task_arena::current_thread_index()); }

// The Fork that one stage is given. It cuts the stage into timed tasks: the serial stretches
// between forks, and the pieces of each fork.
class TimedFork final : public Fork {
 public:
  TimedFork(StageTiming& timing, bool split) : timing_(timing), split_(split) {
    timing_.tasks.clear();
    timing_.work = timing_.span = {};
  }

  void finish() { timing_.wall = end_stretch() - stage_start_; }

 private:
  void run(std::size_t count, Tasks tasks) override {
    if (!split_ || count == 1) {
      tasks(0, count);
      return;
    }
    end_stretch();
    const std::size_t pieces = std::min(count, kMaxTasksPerFork);
    timing_.tasks.resize(timing_.tasks.size() + pieces);
    const std::span<TaskTiming> timings = std::span(timing_.tasks).last(pieces);
    const auto run_piece = [&](std::size_t piece) {
      const Clock::time_point start = Clock::now();
      tasks(count * piece / pieces, count * (piece + 1) / pieces);
      timings[piece] = {start, Clock::now(), this_worker()};
    };
    tbb::parallel_for(std::size_t{0}, pieces, run_piece, tbb::simple_partitioner());
    count_side_by_side(timings);
    stretch_start_ = Clock::now();
  }

  Clock::time_point end_stretch() {
    timing_.tasks.push_back({stretch_start_, Clock::now(), this_worker()});
    count_side_by_side(std::span(timing_.tasks).last(1));
    return timing_.tasks.back().end;
  }

  void count_side_by_side(std::span<const TaskTiming> tasks) {
    Duration longest{};
    for (const TaskTiming& task : tasks) {
      timing_.work += task.end - task.start;
      longest = std::max(longest, task.end - task.start);
    }
    timing_.span += longest;
  }

  StageTiming& timing_;
  bool split_;
  Clock::time_point stage_start_ = Clock::now();
  Clock::time_point stretch_start_ = stage_start_;
};

}  // namespace

Executor::Executor(Graph graph, RunStage run_stage)
    : graph_(std::move(graph)),
      run_stage_(std::move(run_stage)),
      waiting_(graph_.size()),
      chain_(graph_.size()) {
  for (const Node& node : graph_) timing_.stages.push_back({.name = node.name});
}

const TickTiming& Executor::run(const Schedule& schedule) {
  const Clock::time_point start = Clock::now();
  ++runs_;
  if (schedule.overlap) {
    run_overlapped(schedule.split);
  } else if (schedule.shuffle) {
    for (const std::size_t i : shuffled_order(graph_, runs_)) run_stage(i, schedule.split);
  } else {
    for (std::size_t i = 0; i < graph_.size(); ++i) run_stage(i, schedule.split);
  }
  timing_.wall = Clock::now() - start;
  add_up(schedule);
  return timing_;
}

void Executor::run_stage(std::size_t position, bool split) {
  TimedFork fork(timing_.stages[position], split);
  run_stage_(position, fork);
  fork.finish();
}

void Executor::run_overlapped(bool split) {
  for (std::size_t i = 0; i < graph_.size(); ++i) waiting_[i] = graph_[i].after.size();

  tbb::task_group group;
  const auto start = [&](const auto& self, std::size_t position) -> void {
    group.run([&, position] {
      run_stage(position, split);
      for (const std::size_t next : graph_[position].before) {
        if (--waiting_[next] == 0) self(self, next);
      }
    });
  };
  for (std::size_t i = 0; i < graph_.size(); ++i) {
    if (graph_[i].after.empty()) start(start, i);
  }
  group.wait();
}

void Executor::add_up(const Schedule& schedule) {
  timing_.work = timing_.span = {};
  for (std::size_t i = 0; i < graph_.size(); ++i) {
    Duration wait = schedule.overlap ? Duration{} : timing_.span;
    for (const std::size_t earlier : graph_[i].after) wait = std::max(wait, chain_[earlier]);
    chain_[i] = wait + timing_.stages[i].span;
    timing_.span = std::max(timing_.span, chain_[i]);
    timing_.work += timing_.stages[i].work;
  }
}

}  // namespace redoubt::engine
