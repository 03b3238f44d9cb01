#include "server/store/simulation_version.hpp"

#include <cmath>
#include <vector>

#include "server/game/game.hpp"

namespace redoubt::store {
namespace {

// Raise it with any change to what the same commands do.
constexpr std::uint64_t kRevision = 2;
constexpr Tick kBattleTicks = 4 * kTicksPerSecond;

terrain::Map rolling_field() {
  constexpr int kCorners = 17;
  terrain::Map map{.name = "trial", .base = terrain::Marker{{27, 16}}, .spawns = {{{5, 16}}}};
  map.terrain = {.size_m = {32, 32}, .ground = {kCorners, kCorners, 2}};
  for (int i = 0; i < kCorners * kCorners; ++i) {
    map.terrain.ground.heights_m.push_back(0.1F * std::sin(static_cast<float>(i)));
  }
  return map;
}

game::Rules soldiers_and_cannons() {
  game::Rules rules;
  rules.enemies = {{.health = 30}, {.gait = game::Gait::vehicle, .health = 60}};
  rules.structures = {{.health = 100,
                       .weapon = game::Weapon::cannon,
                       .damage = 20,
                       .range_m = 20,
                       .blast_radius_m = 4,
                       .blast_speed_mps = 8}};
  return rules;
}

std::uint64_t fight() {
  SerialFork fork;
  game::Game game({game::bake_level(rolling_field(), fork).value(),
                   std::make_shared<game::Rules>(soldiers_and_cannons()), kRevision,
                   game::SteadyLoad{.enemies = 100, .vehicles = 2, .props = 4}});
  std::vector<game::Command> commands{
      {0, 0, game::Join{}}, {0, 1, game::Build{0, {8, 3}}}, {0, 2, game::Build{0, {8, 12}}}};
  for (Tick tick = 0; tick < kBattleTicks; ++tick) {
    game.tick(commands, engine::kSerial);
    commands.clear();
  }
  return game.state_hash();
}

}  // namespace

std::uint64_t simulation_version() {
  static const std::uint64_t version = fight();
  return version;
}

}  // namespace redoubt::store
