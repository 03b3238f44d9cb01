// The data sent to an inspecting client: stage timings and the game's debug lines.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "server/engine/timing.hpp"
#include "server/stream/broadcaster.hpp"

namespace redoubt::match {

class Diagnostics {
 public:
  void record(const engine::TickTiming& timing);
  [[nodiscard]] stream::SharedMessage message(std::span<const Vec3> lines) const;

 private:
  struct StageTime {
    std::string_view name;
    float ms = 0;
  };

  // Moving averages over about half a second, since some stages run only every other tick.
  float tick_ms_ = 0;
  std::vector<StageTime> stages_;
};

}  // namespace redoubt::match
