#include "loadtest/bots/defense/build_sites.hpp"

#include <gtest/gtest.h>

namespace redoubt::loadtest::defense {
namespace {

// A map of 40 m by 20 m, with its base at the left.
struct BuildSitesTest : testing::Test {
  void add_floor(float from_x, float to_x, float from_y, float to_y) {
    const auto first = static_cast<std::uint32_t>(vertices.size());
    vertices.insert(vertices.end(),
                    {{from_x, from_y, 0}, {from_x, from_y, 20}, {to_x, to_y, 20}, {to_x, to_y, 0}});
    for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) indices.push_back(first + corner);
  }

  std::vector<BuildSite> sites(float base_y) const {
    flatbuffers::FlatBufferBuilder builder;
    const wire::Vec3 base{5, base_y, 9};
    builder.Finish(
        wire::CreateMapInfoDirect(builder, "", 40, 20, 0, &vertices, &indices, &blocks, &base, 4));
    Random random(1);
    return find_build_sites(*flatbuffers::GetRoot<wire::MapInfo>(builder.GetBufferPointer()),
                            random);
  }

  std::vector<wire::Vec3> vertices;
  std::vector<std::uint32_t> indices;
  std::vector<wire::Box> blocks;
};

TEST_F(BuildSitesTest, KeepsOffTheBaseAndOnItsSideOfAWall) {
  add_floor(0, 40, 0, 0);
  blocks.emplace_back(wire::Vec3{20, 0, 0}, wire::Vec3{22, 4, 20});
  const std::vector<BuildSite> found = sites(0);
  EXPECT_EQ(found.size(), 100 - 25);
  for (const BuildSite& site : found) {
    EXPECT_LT(site.cell.x, 10);
    EXPECT_GT(distance(centre_of(site.cell), {5, 9}), 4);
  }
}

TEST_F(BuildSitesTest, FollowsTheBasesFloorDownARampAndListsOpenGroundFirst) {
  add_floor(0, 20, 0, 0);
  add_floor(0, 20, 10, 10);
  add_floor(20, 40, 10, 6);
  const std::vector<BuildSite> found = sites(10);
  ASSERT_EQ(found.size(), 200 - 25);
  for (const BuildSite& site : found) {
    EXPECT_NEAR(site.y, std::min(10.0F, 14 - (centre_of(site.cell).x / 5)), 1e-3);
  }
  const auto is_inside = [](Cell cell) {
    return cell.x > 0 && cell.x < 19 && cell.z > 0 && cell.z < 9;
  };
  EXPECT_TRUE(is_inside(found.front().cell));
  EXPECT_FALSE(is_inside(found.back().cell));
}

}  // namespace
}  // namespace redoubt::loadtest::defense
