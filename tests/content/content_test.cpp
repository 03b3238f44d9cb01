#include "server/content/content.hpp"

#include <gtest/gtest.h>

#include <set>

#include "shared/core/embedded.hpp"
#include "shared/core/file.hpp"
#include "shared/core/grid.hpp"
#include "tests/support/inputs.hpp"
#include "tests/terrain/slopes.hpp"

namespace redoubt::content {

EmbeddedFiles test_files();

namespace {

// Whether the 6 m square around a cell is on the map and clear of blocks.
bool fits_lane(const terrain::Terrain& terrain, Cell cell) {
  const Vec2 min = centre_of(cell) - Vec2{3, 3};
  const Vec2 max = centre_of(cell) + Vec2{3, 3};
  return min.x >= 0 && min.z >= 0 && max.x <= terrain.size_m.x && max.z <= terrain.size_m.z &&
         std::ranges::none_of(terrain.blocks, [&](const Box& box) {
           return box.min.x < max.x && box.max.x > min.x && box.min.z < max.z && box.max.z > min.z;
         });
}

std::set<Cell> lanes_from(const terrain::Terrain& terrain, Cell start) {
  std::set<Cell> reached;
  for (std::vector<Cell> open{start}; !open.empty();) {
    const auto [x, z] = open.back();
    open.pop_back();
    if (!fits_lane(terrain, {x, z}) || !reached.insert({x, z}).second) continue;
    open.insert(open.end(), {{x + 1, z}, {x - 1, z}, {x, z + 1}, {x, z - 1}});
  }
  return reached;
}

TEST(Content, EveryBundledMapHasWideGentleLanesFromEachSpawn) {
  ASSERT_GE(bundled_maps().size(), 2);
  for (const std::string& name : bundled_maps()) {
    SCOPED_TRACE(name);
    const terrain::Map map = load_map(name).value();
    EXPECT_EQ(map.name, name);
    EXPECT_LT(slopes_degrees(map.terrain.ground).back(), 20);
    const std::set<Cell> lanes = lanes_from(map.terrain, cell_at(map.base.value().at));
    for (const terrain::Marker& spawn : map.spawns) {
      EXPECT_TRUE(lanes.contains(cell_at(spawn.at))) << spawn.place;
    }
    for (const Box& box : map.terrain.blocks) {
      for (const float edge_m : {box.min.x, box.min.z, box.max.x, box.max.z}) {
        EXPECT_EQ(std::fmod(edge_m, kCellM), 0);
      }
    }
  }
}

TEST(Content, TheDefaultsAndAllBundledRulesLoad) {
  EXPECT_EQ(problem_of(load_map(kDefaultMap)), "no problem");
  EXPECT_EQ(problem_of(load_rules(kDefaultRules)), "no problem");
  for (const std::string& name : bundled_rules()) EXPECT_EQ(load_rules(name).value().name, name);
}

TEST(Content, AWordIsABundledNameAndAnythingElseAPath) {
  EXPECT_EQ(load_map("Meadow").value().name, "meadow");
  EXPECT_EQ(load_map("tests/terrain/fixtures/bridge.obj").value().name, "bridge");
  EXPECT_EQ(load_rules("tests/game/fixtures/rules_v1.toml").value().name, "rules_v1");
  EXPECT_EQ(problem_of(load_map("meadow.toml")), "meadow.toml: no such file");
}

TEST(Content, AnUnknownNameListsTheKnownOnes) {
  const std::string problem = problem_of(load_map("medow"));
  EXPECT_TRUE(problem.starts_with("unknown map \"medow\"")) << problem;
  for (const std::string& name : bundled_maps()) EXPECT_NE(problem.find(name), std::string::npos);
  EXPECT_NE(problem_of(load_rules("")).find(kDefaultRules), std::string::npos);
}

TEST(Embedding, KeepsEveryByteValue) {
  const std::string bytes = read_file("tests/content/fixtures/all bytes.bin", 256).value();
  EXPECT_EQ(find_embedded(test_files(), "fixtures/all bytes.bin"), bytes);
  EXPECT_EQ(find_embedded(test_files(), "absent"), std::nullopt);
}

}  // namespace
}  // namespace redoubt::content
