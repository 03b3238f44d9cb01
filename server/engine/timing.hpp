// What the executor measured in one tick. Stages hold no timing code of their own.
#pragma once

#include <chrono>
#include <string_view>
#include <vector>

namespace redoubt::engine {

using Clock = std::chrono::steady_clock;
using Duration = Clock::duration;

// A stretch of one stage's work on one thread.
struct TaskTiming {
  Clock::time_point start;
  Clock::time_point end;
  int worker = 0;
};

struct StageTiming {
  std::string_view name;
  Duration wall{};  // from its start to its end
  Duration work{};  // the sum of its tasks
  Duration span{};  // its critical path: the time with unlimited threads
  std::vector<TaskTiming> tasks;

  void clear() {
    wall = work = span = {};
    tasks.clear();
  }
};

struct TickTiming {
  Duration wall{};
  Duration work{};
  Duration span{};
  std::vector<StageTiming> stages;  // in list order
};

}  // namespace redoubt::engine
