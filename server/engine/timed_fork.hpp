// The Fork that one stage is given. It cuts the stage into timed tasks: the serial stretches
// between forks, and the batches of each fork, which may fork in turn.
#pragma once

#include <vector>

#include "server/engine/timing.hpp"
#include "shared/core/fork.hpp"

namespace redoubt::engine {

// The tasks of one stage. Each worker writes a list of its own.
class TaskLog {
 public:
  // Call it in the arena that will run the tasks.
  void open();
  void add(Clock::time_point start, Clock::time_point end);
  void move_to(std::vector<TaskTiming>& tasks);

 private:
  struct alignas(64) List {
    std::vector<TaskTiming> tasks;
  };

  std::vector<List> by_worker_;
};

class TimedFork final : public Fork {
 public:
  struct Totals {
    Duration work{};
    Duration span{};
    Clock::time_point end;
  };

  TimedFork(TaskLog& log, Clock::time_point start) : log_(log), stretch_start_(start) {}

  Totals finish();

 private:
  void run(std::size_t count, Tasks tasks) override;

  TaskLog& log_;
  Totals totals_;
  Clock::time_point stretch_start_;
};

// The calling thread's number in its arena.
[[nodiscard]] int this_worker();

}  // namespace redoubt::engine
