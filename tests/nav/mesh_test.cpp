#include <algorithm>

#include "tests/nav/helpers.hpp"

namespace redoubt::nav {
namespace {

TEST(Bake, KeepsWalkersTheirRadiusFromBlocksAndEdges) {
  terrain::Terrain terrain = terrain::flat_ground({40, 70});
  terrain.blocks = {{{30, 0, 30}, {34, 4, 34}}};
  const auto foot = baked(terrain);
  EXPECT_EQ(area_m2(foot->mesh, all_polygons(foot->mesh)), (38 * 68) - (5 * 5));
  const auto wheels = baked(terrain, kOnWheels);
  EXPECT_EQ(area_m2(wheels->mesh, all_polygons(wheels->mesh)), (36 * 66) - (7 * 7));
}

TEST(Bake, ReportsEachTileOnce) {
  int tiles = 0;
  SerialFork fork;
  ASSERT_TRUE(bake(terrain::flat_ground({96, 40}), kOnFoot, fork, [&] { ++tiles; }));
  EXPECT_EQ(tiles, 3 * 2);
}

TEST(Bake, ADeckAndTheGroundUnderItAreSeparateFloorsJoinedByTheRamp) {
  const auto bake = baked(test::overpass());
  const Mesh& mesh = bake->mesh;
  const std::vector<Place> floors = floors_at(mesh, {40, 32.2F});
  ASSERT_EQ(floors.size(), 2);
  EXPECT_NEAR(mesh.position_of(floors[0]).y, 0, 0.2);
  EXPECT_NEAR(mesh.position_of(floors[1]).y, 4, 0.2);
  EXPECT_EQ(mesh.locate({40, 4, 32.2F}).value().ref, floors[1].ref);
  EXPECT_EQ(largest_island(mesh).size(), mesh.polygon_count());
  EXPECT_NEAR(mesh.walk(floors[0], {40, 45}).at.z, 45, 1e-3);
  EXPECT_NEAR(mesh.walk(floors[1], {40, 45}).at.z, 35.5, 0.6) << "the deck's edge is a wall";
}

TEST(Mesh, EveryLinkHasATwinThatLeadsBack) {
  for (const terrain::Terrain& terrain :
       {test::crags(128, 1), test::scattered_blocks(48, 0.3F, 2), test::overpass()}) {
    const auto bake = baked(terrain);
    for (const PolygonRef ref : all_polygons(bake->mesh)) {
      for (const Link& link : bake->mesh.links_of(ref)) {
        ASSERT_TRUE(std::ranges::any_of(bake->mesh.links_of(link.neighbour), [&](const Link& back) {
          return back.neighbour == ref && back.from == link.to && back.to == link.from;
        }));
      }
    }
  }
}

TEST(Mesh, WalkingSlidesAlongAWall) {
  terrain::Terrain terrain = terrain::flat_ground({64, 64});
  terrain.blocks = {{{20, 0, 10}, {22, 4, 50}}};
  const auto bake = baked(terrain);
  const Place end = bake->mesh.walk(bake->mesh.locate({18, 0, 30}).value(), {24, 36});
  EXPECT_NEAR(end.at.x, 19.5, 0.01);
  EXPECT_NEAR(end.at.z, 36, 0.01);
}

TEST(Mesh, NoRandomWalkLeavesItsPolygonOrEntersABlock) {
  const terrain::Terrain terrain = test::scattered_blocks(32, 0.25F, 3);
  const auto bake = baked(terrain);
  const Mesh& mesh = bake->mesh;
  Random random(4);
  Place place = random_place(mesh, largest_island(mesh), random);
  float walked_m = 0;
  for (int step = 0; step < 20'000; ++step) {
    const Place next =
        mesh.walk(place, place.at + Vec2{random.between(-1, 1), random.between(-1, 1)});
    walked_m += distance(place.at, next.at);
    place = next;
    ASSERT_TRUE(mesh.tile(place.ref.tile).outlines[place.ref.polygon].contains(place.at));
    const Box body{at_height(place.at - Vec2{0.4F, 0.4F}, 0),
                   at_height(place.at + Vec2{0.4F, 0.4F}, 1)};
    ASSERT_TRUE(std::ranges::none_of(terrain.blocks,
                                     [&](const Box& block) { return intersect(block, body); }));
  }
  EXPECT_GT(walked_m, 8000);
}

TEST(Mesh, NearestFindsTheEdgeOfABlockOnlyWithinReach) {
  terrain::Terrain terrain = terrain::flat_ground({64, 64});
  terrain.blocks = {{{30, 0, 10}, {40, 4, 50}}};
  const auto bake = baked(terrain);
  EXPECT_FALSE(bake->mesh.nearest({33, 0, 20}, 3));
  EXPECT_NEAR(bake->mesh.nearest({33, 0, 20}, 4).value().at.x, 29.5, 0.02);
}

}  // namespace
}  // namespace redoubt::nav
