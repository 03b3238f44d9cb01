#include "tests/games/defense/test_game.hpp"

#include <gmock/gmock.h>

namespace redoubt::defense {

Rules test_rules() {
  return {
      .name = "trial",
      .duration_s = 3600,
      .base_health = 100'000,
      .starting_credits = 100'000,
      .refund_share = 0.5F,
      .wreck_lifetime_s = 600,
      .enemies = {{.name = "soldier", .health = 20, .speed_mps = 3.6F, .bounty = 2, .damage = 5},
                  {.name = "tank",
                   .gait = Gait::vehicle,
                   .health = 100,
                   .armour = 5,
                   .speed_mps = 3.2F,
                   .bounty = 30,
                   .base_damage = 10,
                   .damage = 25,
                   .range_m = 10}},
      .structures = {{.name = "gun",
                      .cost = 60,
                      .health = 100,
                      .weapon = Weapon::gun,
                      .damage = 10,
                      .range_m = 16,
                      .reload_s = 0.2F},
                     {.name = "cannon",
                      .cost = 140,
                      .health = 300,
                      .weapon = Weapon::cannon,
                      .damage = 15,
                      .range_m = 28,
                      .min_range_m = 5,
                      .reload_s = 2,
                      .blast_radius_m = 4,
                      .blast_speed_mps = 11},
                     {.name = "wall", .cost = 10, .health = 100'000}}};
}

Wave wave_of(KindId kind, std::uint32_t count, float spread_s) {
  return {.spread_s = spread_s, .groups = {{kind, count}}};
}

Result<std::shared_ptr<const Level>> level_of(terrain::Terrain terrain, Vec2 base,
                                              const std::vector<Vec2>& spawns) {
  terrain::Map map{"trial", "trial.toml", std::move(terrain),
                   terrain::Marker{base, {}, "trial.toml:1"}};
  for (const Vec2 spawn : spawns) map.spawns.push_back({spawn, {}, "trial.toml:2"});
  SerialFork fork;
  return bake_level(std::move(map), fork);
}

std::shared_ptr<const Level> open_field() {
  static const auto level = level_of(terrain::flat_ground({96, 64}), kBase, {kSpawn}).value();
  return level;
}

Setup setup_of(Rules rules, std::shared_ptr<const Level> level) {
  return {std::move(level), std::make_shared<const Rules>(std::move(rules))};
}

TestGame::TestGame(const Setup& setup) : game(setup) {
  order_all({{0, 0, Join{}}, {1, 0, Join{}}});
}

std::vector<Soldier> TestGame::soldiers() const {
  std::vector<Soldier> all;
  for (const PartitionSoldiers& soldiers : state().horde.partitions) {
    for (std::size_t row = 0; row < soldiers.size(); ++row) all.push_back(soldiers.row(row));
  }
  return all;
}

std::size_t TestGame::count(Role role) const {
  return std::ranges::count(state().bodies.actors, role, &Actor::role);
}

CommandResult TestGame::order(decltype(Command::action) action, PlayerId player) {
  order_all({{player, 0, action}});
  return game.results().front();
}

std::vector<Refusal> TestGame::order_all(const std::vector<Command>& commands) {
  game.tick(commands, engine::kSerial);
  std::vector<Refusal> refusals;
  for (const CommandResult& result : game.results()) refusals.push_back(result.refusal);
  return refusals;
}

void TestGame::wall_off(int column, int first_gap_row, int gap_rows) {
  std::vector<Command> commands;
  for (int row = 0; row < kFieldRows; ++row) {
    if (row < first_gap_row || row >= first_gap_row + gap_rows)
      commands.push_back({0, 0, Build{kWall, {column, row}}});
  }
  EXPECT_THAT(order_all(commands), testing::Each(Refusal::none));
}

void TestGame::run(Tick ticks) {
  for (Tick i = 0; i < ticks; ++i) game.tick({}, engine::kSerial);
}

bool TestGame::run_until(const std::function<bool()>& done, float seconds) {
  for (Tick left = to_ticks(seconds); left > 0 && !done(); --left) run(1);
  return done();
}

void TestGame::edit(const std::function<void(State&)>& change) {
  Checkpoint checkpoint = game.save();
  change(checkpoint.state);
  ASSERT_TRUE(game.restore(std::move(checkpoint)));
}

void add_soldier(State& state, const Level& level, Vec2 at, float health) {
  state.horde.partitions[level.grid.at(at)].add(
      {state.ids.take(), kSoldier, at_height(at, 0), {}, health, health});
  ++state.totals.spawned;
}

void add_wreck(State& state, Vec2 at, float health) {
  state.bodies.add(
      {.id = state.ids.take(), .shape = shape::wreck, .position = at_height(at, kVehicleHalfM.y)},
      {.role = Role::wreck, .kind = kTank, .health = health, .max_health = health});
}

}  // namespace redoubt::defense
