#include <algorithm>
#include <set>

#include "server/engine/pool.hpp"
#include "server/nav/bypass.hpp"
#include "server/nav/convex_partition.hpp"
#include "server/nav/lanes.hpp"
#include "server/nav/router.hpp"
#include "tests/nav/helpers.hpp"

namespace redoubt::nav {
namespace {

Obstacle random_obstacle(EntityId id, const Mesh& mesh, std::span<const PolygonRef> among,
                         Random& random) {
  const Vec3 foot = mesh.position_of(random_place(mesh, among, random));
  if (random.below(3) > 0) return {id, test::cell_box(cell_at(flat(foot)), foot.y)};
  return {id, {foot, foot + Vec3{random.between(0.2F, 3), 1, random.between(0.2F, 3)}}, true};
}

bool same_polygons(const Mesh& a, const Mesh& b) {
  return a.polygon_count() == b.polygon_count() &&
         std::ranges::all_of(all_polygons(a), [&](PolygonRef ref) {
           return a.polygon(ref).corners == b.polygon(ref).corners &&
                  std::ranges::equal(a.links_of(ref), b.links_of(ref), {}, &Link::neighbour,
                                     &Link::neighbour);
         });
}

TEST(Carver, TheMeshDependsOnTheLastListAloneAndCopiesDoNotChange) {
  const auto bake = baked(test::crags(96, 3));
  const std::vector<PolygonRef> island = largest_island(bake->mesh);
  Carver carver(bake, Cut::detour);
  engine::PoolFork parallel;
  SerialFork serial;
  Random random(1);
  std::vector<Obstacle> obstacles;
  for (EntityId id = 1; id <= 60; ++id) {
    Carver fresh(bake, Cut::detour);
    fresh.carve(obstacles, serial);
    const Mesh copy = carver.mesh();
    obstacles.push_back(random_obstacle(id, bake->mesh, island, random));
    if (id % 3 == 0) obstacles.erase(obstacles.begin() + random.below(id / 2));
    if (id % 5 == 0) obstacles.front().box.max.x += 1;
    carver.carve(obstacles, parallel);
    ASSERT_TRUE(same_polygons(copy, fresh.mesh())) << "after change " << id - 1;
  }
}

TEST(Carver, RebuildsOnlyTheTilesThatAChangeTouches) {
  Carver carver(baked(terrain::flat_ground({96, 96})), Cut::detour);
  SerialFork fork;
  std::vector<Obstacle> obstacles{{1, test::cell_box({20, 20})}};
  carver.carve(obstacles, fork);
  EXPECT_EQ(carver.rebuilt().size(), 1);
  obstacles.push_back({2, test::cell_box({16, 16})});
  carver.carve(obstacles, fork);
  EXPECT_EQ(carver.rebuilt().size(), 4);
  carver.carve(obstacles, fork);
  EXPECT_TRUE(carver.rebuilt().empty());
}

// This is what lets Lanes answer for the Router.
TEST(Carver, DetoursPolygonsAndPlainRectanglesConnectTheSameVoxels) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const auto bake = baked(seed % 2 == 0 ? test::crags(64, seed) : terrain::flat_ground({64, 64}),
                            seed % 3 == 0 ? kOnWheels : kOnFoot);
    const std::vector<PolygonRef> island = largest_island(bake->mesh);
    Random random(seed);
    std::vector<Obstacle> obstacles;
    for (EntityId id = 1; id <= 20 + (seed * 25); ++id)
      obstacles.push_back(random_obstacle(id, bake->mesh, island, random));
    SerialFork fork;
    Carver detour(bake, Cut::detour);
    Carver rectangles(bake, Cut::rectangles);
    detour.carve(obstacles, fork);
    rectangles.carve(obstacles, fork);
    const Place source = random_place(detour.mesh(), largest_island(detour.mesh()), random);
    const PolygonRef twin = rectangles.mesh().locate(detour.mesh().position_of(source)).value().ref;
    ASSERT_EQ(reachable_voxels(detour.mesh(), source.ref),
              reachable_voxels(rectangles.mesh(), twin))
        << "seed " << seed;
  }
}

TEST(Carver, ATileTooIntricateForDetourIsStillCutExactly) {
  Carver carver(baked(terrain::flat_ground({32, 32})), Cut::detour);
  std::vector<Obstacle> posts;
  for (EntityId i = 0; i < 15 * 15; ++i) {
    const Cell post{static_cast<int>(i % 15), static_cast<int>(i / 15)};
    const Vec3 foot = at_height(centre_of(post) + Vec2{0.5F, 0.5F}, 0);
    posts.push_back({i + 1, {foot, foot + Vec3{0.5F, 2, 0.5F}}});
  }
  SerialFork fork;
  carver.carve(posts, fork);
  EXPECT_EQ(area_m2(carver.mesh(), largest_island(carver.mesh())),
            (30 * 30) - (15 * 15 * 1.5 * 1.5));
}

TEST(Lanes, CloseWithTheLastGapAndOpenAgainWhenItIsCleared) {
  Lanes lanes(baked(terrain::flat_ground({96, 16})), {90, 0, 8}, {{4, 0, 8}});
  std::vector<Obstacle> wall;
  for (int z = 0; z < 8; ++z) {
    wall.push_back({static_cast<EntityId>(z + 1), test::cell_box({20 + (z % 2), z})});
    EXPECT_EQ(lanes.admit(wall), z < 7) << "they touch corner to corner";
  }
  wall.erase(wall.begin() + 3);
  EXPECT_TRUE(lanes.admit(wall));
}

