#include "server/physics/scenery.hpp"

#include <algorithm>

#include "server/physics/simulation.hpp"

namespace redoubt::physics {
namespace {

constexpr float kTriangleCellM = 2;
constexpr float kBoxCellM = 8;

}  // namespace

Scenery::Scenery(std::shared_ptr<const terrain::Terrain> terrain)
    : terrain_(std::move(terrain)), ground_(terrain_->ground) {
  const terrain::Mesh& mesh = terrain_->mesh;
  triangles_.reserve(mesh.triangles.size());
  triangle_bounds_.reserve(mesh.triangles.size());
  for (const auto& indices : mesh.triangles) {
    const Vec3 a = mesh.vertices[indices[0]];
    const Vec3 b = mesh.vertices[indices[1]];
    const Vec3 c = mesh.vertices[indices[2]];
    if (const auto triangle = triangle_of(a, b, c)) {
      triangles_.push_back(*triangle);
      triangle_bounds_.push_back({glm::min(glm::min(a, b), c), glm::max(glm::max(a, b), c)});
    }
  }
  triangle_grid_.build(triangle_bounds_, kTriangleCellM);
  block_grid_.build(terrain_->blocks, kBoxCellM);
}

std::shared_ptr<const Scenery> make_scenery(std::shared_ptr<const terrain::Terrain> terrain) {
  return std::make_shared<const Scenery>(std::move(terrain));
}

void Statics::set_fixtures(std::span<const Fixture> fixtures) {
  if (std::ranges::equal(fixtures, fixtures_, {}, &Fixture::box)) return;
  fixtures_.resize(fixtures.size());
  std::ranges::transform(fixtures, fixtures_.begin(), &Fixture::box);
  fixture_grid_.build(fixtures_, kBoxCellM);
}

}  // namespace redoubt::physics
