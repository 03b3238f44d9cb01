// The scene `rally`: a real match that never ends, with one player among the AI's cars.
#pragma once

#include <memory>
#include <vector>

#include "server/bench/scene.hpp"
#include "server/games/rally/game.hpp"

namespace redoubt::bench {

class RallyScene {
 public:
  // Bakes the map and plays until the cars are under way, in the caller's pool.
  [[nodiscard]] static Result<std::unique_ptr<RallyScene>> make(const SceneOptions& options);

  const engine::TickTiming& tick(const engine::Schedule& schedule);

  [[nodiscard]] const rally::Game& game() const { return *game_; }
  [[nodiscard]] std::uint64_t bytes_published() const {
    return game_->broadcaster().bytes_published();
  }

 private:
  NullSink sink_;
  std::unique_ptr<rally::Game> game_;
};

// Hills with a block for every ten cars. It grows with them, up to the largest size of a map.
[[nodiscard]] terrain::Map rally_field(std::uint32_t cars);

}  // namespace redoubt::bench
