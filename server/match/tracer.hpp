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

  Tracer(std::size_t ticks, Report report) : wanted_(ticks), report_(std::move(report)) {}
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  ~Tracer() { report_(std::move(ticks_)); }

  // Returns true once enough ticks are collected.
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
