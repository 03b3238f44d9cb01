// Bots for `redoubt simulate`. They see what a client sees, and issue only player commands.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "server/games/defense/build_preview.hpp"
#include "server/games/defense/game.hpp"
#include "shared/core/random.hpp"

namespace redoubt::defense {

enum class Style : std::uint8_t {
  idle,   // starts the match, and watches
  spam,   // one type of tower, beside the routes
  mixed,  // walls round the base to lengthen the routes, and every type of tower
};
inline constexpr std::array<std::string_view, 3> kStyleNames{"idle", "spam", "mixed"};

// All the bots of one match. The seed determines their preferences and skill.
class Team {
 public:
  Team(const Setup& setup, Style style, int players);

  [[nodiscard]] std::span<const Command> next_commands(const Game& game);

 private:
  void choose_spending_shares(Style style);
  void plan_maze();
  void build_maze(const State& state);
  void spend(const State& state, PlayerId player);
  [[nodiscard]] KindId most_wanted(const State& state) const;
  void choose(const State& state, PlayerId player);
  [[nodiscard]] const WatchedArea* area_to_hold(const State& state) const;
  [[nodiscard]] Cell choose_site(const StructureKind& kind);
  [[nodiscard]] Cell site_in(const WatchedArea& area);
  [[nodiscard]] Cell site_among_towers(const State& state, const StructureKind& kind);
  void order(PlayerId player, decltype(Command::action) action);

  Setup setup_;
  int players_;
  Random random_;
  BuildPreview preview_;
  std::vector<float> spending_shares_;  // share of spending, by buildable kind
  int sites_compared_ = 1;
  std::size_t towers_before_upgrades_ = 0;  // of one kind, for one player
  std::vector<Cell> maze_;                  // in order of building
  std::vector<Vec2> ground_route_;          // points of all the routes, near enough to defend
  std::vector<Vec2> air_route_;
  std::vector<Command> commands_;
  std::uint32_t sequence_ = 0;
};

}  // namespace redoubt::defense
