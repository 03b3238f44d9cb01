// What a client that inspects a match is shown: where its ticks' time goes, and its navmesh.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "server/engine/timing.hpp"
#include "server/stream/broadcaster.hpp"
#include "server/nav/mesh.hpp"

namespace redoubt::match {

// 36 kB, which leaves a client's queue short of congestion.
inline constexpr std::size_t kMaxNavmeshEdges = 1500;

class Diagnostics {
 public:
  void record(const engine::TickTiming& timing);
  // With the edges of the tiles that are nearest the middle of the view.
  [[nodiscard]] stream::SharedMessage message(const nav::Mesh& mesh, stream::View view) const;

 private:
  struct StageTime {
    std::string_view name;
    float ms = 0;
  };

  // Means that decay over about half a second, since some stages work only in every other tick.
  float tick_ms_ = 0;
  std::vector<StageTime> stages_;
};

}  // namespace redoubt::match
