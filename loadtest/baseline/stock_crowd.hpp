// One dtCrowd on a tiled navmesh of a flat field with boxes on it. Its agents walk to the centre.
#pragma once

#include <DetourCrowd.h>
#include <DetourNavMesh.h>

#include <span>

#include "shared/core/vec.hpp"

namespace redoubt::baseline {

inline constexpr float kFieldM = 512;
inline constexpr float kBoxHalfM = 2;
inline constexpr float kAgentRadiusM = 0.4F;
inline constexpr float kAgentHeightM = 1.8F;

class StockCrowd {
 public:
  StockCrowd(std::span<const Vec2> boxes, std::span<const Vec2> agents);

  void tick();
  [[nodiscard]] Vec2 position(int agent);
  [[nodiscard]] Vec2 velocity(int agent);

 private:
  void add_agents(std::span<const Vec2> agents);

  dtNavMesh mesh_;
  dtCrowd crowd_;
};

}  // namespace redoubt::baseline
