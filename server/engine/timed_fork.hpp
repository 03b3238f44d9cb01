// The Fork that one stage is given. It cuts the stage into timed tasks: the serial stretches
// between forks, and the pieces of each fork.
#pragma once

#include <span>

#include "server/engine/timing.hpp"
#include "shared/core/fork.hpp"

namespace redoubt::engine {

class TimedFork final : public Fork {
 public:
  // Without `split`, every fork runs on the calling thread.
  TimedFork(StageTiming& timing, bool split, Clock::time_point start);
  // Returns the stage's end time.
  Clock::time_point finish();

 private:
  void run(std::size_t count, Tasks tasks) override;
  Clock::time_point end_stretch();
  void count_side_by_side(std::span<const TaskTiming> tasks);

  StageTiming& timing_;
  bool split_;
  Clock::time_point stage_start_;
  Clock::time_point stretch_start_ = stage_start_;
};

}  // namespace redoubt::engine
