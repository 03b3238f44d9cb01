#include <algorithm>
#include <memory>

#include "loadtest/baseline/scenes.hpp"
#include "loadtest/baseline/stock_world.hpp"
#include "server/bench/scene.hpp"
#include "server/engine/pool.hpp"
#include "server/games/defense/shapes.hpp"
#include "server/physics/bullet_math.hpp"

namespace redoubt::baseline {
namespace {

using physics::to_bullet;

std::unique_ptr<btCollisionShape> make_shape(const physics::Shape& shape) {
  if (shape.form == physics::Form::sphere)
    return std::make_unique<btSphereShape>(shape.half_extents_m.x);
  return std::make_unique<btBoxShape>(to_bullet(shape.half_extents_m));
}

// Bullet multiplies the figures of two bodies that touch, so the ground's leave the other's alone.
void set_surface(btRigidBody& body, float friction = 1, float restitution = 1) {
  body.setFriction(friction);
  body.setRestitution(restitution);
}

}  // namespace

Result<Outcome> run_stacks(Tick ticks) {
  Result<std::unique_ptr<bench::Scene>> scene;
  engine::Pool(1).run([&] { scene = bench::Scene::make({.name = "stacks"}); });
  if (!scene) return fail(scene.error());
  const defense::Game& game = (*scene)->game();

  const Vec2 half_m = game.setup().level->terrain->size_m * 0.5F;
  btBoxShape ground({half_m.x, 1, half_m.z});
  std::array<std::unique_ptr<btCollisionShape>, defense::kShapes.size()> shapes;
  std::ranges::transform(defense::kShapes, shapes.begin(), make_shape);

  StockWorld world;
  world.set_gravity(physics::kGravityMps2);
  set_surface(world.add_static(ground, {half_m.x, -1, half_m.z}));
  std::vector<const btRigidBody*> bodies;
  for (const physics::Body& ours : game.state().bodies.rigid) {
    const physics::Shape& shape = defense::kShapes[ours.shape];
    btRigidBody& body =
        world.add_dynamic(*shapes[ours.shape], to_bullet(ours.position), shape.mass_kg);
    set_surface(body, shape.friction, shape.restitution);
    body.setLinearVelocity(to_bullet(ours.velocity));
    bodies.push_back(&body);
  }

  const auto is_moving = [](const btRigidBody* body) {
    return body->getLinearVelocity().length2() > 1;
  };
  return Outcome{.tick_ms = time_ticks(ticks, [&] { world.tick(game.setup().physics_substeps); }),
                 .bodies = static_cast<int>(bodies.size()),
                 .moving = static_cast<int>(std::ranges::count_if(bodies, is_moving))};
}

}  // namespace redoubt::baseline
