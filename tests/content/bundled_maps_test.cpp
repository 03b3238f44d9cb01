// What the bundled rules count on in every bundled map.
#include <gmock/gmock.h>

#include <set>

#include "server/content/content.hpp"
#include "server/games/defense/crowd/lone_walk.hpp"
#include "server/games/defense/level/level.hpp"
#include "server/nav/bake.hpp"
#include "server/nav/survey.hpp"
#include "tests/games/defense/test_game.hpp"

namespace redoubt::content {
namespace {

std::shared_ptr<const defense::Level> baked(const std::string& name) {
  SerialFork fork;
  return defense::bake_level(load_map(name).value(), fork).value();
}

defense::Walk walk(const nav::Mesh& mesh, Vec3 from, Vec3 to) {
  const nav::Place goal = mesh.locate(to).value();
  return defense::walk_alone(mesh, nav::solve_field(mesh, goal), mesh.locate(from).value(), goal,
                             3);
}

class BundledMap : public testing::TestWithParam<std::string> {};

TEST_P(BundledMap, EverySpawnHasARouteOfPlayableLengthForSoldiersAndVehicles) {
  const auto level = baked(GetParam());
  for (const defense::Spawn& spawn : level->spawns) {
    ASSERT_TRUE(spawn.vehicles_at);
    for (const defense::Walk& route :
         {walk(level->foot_nav->mesh, spawn.at, level->base),
          walk(level->vehicle_nav->mesh, *spawn.vehicles_at, level->vehicle_goal)}) {
      EXPECT_TRUE(route.arrived);
      EXPECT_GE(route.length_m, 70);
      EXPECT_LE(route.length_m, 190);
    }
  }
}

TEST_P(BundledMap, ACrowdWithTanksInItAllArrives) {
  defense::Rules rules = defense::test_rules();
  rules.waves = {defense::wave_of(defense::kSoldier, 300, 4),
                 defense::wave_of(defense::kTank, 13, 20)};
  defense::TestGame test(defense::setup_of(rules, baked(GetParam())));
  test.order(game::Start{});
  const defense::Totals& totals = test.state().totals;
  EXPECT_TRUE(test.run_until([&] { return test.state().totals.arrivals == 313; }, 120))
      << totals.arrivals << " arrived and " << totals.strays << " strayed";
}

TEST_P(BundledMap, TheGroundRoundTheBaseIsFreeToMazeIn) {
  const auto level = baked(GetParam());
  const Cell base = cell_at(flat(level->base));
  int free_cells = 0;
  for (int i = 0; i < 20 * 20; ++i) {
    const Vec2 at = centre_of({base.x - 10 + (i % 20), base.z - 10 + (i / 20)});
    const bool forbidden = std::ranges::any_of(level->dressing.no_build, [&](const Box& area) {
      return intersect(area, {at_height(at, 0), at_height(at, 0)});
    });
    if (!forbidden && !nav::floors_at(level->foot_nav->mesh, at).empty()) ++free_cells;
  }
  EXPECT_GT(free_cells, 360);
}

TEST_P(BundledMap, IsDescribedAndDressedAndItsBlocksFillWholeCells) {
  const terrain::Map map = load_map(GetParam()).value();
  EXPECT_EQ(map.name, GetParam());
  EXPECT_NE(map.dressing.description, "");
  EXPECT_GT(map.dressing.props.size(), 50);
  for (const Box& box : map.terrain.blocks) {
    for (const float edge_m : {box.min.x, box.min.z, box.max.x, box.max.z}) {
      EXPECT_EQ(std::fmod(edge_m, kCellM), 0);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Each, BundledMap, testing::ValuesIn(bundled_maps()),
                         [](const auto& test) { return test.param; });

TEST(BundledMaps, EachHasItsOwnTheme) {
  std::set<std::string> themes;
  for (const std::string& name : bundled_maps()) themes.insert(load_map(name)->dressing.theme);
  EXPECT_THAT(themes, testing::ElementsAre("ash", "desert", "grass", "snow"));
}

TEST(BundledMaps, OneRouteOfCrossingGoesOverTheBridgeAndTheOtherUnderIt) {
  const auto level = baked("crossing");
  const nav::Mesh& mesh = level->foot_nav->mesh;
  constexpr Vec2 kCrossing{111, 86};
  std::vector<float> heights_m;
  for (const defense::Spawn& spawn : level->spawns) {
    nav::Place place = mesh.locate(spawn.at).value();
    for (const Vec2 point : walk(mesh, spawn.at, level->base).points) {
      place = mesh.walk(place, point);
      if (distance(point, kCrossing) < 3) break;
    }
    ASSERT_EQ(nav::floors_at(mesh, place.at).size(), 2);
    heights_m.push_back(mesh.position_of(place).y);
  }
  EXPECT_THAT(heights_m, testing::ElementsAre(testing::Gt(8), testing::Lt(2)));
}

// The cell that is `along` from the west end of Crossing's bridge and `across` from its north side.
Cell bridge_cell(int along, int across) { return {49 + along, 41 + across}; }
constexpr float kDeckM = 9;
constexpr float kGorgeM = 1;

TEST(BundledMaps, OneCellOfCrossingHoldsAGunOnTheBridgeAndAnotherUnderIt) {
  defense::TestGame test(defense::setup_of(defense::test_rules(), baked("crossing")));
  for (const float y : {kDeckM, kGorgeM}) {
    ASSERT_EQ(test.order(defense::Build{defense::kGun, bridge_cell(9, 0), y}).refusal,
              defense::Refusal::none);
    EXPECT_NEAR(test.state().structures.list.back().y, y, 1);
  }
}

TEST(BundledMaps, WallsAcrossBothFloorsOfCrossingLeaveAWayThatEveryEnemyTakes) {
  defense::Rules rules = defense::test_rules();
  rules.waves = {defense::wave_of(defense::kSoldier, 100, 4),
                 defense::wave_of(defense::kTank, 4, 10)};
  defense::TestGame test(defense::setup_of(rules, baked("crossing")));
  const auto seals = [&](Cell cell, float y) {
    return test.order(defense::Build{defense::kWall, cell, y}).refusal ==
           defense::Refusal::would_seal_base;
  };
  int refused_on_deck = 0;
  int refused_in_gorge = 0;
  for (int across = 0; across < 6; ++across) {
    refused_on_deck += seals(bridge_cell(9, across), kDeckM) ? 1 : 0;
  }
  for (int along = 4; along < 14; ++along) {
    refused_in_gorge += seals(bridge_cell(along, 3), kGorgeM) ? 1 : 0;
  }
  EXPECT_EQ(refused_on_deck, 2);
  EXPECT_EQ(refused_in_gorge, 2);

  test.order(game::Start{});
  EXPECT_TRUE(test.run_until([&] { return test.state().totals.arrivals == 104; }, 150))
      << test.state().totals.arrivals << " arrived";
}

}  // namespace
}  // namespace redoubt::content
