// For tests of the engine that use tower defense as their game.
#pragma once

#include <type_traits>

#include "server/game/registry.hpp"
#include "server/games/defense/defense.hpp"
#include "server/games/defense/hosted_game.hpp"
#include "server/games/defense/wire/actions.hpp"

namespace redoubt::defense {

inline game::Registry only_defense() { return game::Registry({&game_type()}); }

inline std::vector<game::RulesText> texts_of(std::string_view name_or_path) {
  return game_type().load_rules(name_or_path).value().texts;
}

inline const Game& simulation_of(const game::Game& hosted) {
  return dynamic_cast<const HostedGame&>(hosted).simulation();
}

inline const std::shared_ptr<const Level>& baked_of(const game::Level& level) {
  return dynamic_cast<const HostedLevel&>(level).baked();
}

inline game::Command to_engine(const Command& command) {
  const auto convert = [](const auto& action) -> decltype(game::Command::action) {
    if constexpr (requires { to_action(action); }) {
      return to_action(action);
    } else {
      return action;
    }
  };
  return {command.player, command.sequence, std::visit(convert, command.action)};
}

}  // namespace redoubt::defense
