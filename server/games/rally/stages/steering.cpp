#include <algorithm>
#include <cmath>

#include "server/games/rally/stages/skill.hpp"
#include "server/games/rally/stages/stages.hpp"

namespace redoubt::rally {
namespace {

constexpr float kCornerReachedM = 2.5F;
constexpr float kCrawlMps = 7;
constexpr float kArrivalMps = 15;
constexpr float kBrakingShare = 0.5F;  // of the grip that it corners with
constexpr float kBlockedMps = 1.2F;
constexpr std::uint8_t kBlockedTicks = 18;
constexpr std::uint8_t kReverseTicks = 28;

// The next place to drive at, and the one after it if there is one.
struct Leg {
  Vec2 aim;
  std::optional<Vec2> then;
};

Leg next_leg(Plan& plan, Vec2 position) {
  std::vector<Vec3>& corners = plan.corners;
  while (corners.size() > 1) {
    const Vec2 past = position - flat(corners[0]);
    const bool has_passed =
        dot(past, flat(corners[1] - corners[0])) > 0 && length(past) < 3 * kCornerReachedM;
    if (!has_passed && length(past) > kCornerReachedM) return {flat(corners[0]), flat(corners[1])};
    corners.erase(corners.begin());
  }
  // The last leg follows a target that moves.
  const bool leads_to_goal = corners.empty() || glm::distance(corners[0], plan.path_goal) < 1;
  return {flat(leads_to_goal ? plan.target : corners[0])};
}

// The speed from which the car can still slow down for the end of the leg.
float approach_mps(const Leg& leg, Vec2 position, float top_mps, float braking_mps2) {
  float end_mps = kArrivalMps;
  if (leg.then) {
    const float straightness =
        (1 + dot(direction(leg.aim - position), direction(*leg.then - leg.aim))) / 2;
    end_mps = std::lerp(kCrawlMps, top_mps, square(square(square(straightness))));
  }
  return std::sqrt(square(end_mps) + (2 * braking_mps2 * distance(position, leg.aim)));
}

// Pure pursuit: it steers along the arc that meets a point some way ahead on its leg.
Controls follow_path(const Tuning& tuning, const Skill& skill, const physics::Body& body,
                     Plan& plan) {
  const Vec2 position = flat(body.position);
  const Vec2 heading = direction(flat(forward_of(body)));
  const float speed_mps = speed_of(body);
  const Leg leg = next_leg(plan, position);
  const Vec2 way = direction(leg.aim - position);
  const float lookahead_m =
      std::clamp(distance(position, leg.aim), 1.0F, 4 + (0.45F * std::abs(speed_mps)));
  const float rightward =
      dot(heading, way) > 0 ? cross(heading, way) : std::copysign(1.0F, cross(heading, way));
  const float curvature = 2 * rightward / lookahead_m;

  const float grip_mps2 = skill.cornering * tuning.grip * kPhysics.gravity_mps2;
  const float safe_mps =
      std::min(std::max(kCrawlMps, std::sqrt(grip_mps2 / (std::abs(curvature) + 1e-4F))),
               approach_mps(leg, position, tuning.top_speed_mps, kBrakingShare * grip_mps2));
  const bool boosts =
      skill.boosts && safe_mps > std::max(speed_mps + 6, 0.8F * tuning.top_speed_mps);
  const float wanted_mps =
      boosts ? safe_mps : std::min(safe_mps, skill.speed * tuning.top_speed_mps);
  const float turn = curvature * 2 * kPhysics.vehicle.half_wheelbase_m;
  return {.throttle = std::clamp((wanted_mps - speed_mps) / 2, -1.0F, 1.0F),
          .steer = std::clamp(turn / steering_lock(tuning, speed_mps), -1.0F, 1.0F),
          .boost = boosts};
}

// A car that pushes without moving backs away, turning its nose towards where it is going.
Controls drive(const Tuning& tuning, const Skill& skill, const physics::Body& body, Plan& plan) {
  const Controls ahead = follow_path(tuning, skill, body, plan);
  if (plan.reverse_ticks > 0) {
    if (--plan.reverse_ticks == 0) plan.path_expires_at = 0;
    return {.throttle = -1, .steer = -std::copysign(1.0F, ahead.steer)};
  }
  plan.blocked_ticks = std::abs(speed_of(body)) < kBlockedMps ? plan.blocked_ticks + 1 : 0;
  if (plan.blocked_ticks == kBlockedTicks) {
    plan.blocked_ticks = 0;
    plan.reverse_ticks = kReverseTicks;
  }
  return ahead;
}

}  // namespace

void steer_cars(const Setup& setup, const Progress& progress, const Index& index,
                const Inputs& inputs, const Drivers& drivers, Plans& plans, Cars& cars,
                Vehicles& vehicles, Fork& fork) {
  const Tuning& tuning = setup.rules.tuning;
  index.for_each_car(fork, [&](CarIndex car) {
    const Driver& driver = drivers[car];
    Controls& controls = cars[car].controls;
    if (!progress.is_racing()) {
      controls = {};
    } else if (driver.seat != kNoPlayer) {
      controls = inputs.seats[driver.seat];
    } else {
      controls = drive(tuning, skill_of(driver.strength), vehicles[car].body, plans[car]);
    }
    apply_controls(tuning, controls, cars[car].drivetrain, vehicles[car]);
  });
}

}  // namespace redoubt::rally
