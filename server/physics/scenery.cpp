#include "server/physics/scenery.hpp"

#include <algorithm>

#include "server/physics/simulation.hpp"

namespace redoubt::physics {
namespace {

constexpr float kTriangleCellM = 2;
constexpr float kBoxCellM = 8;

}  // namespace

Clearance ground_clearance(const terrain::HeightGrid& ground, Vec3 point) {
  const float per_m = 1 / ground.spacing_m;
  const float u = std::clamp(point.x * per_m, 0.0F, static_cast<float>(ground.columns - 1));
  const float v = std::clamp(point.z * per_m, 0.0F, static_cast<float>(ground.rows - 1));
  const int column = std::min(static_cast<int>(u), ground.columns - 2);
  const int row = std::min(static_cast<int>(v), ground.rows - 2);
  const Vec2 within{u - static_cast<float>(column), v - static_cast<float>(row)};

  const float first = ground.corner(column, row).y;
  const float last = ground.corner(column + 1, row + 1).y;
  const bool along_x = within.x > within.z;
  const float middle = ground.corner(along_x ? column + 1 : column, along_x ? row : row + 1).y;
  const Vec2 rise =
      along_x ? Vec2{middle - first, last - middle} : Vec2{last - middle, middle - first};
  const Vec3 normal = glm::normalize(Vec3{-rise.x, ground.spacing_m, -rise.z});
  return {normal, (point.y - first - dot(rise, within)) * normal.y};
}

Scenery::Scenery(std::shared_ptr<const terrain::Terrain> terrain) : terrain_(std::move(terrain)) {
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
