// Tower defense as a game of the engine.
#pragma once

#include <memory>

#include "server/game/game.hpp"
#include "server/games/defense/setup.hpp"

namespace redoubt::defense {

[[nodiscard]] const game::GameType& game_type();

class HostedLevel final : public game::Level {
 public:
  explicit HostedLevel(std::shared_ptr<const defense::Level> baked);

  [[nodiscard]] const std::shared_ptr<const defense::Level>& baked() const { return baked_; }

  [[nodiscard]] Result<std::unique_ptr<game::Game>> create_game(
      const game::Settings& settings) const override;
  [[nodiscard]] std::vector<std::vector<Vec3>> roads() const override;
  [[nodiscard]] Result<game::Status> play_with_bots(const game::Settings& settings, int players,
                                                    const std::stop_token& stop) const override;

 private:
  [[nodiscard]] Result<Setup> setup_for(const game::Settings& settings) const;

  std::shared_ptr<const defense::Level> baked_;
};

}  // namespace redoubt::defense
