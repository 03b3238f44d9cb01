#include <gmock/gmock.h>

#include <map>

#include "tests/support/inputs.hpp"
#include "tests/terrain/small_map.hpp"

namespace redoubt::terrain {
namespace {

using testing::FloatNear;
using testing::Optional;

std::optional<float> floor_over(const Mesh& mesh, Vec2 point) {
  for (const auto& [a, b, c] : mesh.triangles) {
    const std::vector<Vec3>& at = mesh.vertices;
    if (glm::cross(at[b] - at[a], at[c] - at[a]).y <= 0) continue;
    if (const auto y = height_over(point, at[a], at[b], at[c])) return y;
  }
  return std::nullopt;
}

TEST(Earthwork, LevelsAChunkAndEasesBackOverItsBank) {
  const Terrain terrain = on_a_plain(R"(
      earthwork = [{ from = [10, 2, 20], to = [50, 6, 20], width_m = 8, bank_m = 4 },
                   { from = [30, -3, 50], width_m = 4 }]
      block = [{ from = [28, 48], to = [30, 50], height_m = 1 }])")
                              ->terrain;
  EXPECT_EQ(terrain.ground.height_at({10, 20}), 2);
  EXPECT_EQ(terrain.ground.height_at({30, 24}), 4);
  EXPECT_EQ(terrain.ground.height_at({30, 26}), 2);
  EXPECT_EQ(terrain.ground.height_at({30, 28}), 0);
  EXPECT_EQ(terrain.ground.height_at({32, 50}), -3);
  EXPECT_EQ(terrain.blocks.at(0).min.y, -3);
}

TEST(Deck, RunsBetweenItsEndsWithItsArchAndParapets) {
  const Mesh ramp =
      on_a_plain("deck = [{ from = [10, 1, 10], to = [10, 5, 30], width_m = 6 }]")->terrain.mesh;
  EXPECT_THAT(floor_over(ramp, {12.9F, 15}), Optional(FloatNear(2, 1e-4F)));
  EXPECT_EQ(floor_over(ramp, {13.1F, 15}), std::nullopt);

  const Mesh bridge =
      on_a_plain(
          "deck = [{ from = [50, 20], to = [10, 20], width_m = 6, arch_m = 4, parapet_m = 1 }]")
          ->terrain.mesh;
  EXPECT_LT(floor_over(bridge, {10.01F, 20}).value(), 0) << "its end leaves a lip";
  EXPECT_THAT(floor_over(bridge, {30, 20}), Optional(FloatNear(3.85F, 1e-4F)));
  EXPECT_THAT(floor_over(bridge, {30, 23.2F}), Optional(FloatNear(4.85F, 1e-4F)));
}

TEST(Deck, IsAClosedSolid) {
  const Mesh mesh =
      on_a_plain(
          "deck = [{ from = [9, 9], to = [40, 50], width_m = 6, arch_m = 2, parapet_m = 1 }]")
          ->terrain.mesh;
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> edges;
  for (const auto& triangle : mesh.triangles) {
    for (int i = 0; i < 3; ++i) ++edges[{triangle[i], triangle[(i + 1) % 3]}];
  }
  ASSERT_FALSE(edges.empty());
  for (const auto& [edge, count] : edges) {
    EXPECT_EQ(count, 1);
    EXPECT_TRUE(edges.contains({edge.second, edge.first}));
  }
}

TEST(Works, AFaultIsNamedWithItsLine) {
  EXPECT_EQ(problem_of(on_a_plain("deck = [{ from = [1, 9], to = [1, 30], width_m = 6 }]")),
            "a.toml:3: the deck reaches off the map; move it or narrow it");
  EXPECT_EQ(problem_of(on_a_plain("deck = [{ from = [9, 9], to = [9, 4, 9], width_m = 6 }]")),
            "a.toml:3: the deck is shorter than 1 m; from and to are the middles of its two ends");
  EXPECT_EQ(problem_of(on_a_mesh("deck = [{ from = [104, -40], to = [108, -40], width_m = 4 }]")),
            "a.toml:3: a deck on a mesh needs the height of each end; write [x, y, z]");
  EXPECT_EQ(problem_of(on_a_plain("earthwork = [{ from = [9, 9], width_m = 6 }]")),
            "a.toml:3: from must be a list of 3 numbers, not a list of 2");
  EXPECT_THAT(problem_of(on_a_mesh("earthwork = [{ from = [104, 1, -40], width_m = 6 }]")),
              testing::StartsWith("a.toml:3: an earthwork shapes only the ground of [generator]"));
}

}  // namespace
}  // namespace redoubt::terrain
