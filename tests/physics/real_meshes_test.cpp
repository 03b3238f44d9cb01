#include <gtest/gtest.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <glm/gtx/intersect.hpp>
#include <set>
#include <sstream>

#include "server/terrain/obj_file.hpp"
#include "tests/physics/yard.hpp"
#include "tests/support/real_data.hpp"

namespace redoubt::physics::test {
namespace {

// By glm's own test, which shares nothing with the simulation.
bool crosses(const terrain::Mesh& mesh, Vec3 from, Vec3 to) {
  const Box path{glm::min(from, to), glm::max(from, to)};
  return std::ranges::any_of(mesh.triangles, [&](const auto& indices) {
    const Vec3 a = mesh.vertices[indices[0]];
    const Vec3 b = mesh.vertices[indices[1]];
    const Vec3 c = mesh.vertices[indices[2]];
    if (std::max({a.x, b.x, c.x}) < path.min.x || std::min({a.x, b.x, c.x}) > path.max.x) {
      return false;
    }
    glm::vec2 barycentric{};
    float fraction = 0;
    return glm::intersectRayTriangle(from, to - from, a, b, c, barycentric, fraction) &&
           fraction >= 0 && fraction <= 1;
  });
}

class RealMeshes : public testing::TestWithParam<const char*> {};

TEST_P(RealMeshes, NoThrownBodyPassesThroughATriangle) {
  const auto path = real_data_folder() / "meshes" / GetParam();
  if (!std::filesystem::exists(path)) GTEST_SKIP() << path << " is absent";
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  const auto placed = terrain::parse_obj(text.str(), GetParam());
  ASSERT_TRUE(placed.has_value());

  Yard yard(placed->terrain);
  const terrain::Mesh& mesh = yard.terrain.mesh;
  constexpr std::array<ShapeId, 5> kDropped{kCrate, kBall, kVehicle, kSoldier, kPebble};
  Random random(13);
  for (int i = 0; i < 100; ++i) {
    const Vec3 vertex =
        mesh.vertices[random.below(static_cast<std::uint32_t>(mesh.vertices.size()))];
    const Vec2 place = flat(vertex) + (direction((yard.terrain.size_m * 0.5F) - flat(vertex)) * 2);
    yard.throw_in(kDropped[i % kDropped.size()], at_height(place, vertex.y + 2.1F), random);
  }
  std::set<EntityId> landed;
  for (int tick = 0; tick < 240; ++tick) {
    const std::vector<Body> before = yard.bodies;
    yard.run(1);
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (yard.bodies[i].touching) landed.insert(before[i].id);
      if (yard.bodies[i].asleep) continue;
      ASSERT_FALSE(crosses(mesh, before[i].position, yard.bodies[i].position))
          << "body " << before[i].id << ", tick " << tick;
    }
  }
  EXPECT_GT(landed.size(), 50);
}

INSTANTIATE_TEST_SUITE_P(Recast, RealMeshes, testing::Values("nav_test.obj", "undulating.obj"));

}  // namespace
}  // namespace redoubt::physics::test