TEST(Lanes, AgreeWithACarvedMeshOnEveryBuild) {
  int refused = 0;
  int bypassed = 0;
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const auto bake = baked(seed % 2 == 0 ? test::crags(64, seed) : terrain::flat_ground({64, 24}),
                            seed % 4 < 2 ? kOnFoot : kOnWheels);
    const std::vector<PolygonRef> island = largest_island(bake->mesh);
    const auto middle_of = [&](PolygonRef ref) {
      return bake->mesh.position_of({ref, bake->mesh.polygon(ref).centre});
    };
    const Vec3 start = middle_of(island.front());
    const Vec3 goal = middle_of(island.back());
    Lanes lanes(bake, goal, {start});
    Carver carver(bake, Cut::detour);
    Random random(seed);
    SerialFork fork;
    std::vector<Obstacle> obstacles;
    for (EntityId id = 1; id <= 200; ++id) {
      const Vec3 foot = bake->mesh.position_of(random_place(bake->mesh, island, random));
      obstacles.push_back({id, test::cell_box(cell_at(flat(foot)), foot.y)});
      carver.carve(obstacles, fork);
      const Mesh& mesh = carver.mesh();
      const std::optional<Place> from = mesh.locate(start);
      const bool is_open =
          from && solve_field(mesh, mesh.locate(goal))[mesh.number_of(from->ref)].has_route();
      bypassed += has_bypass(*bake, obstacles) ? 1 : 0;
      ASSERT_EQ(lanes.admit(obstacles), is_open) << "seed " << seed << ", build " << id;
      refused += is_open ? 0 : 1;
      if (!is_open) obstacles.pop_back();
    }
  }
  EXPECT_GT(refused, 50);
  EXPECT_GT(bypassed, 500);
}

TEST(ConvexPartition, AnLBecomesTwoPolygonsThatKeepItsGate) {
  const std::vector<ContourCorner> contour{{{0, 0}, true}, {{4, 0}}, {{4, 1}},
                                           {{1, 1}},       {{1, 4}}, {{0, 4}}};
  std::vector<Polygon> polygons;
  ASSERT_TRUE(partition_contour(contour, {}, polygons));
  join_shared_edges(polygons, 0, {});
  ASSERT_EQ(polygons.size(), 2);
  std::multiset<std::uint16_t> across;
  for (const Polygon& each : polygons)
    across.insert(each.across.begin(), each.across.begin() + each.corner_count);
  EXPECT_EQ(across.count(Polygon::kWall), 5);
  EXPECT_EQ(across.count(Polygon::kGate), 1);
  EXPECT_EQ(across.count(0), 1);
  EXPECT_EQ(across.count(1), 1);
}

TEST(Router, ALargeSolveIsSpreadOverStepsAndCanBeRestoredMidway) {
  const auto bake = baked(test::scattered_blocks(128, 0.2F, 7));
  const Vec3 goal =
      bake->mesh.position_of({largest_island(bake->mesh).front(),
                              bake->mesh.polygon(largest_island(bake->mesh).front()).centre});
  SerialFork fork;
  Carver carver(bake, Cut::detour);
  Router router(goal);
  Routes routes;
  router.restore({}, carver, routes);
  const std::vector<Obstacle> first{{1, {{100, 0, 100}, {110, 2, 110}}}};
  carver.carve(first, fork);
  router.hand_over(carver, routes);
  router.solve_step();
  carver.carve({}, fork);  // a later change waits for the next solve
  EXPECT_TRUE(router.hand_over(carver, routes).empty());

  Carver twin_carver(bake, Cut::detour);
  Router twin(goal);
  Routes twin_routes;
  twin.restore(router.record(carver, routes), twin_carver, twin_routes);
  for (std::size_t step = 1; step < Router::kMaxSteps; ++step) {
    router.solve_step();
    twin.solve_step();
    EXPECT_EQ(router.hand_over(carver, routes).size(),
              twin.hand_over(twin_carver, twin_routes).size());
  }
  EXPECT_TRUE(twin.busy());
  EXPECT_EQ(routes.obstacles, first);
  EXPECT_TRUE(
      std::ranges::equal(routes.field, twin_routes.field, {}, &Heading::anchor, &Heading::anchor));
}

TEST(Router, RubbleIsSolvedInSmallerStepsAndGivesWayToAWall) {
  const auto bake = baked(test::scattered_blocks(128, 0.2F, 7));
  const PolygonRef goal = largest_island(bake->mesh).front();
  SerialFork fork;
  Carver carver(bake, Cut::detour);
  Router router(bake->mesh.position_of({goal, bake->mesh.polygon(goal).centre}));
  Routes routes;
  router.restore({}, carver, routes);
  std::vector<Obstacle> obstacles;
  const auto add = [&](float at, bool rubble) {
    obstacles.push_back(
        {static_cast<EntityId>(obstacles.size() + 1), {{at, 0, at}, {at + 4, 2, at + 4}}, rubble});
    carver.carve(obstacles, fork);
    router.hand_over(carver, routes);
  };
  const auto is_in_use_after = [&](std::size_t steps) {
    for (std::size_t step = 0; step < steps; ++step) {
      router.solve_step();
      router.hand_over(carver, routes);
    }
    return routes.obstacles == obstacles;
  };

  add(100, /*rubble=*/true);
  EXPECT_FALSE(is_in_use_after(Router::kMaxSteps));
  EXPECT_TRUE(is_in_use_after(Router::kMaxRubbleSteps - Router::kMaxSteps));
  add(120, /*rubble=*/true);
  EXPECT_FALSE(is_in_use_after(2));
  add(140, /*rubble=*/false);
  EXPECT_TRUE(is_in_use_after(Router::kMaxSteps));
}

}  // namespace
}  // namespace redoubt::nav
