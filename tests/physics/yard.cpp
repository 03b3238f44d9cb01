#include "tests/physics/yard.hpp"

#include <algorithm>
#include <cstring>

namespace redoubt::physics::test {

const std::vector<Shape>& shapes() {
  constexpr Vec3 kHull{0.9F, 0.55F, 1.3F};
  static const std::vector<Shape> all{
      {},
      {.form = Form::sphere},
      {.half_extents_m = kHull, .mass_kg = 1500, .friction = 0.05F, .never_sleeps = true},
      {.half_extents_m = {0.9F, 0.3F, 1.3F}, .mass_kg = 1000},
      {.half_extents_m = {0.2F, 0.5F, 0.15F}, .mass_kg = 80},
      {.form = Form::sphere, .half_extents_m = Vec3{0.2F}, .mass_kg = 80},
      {.never_sleeps = true},
      {.form = Form::sphere, .mass_kg = 200, .never_sleeps = true},
      {.friction = 0},
      {.form = Form::sphere, .restitution = 0.8F},
      {.form = Form::sphere, .half_extents_m = Vec3{0.15F}, .projectile = true},
  };
  return all;
}

terrain::Terrain field(float side_m, const std::function<float(Vec2)>& height_m) {
  const int corners = 1 + static_cast<int>(side_m / 2);
  terrain::Terrain terrain{.size_m = {side_m, side_m},
                           .ground = {.columns = corners, .rows = corners, .spacing_m = 2}};
  for (int row = 0; row < corners; ++row) {
    for (int column = 0; column < corners; ++column) {
      terrain.ground.heights_m.push_back(
          height_m(Vec2{static_cast<float>(column), static_cast<float>(row)} * 2));
    }
  }
  return terrain;
}

terrain::Terrain flat_field(float side_m) {
  return field(side_m, [](Vec2) { return 0.0F; });
}

terrain::Terrain hills(float side_m) {
  return field(side_m, [](Vec2 at) { return 3 * std::sin(at.x / 13) * std::cos(at.z / 17); });
}

void add_floor(terrain::Mesh& mesh, Vec3 corner, float side_m, int tiles) {
  const float tile_m = side_m / static_cast<float>(tiles);
  for (int row = 0; row < tiles; ++row) {
    for (int column = 0; column < tiles; ++column) {
      const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
      for (const Vec3 offset : {Vec3{0, 0, 0}, Vec3{0, 0, 1}, Vec3{1, 0, 1}, Vec3{1, 0, 0}}) {
        mesh.vertices.push_back(corner + ((Vec3{column, 0, row} + offset) * tile_m));
      }
      mesh.triangles.push_back({first, first + 1, first + 2});
      mesh.triangles.push_back({first, first + 2, first + 3});
    }
  }
}

terrain::Terrain mesh_floors(float side_m, std::initializer_list<float> heights_m) {
  terrain::Terrain terrain{.size_m = {side_m, side_m}};
  for (const float y : heights_m) {
    add_floor(terrain.mesh, {0, y, 0}, side_m, static_cast<int>(side_m / 2));
  }
  return terrain;
}

Vec3 any_direction(Random& random) {
  const float y = random.between(-1, 1);
  const float angle = random.between(0, 6.2831853F);
  return at_height(Vec2{std::cos(angle), std::sin(angle)} * std::sqrt(1 - (y * y)), y);
}

bool identical(const std::vector<Body>& a, const std::vector<Body>& b) {
  const auto same_bits = [](const auto& x, const auto& y) {
    return std::ranges::equal(std::as_bytes(std::span(&x, 1)), std::as_bytes(std::span(&y, 1)));
  };
  return std::ranges::equal(a, b, [&](const Body& x, const Body& y) {
    return x.id == y.id && same_bits(x.position, y.position) && same_bits(x.rotation, y.rotation) &&
           same_bits(x.velocity, y.velocity) && same_bits(x.spin, y.spin) && x.world == y.world &&
           x.digest == y.digest && x.slow_ticks == y.slow_ticks && x.asleep == y.asleep &&
           x.touching == y.touching;
  });
}

Fixture tower(EntityId id, Vec2 centre, float height_m) {
  return {id, {at_height(centre - Vec2{1, 1}, 0), at_height(centre + Vec2{1, 1}, height_m)}};
}

Yard::Yard(terrain::Terrain map, int substeps)
    : terrain(std::move(map)),
      simulation(make_scenery(std::make_shared<terrain::Terrain>(terrain)), shapes(), substeps) {}

Body& Yard::add(ShapeId shape, Vec3 position, Vec3 velocity) {
  return bodies.emplace_back(
      Body{.id = next_id++, .shape = shape, .position = position, .velocity = velocity});
}

Body& Yard::throw_in(ShapeId shape, Vec3 position, Random& random) {
  const float speed_mps = std::min(30.0F, random.between(5, 50));
  Body& body = add(shape, position, any_direction(random) * speed_mps);
  const float half_angle = random.between(0, 3.14F);
  body.rotation = {std::cos(half_angle), any_direction(random) * std::sin(half_angle)};
  const float rate = random.between(0, 20);
  body.spin = any_direction(random) * rate;
  return body;
}

void Yard::add_stack(ShapeId shape, Vec2 centre, float gap_m) {
  for (int y = 0; y < 5; ++y) {
    for (int z = -2; z <= 2; ++z) {
      for (int x = -2; x <= 2; ++x) {
        add(shape, at_height(centre, 0.5F) + (Vec3{x, y, z} * (1 + gap_m)));
      }
    }
  }
}

void Yard::run(int ticks) {
  SerialFork fork;
  for (int tick = 0; tick < ticks; ++tick) step(fork);
}

}  // namespace redoubt::physics::test
