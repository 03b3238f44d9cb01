// Collects the timings of a match's next ticks, for a host who asked to see them.
#pragma once

#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "server/engine/timing.hpp"

namespace redoubt::match {

// It reports when it is destroyed, so whatever becomes of the match, it does so once.
class Tracer {
 public:
  using Report = std::function<void(std::vector<engine::TickTiming> ticks)>;

  Tracer(std::size_t ticks, Report report) : wanted_(ticks), report_(std::move(report)) {}
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  ~Tracer() { report_(std::move(ticks_)); }

  // True once it has all that it wants.
  [[nodiscard]] bool take(const engine::TickTiming& timing) {
    ticks_.push_back(timing);
    return ticks_.size() >= wanted_;
  }

 private:
  std::size_t wanted_;
  Report report_;
  std::vector<engine::TickTiming> ticks_;
};

}  // namespace redoubt::match
