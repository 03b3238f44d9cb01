#include "server/engine/timed_fork.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace redoubt::engine {
namespace {

// Enough for work stealing to balance uneven partitions; few enough that spawning and timing them
// is negligible.
constexpr std::size_t kMaxTasksPerFork = 64;

int this_worker() { return std::max(0, tbb::this_task_arena::current_thread_index()); }

}  // namespace

TimedFork::TimedFork(StageTiming& timing, bool split, Clock::time_point start)
    : timing_(timing), split_(split), stage_start_(start) {
  timing_.clear();
}

Clock::time_point TimedFork::finish() {
  const Clock::time_point end = end_stretch();
  timing_.wall = end - stage_start_;
  return end;
}

void TimedFork::run(std::size_t count, Tasks tasks) {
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

Clock::time_point TimedFork::end_stretch() {
  timing_.tasks.push_back({stretch_start_, Clock::now(), this_worker()});
  count_side_by_side(std::span(timing_.tasks).last(1));
  return timing_.tasks.back().end;
}

void TimedFork::count_side_by_side(std::span<const TaskTiming> tasks) {
  Duration longest{};
  for (const TaskTiming& task : tasks) {
    timing_.work += task.end - task.start;
    longest = std::max(longest, task.end - task.start);
  }
  timing_.span += longest;
}

}  // namespace redoubt::engine
