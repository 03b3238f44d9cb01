#include <gmock/gmock.h>

#include "server/games/defense/crowd/lone_walk.hpp"
#include "tests/games/defense/test_game.hpp"
#include "tests/nav/helpers.hpp"

namespace redoubt::defense {
namespace {

using testing::ElementsAre;

constexpr Tick kRerouteTicks = 7;  // 233 ms after the tick of the build

std::vector<Command> random_walls(int count, Cell cells, Random& random) {
  std::vector<Command> commands;
  for (int i = 0; i < count; ++i) {
    const Cell cell{static_cast<int>(random.below(cells.x)),
                    static_cast<int>(random.below(cells.z))};
    commands.push_back({static_cast<PlayerId>(i % 2), 0, Build{kWall, cell}});
  }
  return commands;
}

bool can_walk(const nav::Routes& routes, Vec3 from, Vec3 to) {
  const std::optional<nav::Place> start = routes.mesh.locate(from);
  const std::optional<nav::Place> goal = routes.mesh.locate(to);
  return start && goal && walk_alone(routes.mesh, routes.field, *start, *goal, 3.6F).arrived;
}

std::vector<bool> reachable_cells(const nav::Mesh& mesh, Vec3 from, Cell cells) {
  nav::Flood flood;
  flood.clear(mesh);
  flood.spread(mesh, mesh.locate(from).value().ref);
  std::vector<bool> reachable;
  for (int i = 0; i < cells.x * cells.z; ++i) {
    const auto floors = nav::floors_at(mesh, centre_of({i % cells.x, i / cells.x}));
    reachable.push_back(!floors.empty() && flood.reached(mesh, floors.front().ref));
  }
  return reachable;
}

TEST(Building, EachBadCommandIsRefusedWithItsReasonAndCostsNothing) {
  Rules rules = test_rules();
  rules.starting_credits = 100;
  terrain::Terrain terrain = terrain::flat_ground({96, 64});
  terrain.blocks.push_back(test::cell_box({20, 5}));
  TestGame test(setup_of(rules, level_of(terrain, kBase, {kSpawn}).value()));
  const EntityId gun = test.order(Build{kGun, {20, 20}}).structure;

  const auto refusal = [&](auto action, PlayerId player = 0) {
    return test.order(action, player).refusal;
  };
  EXPECT_EQ(refusal(Build{kWall, {10, 10}}, 2), Refusal::not_a_player);
  EXPECT_EQ(refusal(Join{}, kMaxPlayers), Refusal::not_a_player);
  EXPECT_EQ(refusal(Build{3, {10, 10}}), Refusal::unknown_kind);
  EXPECT_EQ(refusal(Build{kWall, {-1, 10}}), Refusal::off_the_map);
  EXPECT_EQ(refusal(Build{kWall, {INT32_MAX, INT32_MIN}}), Refusal::off_the_map);
  EXPECT_EQ(refusal(Build{kWall, {20, 5}}), Refusal::bad_ground);
  EXPECT_EQ(refusal(Build{kWall, cell_at(kBase)}), Refusal::near_the_base);
  EXPECT_EQ(refusal(Build{kWall, cell_at(kSpawn)}), Refusal::near_a_spawn);
  EXPECT_EQ(refusal(Build{kWall, {20, 20}}), Refusal::occupied);
  EXPECT_EQ(refusal(Build{kGun, {10, 10}}), Refusal::too_few_credits);
  EXPECT_EQ(refusal(Sell{gun + 1}), Refusal::no_such_structure);
  EXPECT_EQ(refusal(Sell{gun}, 1), Refusal::not_the_owner);
  EXPECT_EQ(refusal(Start{}), Refusal::none);
  EXPECT_EQ(refusal(Start{}), Refusal::already_started);
  EXPECT_EQ(test.state().players.seats[0].credits, 40);
  EXPECT_EQ(test.state().structures.list.size(), 1);
}

TEST(Building, ASaleIsAnUndoUntilTheStartAndThenReturnsAShare) {
  TestGame test(setup_of(test_rules()));
  test.order(Sell{test.order(Build{kGun, {20, 20}}).structure});
  EXPECT_EQ(test.state().players.seats[0].credits, 100'000);
  test.order(Start{});
  test.order(Sell{test.order(Build{kGun, {20, 20}}).structure});
  EXPECT_EQ(test.state().players.seats[0].credits, 100'000 - 30);
}

TEST(Building, PicksTheFloorNearestTheHeightGiven) {
  TestGame test(setup_of(test_rules(), level_of(test::overpass(), {55, 55}, {{9, 9}}).value()));
  test.order(Build{kGun, {20, 15}, 3.5F});
  test.order(Build{kGun, {20, 15}});
  EXPECT_THAT(test.state().structures.list,
              ElementsAre(testing::Field(&Structure::y, testing::FloatNear(4, 0.3F)),
                          testing::Field(&Structure::y, testing::FloatNear(0, 0.3F))));
}

TEST(Building, SealingTheBaseIsRefusedEvenByTwoPlayersInOneTick) {
  TestGame test(setup_of(test_rules()));
  test.wall_off(24, 10, 12);
  std::vector<Command> middle;
  for (int row = 12; row < 20; ++row) middle.push_back({0, 0, Build{kWall, {24, row}}});
  test.order_all(middle);

  // Two lanes are left. Either player may close one, and the lower seat goes first.
  EXPECT_THAT(test.order_all({{1, 0, Build{kWall, {24, 20}}}, {0, 0, Build{kWall, {24, 10}}}}),
              ElementsAre(Refusal::none, Refusal::would_seal_base));
  EXPECT_EQ(test.game.results()[1].player, 1);
}

TEST(Building, UnderRulesWithNoVehiclesAGapOfOneCellIsEnough) {
  Rules rules = test_rules();
  rules.enemies.resize(1);
  TestGame test(setup_of(rules));
  test.wall_off(24, 10, 1);
  EXPECT_EQ(test.order(Build{kWall, {24, 10}}).refusal, Refusal::would_seal_base);
}

TEST(Building, AnAcceptedBuildAlwaysLeavesARouteFromEverySpawn) {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    Random random(seed);
    const terrain::Terrain terrain = terrain::generate_terrain(
        {.size_m = {64, 64}, .seed = seed, .relief_m = 6, .feature_m = 40});
    const auto level = level_of(terrain, {33, 55}, {{7, 7}, {57, 9}}).value();
    Rules rules = test_rules();
    if (seed % 2 == 0) rules.enemies.resize(1);
    TestGame test(setup_of(rules, level));
    std::ptrdiff_t sealing = 0;
    for (int round = 0; round < 40; ++round) {
      std::vector<Command> commands = random_walls(30, {32, 32}, random);
      const std::vector<Structure>& built = test.state().structures.list;
      if (!built.empty()) commands.push_back({0, 0, Sell{built[random.below(built.size())].id}});
      sealing += std::ranges::count(test.order_all(commands), Refusal::would_seal_base);
      test.run(nav::Router::kMaxSteps);
      for (const Spawn& spawn : level->spawns) {
        ASSERT_TRUE(can_walk(test.game.routes().foot, spawn.at, level->base)) << "seed " << seed;
        if (rules.enemies.size() == 1 || !spawn.vehicles_at) continue;
        ASSERT_TRUE(can_walk(test.game.routes().vehicle, *spawn.vehicles_at, level->vehicle_goal))
            << "seed " << seed;
      }
    }
    EXPECT_GT(sealing, 10);
  }
}

TEST(Building, FiveHundredBuildsInOneTickGiveTheReachabilityOfAFreshBake) {
  constexpr Cell kCells{40, 32};
  terrain::Terrain terrain = terrain::flat_ground({80, 64});
  Rules rules = test_rules();
  rules.enemies.resize(1);
  TestGame test(setup_of(rules, level_of(terrain, {71, 33}, {kSpawn}).value()));
  Random random(3);
  test.order_all(random_walls(820, kCells, random));
  ASSERT_GE(test.state().structures.list.size(), 500);
  test.run(nav::Router::kMaxSteps);

  for (const Structure& wall : test.state().structures.list)
    terrain.blocks.push_back(test::cell_box(wall.cell));
  const Vec3 base = test.game.setup().level->base;
  const std::vector<bool> reachable = reachable_cells(test.game.routes().foot.mesh, base, kCells);
  EXPECT_EQ(reachable, reachable_cells(nav::baked(terrain)->mesh, base, kCells));
  EXPECT_GT(std::ranges::count(reachable, false), terrain.blocks.size()) << "nothing was shut in";
}

TEST(Building, EnemiesTakeTheNewRouteWithinAQuarterOfASecondEvenWhileALargeSolveIsUnderWay) {
  terrain::Terrain terrain = test::scattered_blocks(200, 0.1F, 1);
  std::erase_if(terrain.blocks,
                [](const Box& block) { return block.min.x < 100 && block.min.z < 70; });
  Rules rules = test_rules();
  rules.enemies.resize(1);
  TestGame test(setup_of(rules, level_of(terrain, kBase, {kSpawn}).value()));
  ASSERT_GT(test.game.routes().foot.mesh.polygon_count(), 9000);
  test.edit([&](State& state) { add_soldier(state, *test.game.setup().level, {20, 33}); });
  test.run(10);
  ASSERT_NEAR(test.soldiers().front().velocity.z, 0, 0.01);

  test.order(Build{kWall, {5, 30}});
  test.wall_off(24, 22, 10);
  test.run(kRerouteTicks);
  EXPECT_GT(test.soldiers().front().velocity.z, 0.5);
}

}  // namespace
}  // namespace redoubt::defense
