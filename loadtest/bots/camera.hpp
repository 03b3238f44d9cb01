// A client's square view of the map.
#pragma once

#include <cstdint>
#include <optional>

#include "loadtest/bots/bot.hpp"
#include "protocol/messages_generated.h"
#include "shared/core/vec.hpp"

namespace redoubt::loadtest {

class Camera {
 public:
  // Its home is that spawn, modulo their number, or the centre of a map that has none.
  Camera(const wire::MapInfo& map, float side_m, std::uint32_t spawn);

  // Moves for that long towards the target, or jumps home if there is none. False if it stayed.
  bool follow(const std::optional<ViewTarget>& target, float seconds = 1);
  [[nodiscard]] Vec2 min() const { return centre_ - half_; }
  [[nodiscard]] Vec2 max() const { return centre_ + half_; }

 private:
  [[nodiscard]] Vec2 clamp_to_map(Vec2 centre) const;

  Vec2 half_;
  Vec2 map_size_m_;
  Vec2 home_;
  Vec2 centre_;
};

}  // namespace redoubt::loadtest
