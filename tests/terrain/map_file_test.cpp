#include "server/terrain/map_file.hpp"

#include <gtest/gtest.h>

#include "server/terrain/generate.hpp"
#include "server/terrain/scenario.hpp"
#include "shared/core/file.hpp"
#include "tests/support/inputs.hpp"
#include "tests/support/real_data.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/terrain/slopes.hpp"

namespace redoubt::terrain {
namespace {

namespace fs = std::filesystem;

const fs::path kFixtures = "tests/terrain/fixtures";

std::string problem_with_map(const char* fixture, std::string_view from, std::string_view to) {
  const std::string text = read_file(kFixtures / fixture, kMebibyte).value();
  return problem_of(parse_map(replaced(text, from, to), "a", "a.toml", kFixtures));
}

TEST(MapFile, PointsOnAMeshAreInTheFilesOwnCoordinates) {
  const Map map = load_map(kFixtures / "bridge_v1.toml").value();
  EXPECT_EQ(map.name, "bridge_v1");
  EXPECT_EQ(map.terrain.size_m, (Vec2{40, 40}));
  EXPECT_EQ(map.terrain.mesh.triangles.size(), 6);
  EXPECT_EQ(map.base.value().at, (Vec2{20, 20}));
  ASSERT_EQ(map.spawns.size(), 2);
  EXPECT_EQ(map.spawns[0].at, (Vec2{4, 4}));
  EXPECT_EQ(map.spawns[0].y, std::nullopt);
  EXPECT_EQ(map.spawns[1].y, 5);
  EXPECT_EQ(map.spawns[1].place, map.source + ":15");
  EXPECT_EQ(map.terrain.blocks, (std::vector<Box>{{{2, 0, 28}, {8, 2, 32}}}));
}

TEST(MapFile, ABlockStandsOnGeneratedGroundWithNoGapUnderIt) {
  const Terrain terrain = load_map(kFixtures / "hills_v1.toml").value().terrain;
  EXPECT_EQ(terrain.ground.heights_m, generate_terrain({{64, 48}, 5, 4, 20}).ground.heights_m);
  std::vector<float> under;
  for (int row = 10; row <= 12; ++row) {
    for (int column = 5; column <= 10; ++column)
      under.push_back(terrain.ground.corner(column, row).y);
  }
  const auto [lowest, highest] = std::ranges::minmax(under);
  EXPECT_EQ(terrain.blocks, (std::vector<Box>{{{10, lowest, 20}, {20, highest + 3, 24}}}));
}

TEST(MapFile, TheExtensionChoosesTheReaderInAnyLetterCase) {
  const ScratchFolder folder;
  const Map bare = load_map(folder.write("art/Old Town.MAP", "height 1\nwidth 2\nmap\n.@")).value();
  EXPECT_EQ(bare.name, "Old Town");
  EXPECT_EQ(bare.terrain.blocks.size(), 1);
  EXPECT_FALSE(bare.base);

  const auto file = folder.write("town.Toml", "version = 1\nterrain.file = 'art\\Old Town.MAP'");
  EXPECT_EQ(load_map(file).value().terrain.blocks, bare.terrain.blocks);
  EXPECT_EQ(problem_of(load_map("town.fbx")),
            "town.fbx: this is not a map file; a map's name ends in .toml, .glb, .gltf, .obj, .png "
            "or .map");
  EXPECT_EQ(problem_of(load_map("absent.obj")), "absent.obj: no such file");
}

TEST(MapFile, AFaultIsNamedWithItsLine) {
  EXPECT_EQ(problem_with_map("bridge_v1.toml", "[102, -48]", "[4, 4]"),
            "a.toml:12: this point is off the map; x runs from 100 to 120, and z from -50 to -30");
  EXPECT_EQ(problem_with_map("bridge_v1.toml", "bridge.obj", "ford.obj"),
            "a.toml:5: there is no file \"ford.obj\"; its path starts at the map's folder");
  EXPECT_EQ(problem_with_map("bridge_v1.toml", "scale", "height_m"),
            "a.toml:6: height_m applies only to a .png heightmap");
  EXPECT_EQ(problem_with_map("bridge_v1.toml", "scale", "encoding = 'terrarium'\nscale"),
            "a.toml:6: encoding applies only to a .png heightmap");
  EXPECT_EQ(problem_with_map("bridge_v1.toml", "[104, 0, -36]", "[104, -36]"),
            "a.toml:18: a block on a mesh needs the height of its floor; write from = [x, y, z]");
  EXPECT_EQ(problem_with_map("hills_v1.toml", "[20, 24]", "[10, 24]"),
            "a.toml:18: the block has no area; from and to are opposite corners");
  EXPECT_EQ(problem_with_map("hills_v1.toml", "[[spawn]]", "[[spawns]]"),
            "a.toml:13: unknown key \"spawns\"; did you mean \"spawn\"?");
  EXPECT_EQ(problem_with_map("hills_v1.toml", "[generator]", "[generater]"),
            "a.toml:4: unknown key \"generater\"; did you mean \"generator\"?");
  EXPECT_EQ(problem_with_map("hills_v1.toml", "[64, 48]", "[64, 4800]"),
            "a.toml:5: size_m must be made of numbers from 16 to 2048, not 4800");
  EXPECT_EQ(
      problem_with_map("hills_v1.toml", "[base]\nat = [32, 24]", ""),
      "a.toml: a map needs both [base] and [[spawn]]; or leave out both, to have them chosen");
}

class RealFiles : public testing::Test {
 protected:
  void SetUp() override {
    data = real_data_folder();
    if (!fs::exists(data)) GTEST_SKIP() << "no real maps in " << data << "; set REDOUBT_TEST_DATA";
  }

  fs::path data;
};

TEST_F(RealFiles, BlocksCoverAsMuchAsABenchmarkGridsBlockedCells) {
  for (const std::string name : {"Paris_1_512", "Shanghai_0_512", "maze512-32-0"}) {
    const fs::path file = data / "grids" / (name + ".map");
    const Terrain terrain = load_map(file).value().terrain;
    float area_m2 = 0;
    for (const Box& box : terrain.blocks) area_m2 += (box.max - box.min).x * (box.max - box.min).z;
    EXPECT_EQ(area_m2, 4 * std::ranges::count(read_file(file, kMebibyte).value(), '@'));
    EXPECT_EQ(terrain.ground.heights_m.size(), 4);
    EXPECT_GT(load_scenario(file.string() + ".scen").value().size(), 1000);
  }
}

TEST_F(RealFiles, RecastsDemoLevelsLoadWhole) {
  EXPECT_EQ(load_map(data / "meshes/nav_test.obj").value().terrain.mesh.triangles.size(), 1612);
  EXPECT_EQ(load_map(data / "meshes/undulating.obj").value().terrain.mesh.triangles.size(), 5202);
}

TEST_F(RealFiles, EvenAPhotographGivesMostlyGentleGround) {
  for (const std::string name : {"astronaut.png", "coffee.png"}) {
    const std::string text = "version = 1\nterrain = { encoding = 'grey', file = '" + name + "' }";
    const auto slopes =
        slopes_degrees(parse_map(text, name, name, data / "images").value().terrain.ground);
    EXPECT_LT(slopes[slopes.size() * 9 / 10], 20);
    EXPECT_GT(slopes.back(), 10);
  }
}

}  // namespace
}  // namespace redoubt::terrain
