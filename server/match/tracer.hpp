// Collects the timings of a match's next ticks for the operator.
#pragma once

#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "server/engine/timing.hpp"

namespace redoubt::match {

// Reports from its destructor, so it reports exactly once whatever happens to the match.
class Tracer {
 public:
  using Report = std::function<void(std::vector<engine::TickTiming> ticks)>;

  // A vast horde has thousands in each tick, and a trace takes about 100 bytes for each.
  static constexpr std::size_t kMaxTasks = 500'000;

  Tracer(std::size_t ticks, Report report) : wanted_(ticks), report_(std::move(report)) {}
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  ~Tracer() { report_(std::move(ticks_)); }

  // Returns true once enough ticks are collected.
  [[nodiscard]] bool take(const engine::TickTiming& timing) {
    ticks_.push_back(timing);
    for (const engine::StageTiming& stage : timing.stages) tasks_ += stage.tasks.size();
    return ticks_.size() >= wanted_ || tasks_ >= kMaxTasks;
  }

 private:
  std::size_t wanted_;
  std::size_t tasks_ = 0;
  Report report_;
  std::vector<engine::TickTiming> ticks_;
};

}  // namespace redoubt::match
