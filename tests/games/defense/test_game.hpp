// A small match that a test can set up, command and inspect.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <vector>

#include "server/games/defense/game.hpp"
#include "server/games/defense/shapes.hpp"
#include "tests/support/terrains.hpp"

namespace redoubt::defense {

inline constexpr KindId kSoldier = 0;
inline constexpr KindId kTank = 1;
inline constexpr KindId kFlyer = 2;  // in the rules of those tests that add one
inline constexpr KindId kGun = 0;
inline constexpr KindId kCannon = 1;
inline constexpr KindId kWall = 2;

// Round numbers, rich players, a base that outlasts the test, and no waves.
Rules test_rules();
Wave wave_of(KindId kind, std::uint32_t count, float spread_s = 1);

Result<std::shared_ptr<const Level>> level_of(terrain::Terrain terrain, Vec2 base,
                                              const std::vector<Vec2>& spawns);

// 96 x 64 m of flat ground, with the spawn in the west and the base in the east.
inline constexpr Vec2 kSpawn{9, 33};
inline constexpr Vec2 kBase{87, 33};
inline constexpr int kFieldRows = 32;
std::shared_ptr<const Level> open_field();

Setup setup_of(Rules rules, std::shared_ptr<const Level> level = open_field());

class TestGame {
 public:
  // Players 0 and 1 are seated.
  explicit TestGame(const Setup& setup);

  [[nodiscard]] const State& state() const { return game.state(); }
  [[nodiscard]] std::vector<Soldier> soldiers() const;
  [[nodiscard]] std::size_t count(Role role) const;

  // Each of these runs one tick.
  CommandResult order(decltype(Command::action) action, PlayerId player = 0);
  std::vector<Refusal> order_all(const std::vector<Command>& commands);
  // Walls across the open field in this column, but for the rows of the gap.
  void wall_off(int column, int first_gap_row, int gap_rows);

  void run(Tick ticks);
  // Whether it came true within the time.
  [[nodiscard]] bool run_until(const std::function<bool()>& done, float seconds);
  void edit(const std::function<void(State&)>& change);

  Game game;
};

void add_soldier(State& state, const Level& level, Vec2 at, float health = 20);
void add_wreck(State& state, Vec2 at, float health);

}  // namespace redoubt::defense
