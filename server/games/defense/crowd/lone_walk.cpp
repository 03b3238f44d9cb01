#include "server/games/defense/crowd/lone_walk.hpp"

#include "server/games/defense/crowd/steering.hpp"

namespace redoubt::defense {
namespace {

// Short enough that the line between two points cannot cut a corner that the soldier went round.
constexpr float kPointSpacingM = 0.7F;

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
  for (Tick tick = 0; tick < static_cast<Tick>(patience_m / step_m) && !walk.arrived; ++tick) {
    walk.arrived =
        distance(place.at, goal.at) <= step_m && std::abs(mesh.position_of(place).y - goal_y) < 1;
    if (tick % kSteeringTicks == 0) {
      const Vec2 way = way_through(field[mesh.number_of(place.ref)], place.at, 0);
      velocity = next_velocity(velocity, way, speed_mps, 0, {});
    }
    const Vec2 to = place.at + velocity * kTickSeconds;
    const nav::Place next = walk.arrived ? goal : nav::walk_onward(mesh, field, place, to);
    if (next.at != to) velocity = (next.at - place.at) * kTicksPerSecond;
    if (distance(next.at, walk.points.back()) > kPointSpacingM) note(place);
    length_m += distance(next.at, place.at);
    place = next;
  }
  note(place);
  walk.length_m = static_cast<float>(length_m);
  return walk;
}

}  // namespace redoubt::defense
