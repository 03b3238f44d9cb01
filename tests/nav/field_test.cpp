#include "server/nav/field.hpp"

#include <algorithm>
#include <queue>

#include "server/games/defense/crowd/lone_walk.hpp"
#include "server/nav/carver.hpp"
#include "tests/nav/helpers.hpp"

namespace redoubt::nav {
namespace {

constexpr float kSpeedMps = 3.6F;

defense::Walk walk(const Mesh& mesh, Vec3 from, Vec3 to) {
  const Place goal = mesh.locate(to).value();
  return defense::walk_alone(mesh, solve_field(mesh, goal), mesh.locate(from).value(), goal,
                             kSpeedMps);
}

// The shortest eight-way routes that cut no corner, from every cell to the goal.
std::vector<float> grid_distances_m(const terrain::Terrain& terrain, int side, Cell goal) {
  std::vector<bool> blocked(static_cast<std::size_t>(side) * side);
  const auto index = [side](Cell cell) { return (cell.z * side) + cell.x; };
  for (const Box& block : terrain.blocks)
    blocked[index(cell_at(flat(block.min) + Vec2{1, 1}))] = true;
  const auto open = [&](Cell cell) {
    return cell.x >= 0 && cell.z >= 0 && cell.x < side && cell.z < side && !blocked[index(cell)];
  };

  std::vector<float> distances(blocked.size(), kNoRoute);
  std::priority_queue<std::pair<float, Cell>> frontier;
  for (frontier.emplace(0, goal); !frontier.empty();) {
    const auto [nearness, cell] = frontier.top();
    frontier.pop();
    if (distances[index(cell)] != kNoRoute) continue;
    distances[index(cell)] = -nearness;
    for (int i = 0; i < 9; ++i) {
      const Cell next{cell.x + (i % 3) - 1, cell.z + (i / 3) - 1};
      if (open(next) && open({next.x, cell.z}) && open({cell.x, next.z}))
        frontier.emplace(nearness - distance(centre_of(cell), centre_of(next)), next);
    }
  }
  return distances;
}

TEST(Field, OpenGroundIsCrossedInAStraightLineWhateverTheTiles) {
  const auto bake = baked(terrain::flat_ground({192, 192}));
  Random random(1);
  for (int i = 0; i < 100; ++i) {
    const auto point = [&] { return Vec3{random.between(1, 191), 0, random.between(1, 191)}; };
    const Vec3 from = point();
    const Vec3 to = point();
    EXPECT_NEAR(walk(bake->mesh, from, to).length_m, glm::distance(from, to), 0.3);
  }
}

TEST(Field, AmongScatteredBlocksEveryWalkerArrivesAndMostBeatTheGridOptimum) {
  constexpr int kSide = 64;
  for (const float share : {0.1F, 0.25F, 0.35F}) {
    const terrain::Terrain terrain = test::scattered_blocks(kSide, share, 5);
    const auto bake = baked(terrain);
    const Cell goal = cell_at(bake->mesh.polygon(largest_island(bake->mesh).front()).centre);
    const std::vector<float> optimal_m = grid_distances_m(terrain, kSide, goal);
    std::vector<float> ratios;
    for (int i = 0; i < kSide * kSide; i += 13) {
      if (optimal_m[i] == kNoRoute || optimal_m[i] == 0) continue;
      const defense::Walk walked = walk(bake->mesh, at_height(centre_of({i % kSide, i / kSide}), 0),
                                        at_height(centre_of(goal), 0));
      ASSERT_TRUE(walked.arrived) << "from cell " << i;
      ratios.push_back(walked.length_m / optimal_m[i]);
    }
    std::ranges::sort(ratios);
    ASSERT_GT(ratios.size(), 50);
    EXPECT_LE(ratios[ratios.size() / 2], 1.0);
    EXPECT_LE(ratios[ratios.size() * 95 / 100], 1.05);
  }
}

TEST(Field, EveryWalkerArrivesOverCragsAndOnSeveralFloors) {
  for (const terrain::Terrain& terrain :
       {test::crags(128, 1), test::crags(128, 2), test::overpass()}) {
    const auto bake = baked(terrain);
    const Mesh& mesh = bake->mesh;
    const std::vector<PolygonRef> island = largest_island(mesh);
    Random random(6);
    for (int i = 0; i < 300; ++i) {
      const Place goal = random_place(mesh, island, random);
      const defense::Walk walked = defense::walk_alone(
          mesh, solve_field(mesh, goal), random_place(mesh, island, random), goal, kSpeedMps);
      ASSERT_TRUE(walked.arrived) << "stopped at " << walked.points.back().x << ", "
                                  << walked.points.back().z;
    }
  }
}

TEST(Field, FromUnderTheDeckTheWayUpIsTheRamp) {
  const auto bake = baked(test::overpass());
  const defense::Walk walked = walk(bake->mesh, {50, 0, 32}, {50, 4, 32});
  EXPECT_TRUE(walked.arrived);
  EXPECT_GT(walked.length_m, 80);
}

TEST(Field, RubbleIsWalkedRoundIfItCanBeAndThroughIfNot) {
  Carver carver(baked(terrain::flat_ground({64, 64})), Cut::detour);
  SerialFork fork;
  carver.carve(std::array{Obstacle{1, {{30, 0, 22}, {32, 1, 42}}, true}}, fork);
  EXPECT_GT(walk(carver.mesh(), {21, 0, 32}, {41, 0, 32}).length_m, 28);
  carver.carve(std::array{Obstacle{1, {{30, 0, 0}, {32, 1, 64}}, true}}, fork);
  EXPECT_TRUE(walk(carver.mesh(), {21, 0, 32}, {41, 0, 32}).arrived);
  carver.carve(std::array{Obstacle{1, {{30, 0, 0}, {32, 1, 64}}, false}}, fork);
  EXPECT_FALSE(walk(carver.mesh(), {21, 0, 32}, {41, 0, 32}).arrived);
}

}  // namespace
}  // namespace redoubt::nav
