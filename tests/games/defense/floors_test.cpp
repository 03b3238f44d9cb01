// Which floor of a mesh a match is played on.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "server/games/defense/level/level.hpp"
#include "server/host/catalog.hpp"
#include "server/nav/bake.hpp"
#include "server/nav/survey.hpp"
#include "server/terrain/map_file.hpp"
#include "shared/core/file.hpp"
#include "tests/support/defense.hpp"
#include "tests/support/inputs.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/terrain/scene.hpp"

namespace redoubt::defense {
namespace {

using terrain::Facing;
using MeshBuilder = terrain::Scene;
using testing::HasSubstr;

constexpr std::string_view kBare;
constexpr std::string_view kPoints = "base.at = [8, 8]\nspawn = [{ at = [72, 8] }]";

terrain::Map map_of(const MeshBuilder& scene, std::string_view points) {
  const ScratchFolder folder;
  folder.write("a.obj", scene.obj());
  return terrain::parse_map(fmt::format("version = 1\nterrain.file = 'a.obj'\n{}", points), "a",
                            "a.toml", folder.path())
      .value();
}

Result<std::shared_ptr<const Level>> bake(const terrain::Map& map) {
  SerialFork fork;
  return bake_level(map, fork);
}

// The height that the base and every spawn share, to the metre, or else what is wrong.
std::string floor_of(const terrain::Map& map) {
  const auto level = bake(map);
  if (!level) return level.error().message();
  const auto height = [&](Vec3 at) { return std::lround(map.placement.undo(at).y); };
  for (const Spawn& spawn : (*level)->spawns) {
    if (height(spawn.at) != height((*level)->base)) return "a spawn is on another floor";
  }
  return fmt::format("y {}", height((*level)->base));
}

std::string floor_of(const MeshBuilder& scene, std::string_view points) {
  return floor_of(map_of(scene, points));
}

std::vector<long> floors_at(const MeshBuilder& scene, Vec2 point) {
  SerialFork fork;
  const terrain::Map map = map_of(scene, kBare);
  const auto baked = nav::bake(map.terrain, nav::kOnFoot, fork).value();
  std::vector<long> heights;
  for (const nav::Place place :
       nav::floors_at(baked->mesh, flat(map.placement({point.x, 0, point.z})))) {
    heights.push_back(std::lround(baked->mesh.position_of(place).y));
  }
  return heights;
}

MeshBuilder sea(double y) { return MeshBuilder().plane({-30, -30}, {110, 80}, y); }

// Four walls and a roof, each a box of its own, round the ground from (0, 0) to (80, 48).
MeshBuilder& add_hall(MeshBuilder& scene) {
  return scene.box({-1, 0, -1}, {81, 6, 0})
      .box({-1, 0, 48}, {81, 6, 49})
      .box({-1, 0, 0.01}, {0, 6, 47.99})
      .box({80, 0, 0.01}, {81, 6, 47.99})
      .box({-2, 6, -2}, {82, 7, 50});
}

TEST(Floors, TheMatchIsOnTheLevelAndNotOnWhatLiesUnderOrOverIt) {
  MeshBuilder indoors = MeshBuilder().level();
  for (const auto& [name, scene] : std::vector<std::pair<const char*, MeshBuilder>>{
           {"a sea", sea(-4).level()},
           {"a sea as large as the level", MeshBuilder().plane({0, 0}, {80, 48}, -9).level()},
           {"a sea under a bare plane", sea(-4).plane({0, 0}, {80, 48}, 0)},
           {"a sea and its bed", sea(-4).plane({-30, -30}, {110, 80}, -12).level()},
           {"a sea round an island",
            sea(-4).box({0, -9, 0}, {80, 0, 48}).box({39, 0, 0}, {41, 3, 36})},
           {"a sea and a sky", sea(-4).level().sphere({40, 0, 24}, 200, Facing::inward)},
           {"shallow water", sea(-1.2).level()},
           {"a sea with a rock", sea(-4).box({95, -4, 60}, {99, 0, 64}).level()},
           {"a sea round piles",
            sea(-4).box({9, -9, 20}, {10, 0, 21}).box({60, -9, 20}, {61, 0, 21}).level()},
           {"a low sky box",
            MeshBuilder().box({-30, -6, -30}, {110, 36, 80}, Facing::inward).level()},
           {"a cloud", MeshBuilder().level().plane({-90, -90}, {170, 140}, 60)},
           {"a hall whose faces point out", MeshBuilder().level().box({0, 0, 0}, {80, 8, 48})},
           {"a roof", add_hall(indoors)},
           {"a canopy", MeshBuilder().level().plane({-4, -4}, {84, 52}, 3)},
       }) {
    EXPECT_EQ(floor_of(scene, kBare), "y 0") << name;
    EXPECT_EQ(floor_of(scene, kPoints), "y 0") << name;
  }
}

TEST(Floors, ASlopeWithNoWallsIsPreferredToACloud) {
  const MeshBuilder scene = MeshBuilder()
                                .quad({{{0, 0, 0}, {0, 0, 48}, {80, 8, 48}, {80, 8, 0}}})
                                .plane({-90, -90}, {170, 140}, 60);
  for (const std::string_view points : {kBare, kPoints}) {
    EXPECT_LT(bake(map_of(scene, points)).value()->base.y, 9);
  }
}

TEST(Floors, AFieldWithOneBuildingOrPlatformIsNotTakenForASea) {
  for (const MeshBuilder& scene : {
           MeshBuilder()
               .box({0, -2, 0}, {160, 0, 120})
               .box({60, 0, 45}, {105, 6, 80})
               .box({70, 6, 50}, {73, 9, 53}),
           MeshBuilder()
               .plane({0, 0}, {160, 120}, 0)
               .box({50, -2, 50}, {80, 5, 80})
               .box({60, 5, 60}, {63, 9, 63}),
           MeshBuilder().plane({0, 0}, {160, 120}, 0).box({50, 8, 50}, {80, 9, 80}),
       }) {
    EXPECT_EQ(floor_of(scene, kBare), "y 0");
  }
}

TEST(Floors, ALevelIsFoundOverASeaAtAnyPlaceAndDepth) {
  Random random(1);
  for (int i = 0; i < 8; ++i) {
    const double y = 4000.0 * random.below(2);
    const auto reach = [&] { return static_cast<double>(random.below(60)); };
    MeshBuilder scene =
        MeshBuilder().plane({-reach(), -reach()}, {80 + reach(), 48 + reach()}, y - 2.5 - reach());
    EXPECT_EQ(floor_of(scene.level(y), i % 2 == 0 ? kBare : kPoints), fmt::format("y {}", y));
  }
}

TEST(Floors, APointThatMissesTheLevelIsAnErrorAndDoesNotMoveTheMatchToTheSea) {
  EXPECT_THAT(floor_of(sea(-4).level(), "base.at = [8, 8]\nspawn = [{ at = [90, 8] }]"),
              HasSubstr("a.toml:4: no route leads from this spawn"));
}

TEST(Floors, APointWithAHeightDecidesForThoseWithNone) {
  EXPECT_EQ(floor_of(sea(-4).level(), "base.at = [8, -4, 8]\nspawn = [{ at = [72, 8] }]"), "y -4");
  EXPECT_EQ(floor_of(MeshBuilder().level(1240).level(1250),
                     "base.at = [8, 8]\nspawn = [{ at = [72, 1250, 8] }]"),
            "y 1250");
}

TEST(Floors, TwoThatAreEquallyLikelyAreRefusedWithTheirHeights) {
  for (const MeshBuilder& scene :
       {MeshBuilder().level(700).level(712),
        MeshBuilder().plane({0, 0}, {80, 48}, 700).plane({0, 0}, {80, 48}, 712)}) {
    for (const std::string_view points : {kBare, kPoints}) {
      EXPECT_THAT(floor_of(scene, points),
                  testing::AllOf(HasSubstr("could be on the floor at y 700 ("),
                                 HasSubstr("or on that at y 712 ("), HasSubstr("[x, y, z]")));
    }
  }
}

TEST(Floors, OfTwoThatARampJoinsAPointMeansTheLower) {
  const MeshBuilder garage = MeshBuilder()
                                 .plane({0, 0}, {80, 60}, 0)
                                 .plane({0, 0}, {80, 24}, 5)
                                 .quad({{{30, 5, 24}, {30, 0, 44}, {40, 0, 44}, {40, 5, 24}}});
  EXPECT_EQ(floor_of(garage, kPoints), "y 0");
}

TEST(Floors, GroundInsideASolidIsNotWalkable) {
  const MeshBuilder ground = MeshBuilder().plane({0, 0}, {80, 48}, 0);
  for (const MeshBuilder& scene : {
           MeshBuilder(ground).box({6, 0, 6}, {74, 9, 42}),
           MeshBuilder(ground).box({6, -9, 6}, {74, 9, 42}),
           MeshBuilder(ground).bottomless_box({6, 0, 6}, {74, 9, 42}),
           MeshBuilder(ground).box({6, 0, 6}, {40, 9, 42}).box({40, 0, 6}, {74, 9, 42}),
           MeshBuilder(ground).box({6, 0, 6}, {50, 9, 42}).box({12, 0, 8}, {74, 9, 40}),
           MeshBuilder(ground).box({6, 0, 6}, {74, 4, 42}).box({6, 4, 6}, {74, 9, 42}),
       }) {
    EXPECT_EQ(floors_at(scene, {24, 24}), std::vector<long>{9});
    EXPECT_EQ(floors_at(scene, {3, 24}), std::vector<long>{0});
    EXPECT_EQ(floor_of(scene, kBare), "y 0");
    EXPECT_EQ(floor_of(scene, "base.at = [10, 10]\nspawn = [{ at = [70, 30] }]"), "y 9");
  }
}

TEST(Floors, GroundUnderASolidOrInAHollowOfItIsWalkable) {
  const MeshBuilder ground = MeshBuilder().plane({0, 0}, {80, 48}, 0);
  EXPECT_EQ(floors_at(MeshBuilder(ground).box({6, 4, 6}, {74, 9, 42}), {24, 24}),
            (std::vector<long>{0, 9}));
  EXPECT_EQ(floors_at(MeshBuilder(ground).bottomless_box({6, 4, 6}, {74, 9, 42}), {24, 24}),
            (std::vector<long>{0, 9}));
  const MeshBuilder hollow =
      MeshBuilder(ground).box({6, 0, 6}, {74, 9, 42}).box({8, 3, 8}, {72, 7, 40}, Facing::inward);
  EXPECT_EQ(floors_at(hollow, {24, 24}), (std::vector<long>{3, 9}));
  EXPECT_EQ(floors_at(MeshBuilder(hollow).box({20, 3, 20}, {30, 6.5, 30}), {24, 24}),
            std::vector<long>{9});
}

TEST(Floors, TheMatchIsNotSealedInARoomThatHasGroundAroundIt) {
  MeshBuilder yard = MeshBuilder().plane({-8, -8}, {88, 56}, 0);
  for (const MeshBuilder& scene :
       {MeshBuilder(yard).box({0, 0, 0}, {80, 6, 48}, Facing::inward), add_hall(yard)}) {
    const terrain::Map map = map_of(scene, kBare);
    const glm::dvec3 base = map.placement.undo(bake(map).value()->base);
    EXPECT_TRUE(base.x < 0 || base.x > 80 || base.z < 0 || base.z > 48);
  }
}

TEST(Floors, AMeshThatIsTooSmallIsToldItsSizeAndOfScale) {
  EXPECT_THAT(floor_of(MeshBuilder().plane({0, 0}, {9, 7}, 0), kBare),
              HasSubstr("The mesh is 9 by 7 m: if that is too small, give it a scale"));
  EXPECT_THAT(floor_of(MeshBuilder().plane({0, 0}, {1, 2}, 0), kBare),
              HasSubstr("The mesh is 1 by 2 m"));
}

MeshBuilder stored_scene() { return sea(-4).level().box({8, 0, 20}, {30, 6, 40}); }

float walkable_m2(const Level& level) {
  return nav::area_m2(level.foot_nav->mesh, nav::all_polygons(level.foot_nav->mesh));
}

TEST(Floors, AStoredMapKeepsTheFloorAndTheSolidsThatItWasPlayedWith) {
  for (const std::string_view points : {kBare, kPoints}) {
    SerialFork fork;
    const host::LoadedMap ground =
        host::load_for(defense::game_type(), map_of(stored_scene(), points), fork).value();
    const auto again = bake(store::unpack_map(ground.packed->bytes, "a").value()).value();
    EXPECT_NEAR(again->base.y, 0, 0.1);
    EXPECT_EQ(again->base, baked_of(*ground.level)->base);
    EXPECT_EQ(again->spawns.back().at, baked_of(*ground.level)->spawns.back().at);
    EXPECT_EQ(walkable_m2(*again), walkable_m2(*baked_of(*ground.level)));
  }
}

// Each is that scene with no markers, as the first program to write its version stored it. The
// figures are from that program's `map check`.
TEST(Floors, AMapOfEveryStoredVersionBakesAsItDidThen) {
  const auto stored = [](const char* path) {
    const std::string file = read_file(path, kMebibyte).value();
    const store::RecordScan scan =
        store::scan_records({reinterpret_cast<const std::uint8_t*>(file.data()), file.size()});
    return bake(store::unpack_map(scan.records.at(0).payload, path).value()).value();
  };
  const auto first = stored("tests/store/fixtures/map_v1.terrain");
  EXPECT_NEAR(first->base.y, -4, 0.1);
  EXPECT_EQ(flat(first->base), (Vec2{66.82843F, 61.171574F}));
  EXPECT_EQ(walkable_m2(*first), 18639.75F);
  const auto second = stored("tests/store/fixtures/map_v2.terrain");
  EXPECT_NEAR(second->base.y, 0, 0.1);
  EXPECT_EQ(flat(second->base), (Vec2{84.25F, 48}));
  EXPECT_EQ(walkable_m2(*second), 18260.5F);
}

}  // namespace
}  // namespace redoubt::defense
