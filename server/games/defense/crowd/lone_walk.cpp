#include "server/games/defense/crowd/lone_walk.hpp"

#include <utility>

#include "server/games/defense/crowd/steering.hpp"

namespace redoubt::defense {
namespace {

// Short enough that the line between two points cannot cut a corner that the soldier went round.
constexpr float kPointSpacingM = 0.7F;
constexpr float kSteadyMps = 0.003F;

}  // namespace

Walk walk_alone(const nav::Mesh& mesh, const nav::Field& field, nav::Place start, nav::Place goal,
                float speed_mps) {
  Walk walk;
  const auto note = [&](nav::Place place) {
    walk.points.push_back(place.at);
    walk.heights.push_back(mesh.position_of(place).y);
  };
  note(start);
  const nav::Heading& first = field[mesh.number_of(start.ref)];
  if (!first.has_route()) return walk;
  const float step_m = speed_mps * kTickSeconds;
  const float patience_m = (3 * (distance(start.at, first.anchor) + first.anchor_to_goal_m)) + 50;

  nav::Place place = start;
  Vec2 velocity;
  double length_m = 0;
  const float goal_y = mesh.position_of(goal).y;
  bool is_cruising = false;  // straight at its aim, which stays the same within a polygon
  for (Tick tick = 0; tick < static_cast<Tick>(patience_m / step_m) && !walk.arrived; ++tick) {
    walk.arrived = length_squared(place.at - goal.at) <= square(step_m) &&
                   std::abs(mesh.position_of(place).y - goal_y) < 1;
    if (tick % kSteeringTicks == 0 && !is_cruising) {
      const Vec2 way = way_through(field[mesh.number_of(place.ref)], place.at, 0);
      const Vec2 before = std::exchange(velocity, next_velocity(velocity, way, speed_mps, 0, {}));
      is_cruising = length_squared(velocity - before) < square(kSteadyMps);
    }
    const Vec2 to = place.at + velocity * kTickSeconds;
    nav::Place next{place.ref, to};
    if (walk.arrived) {
      next = goal;
    } else if (!mesh.tile(place.ref.tile).outlines[place.ref.polygon].contains(to)) {
      next = nav::walk_onward(mesh, field, place, to);
      is_cruising = false;
    }
    if (next.at != to) velocity = (next.at - place.at) * kTicksPerSecond;
    if (length_squared(next.at - walk.points.back()) > square(kPointSpacingM)) note(place);
    length_m += distance(next.at, place.at);
    place = next;
  }
  note(place);
  walk.length_m = static_cast<float>(length_m);
  return walk;
}

}  // namespace redoubt::defense
