#include "server/games/rally/handling.hpp"

#include <algorithm>
#include <cmath>

namespace redoubt::rally {
namespace {

constexpr float kFullLock = 0.65F;
constexpr float kSteerPerSecond = 7;
constexpr float kEngineMps2 = 13;
constexpr float kReverseMps = 11;
constexpr float kBrakeMps2 = 19;
constexpr float kCoastMps2 = 2.5F;
constexpr float kParkingMps = 2;  // a car that coasts slower than this brakes to a stand
// The rear grips more than the front, so that a car at its limit runs wide and does not spin.
constexpr float kRearGrip = 1.3F;
constexpr float kHandbrakeGrip = 0.5F;
constexpr float kHandbrakeMps2 = 8;
constexpr float kHandbrakeLock = 2;

constexpr float kBoostMps2 = 12;
constexpr float kBoostSpeed = 1.45F;  // times the top speed
constexpr float kBoostSeconds = 2.5F;
constexpr float kRefillSeconds = 9;
constexpr float kLeastBoost = 0.2F;  // that starts it
constexpr float kOverspeedDragMps2 = 5;

constexpr float kAirLevelling = 9;
constexpr float kAirDampingPerSecond = 3;
constexpr float kAirYaw = 3;

void drive_wheels(const Tuning& tuning, const Controls& controls, float steer,
                  physics::Vehicle& vehicle) {
  constexpr float kKgPerWheel = kPhysics.vehicle.chassis.mass_kg / 4;
  const float speed_mps = speed_of(vehicle.body);
  physics::Axle axle{.grip = tuning.grip};
  if (controls.throttle == 0) {
    axle.brake_n = kKgPerWheel * (std::abs(speed_mps) < kParkingMps ? kBrakeMps2 : kCoastMps2);
  } else if ((controls.throttle > 0 ? speed_mps : -speed_mps) < -1) {
    axle.brake_n = kKgPerWheel * kBrakeMps2 * std::abs(controls.throttle);
  } else {
    const float top_mps = controls.throttle > 0 ? tuning.top_speed_mps : kReverseMps;
    axle.engine_n = kKgPerWheel * kEngineMps2 * controls.throttle *
                    std::max(0.0F, 1 - square(speed_mps / top_mps));
  }
  vehicle.front = vehicle.rear = axle;
  vehicle.rear.grip *= kRearGrip;
  float lock = steering_lock(tuning, speed_mps);
  if (controls.handbrake) {
    vehicle.rear = {.brake_n = kKgPerWheel * kHandbrakeMps2, .grip = tuning.grip * kHandbrakeGrip};
    lock = std::min(kFullLock, lock * kHandbrakeLock);
  }
  vehicle.front.turn = -steer * lock;
}

void boost(const Tuning& tuning, bool wanted, Drivetrain& drivetrain, physics::Body& body) {
  drivetrain.boosting = wanted && drivetrain.boost > (drivetrain.boosting ? 0 : kLeastBoost);
  const float change = kTickSeconds / (drivetrain.boosting ? -kBoostSeconds : kRefillSeconds);
  drivetrain.boost = std::clamp(drivetrain.boost + change, 0.0F, 1.0F);
  const float limit_mps = tuning.top_speed_mps * (drivetrain.boosting ? kBoostSpeed : 1);
  float push_mps2 = drivetrain.boosting ? kBoostMps2 : 0;
  if (speed_of(body) > limit_mps) push_mps2 = -kOverspeedDragMps2;
  body.velocity += forward_of(body) * (push_mps2 * kTickSeconds);
}

// A car in the air levels itself, and can be turned a little.
void fly(float steer, physics::Body& body) {
  constexpr Vec3 kUp{0, 1, 0};
  const Vec3 torque = (glm::cross(up_of(body), kUp) * kAirLevelling) - (kUp * (steer * kAirYaw)) -
                      (body.spin * kAirDampingPerSecond);
  body.spin += torque * kTickSeconds;
}

}  // namespace

float steering_lock(const Tuning& tuning, float speed_mps) {
  const float wheelbase_m = 2 * kPhysics.vehicle.half_wheelbase_m;
  const float grip_mps2 = tuning.grip * kPhysics.gravity_mps2;
  return std::min(kFullLock, grip_mps2 * wheelbase_m / std::max(1.0F, square(speed_mps)));
}

void apply_controls(const Tuning& tuning, const Controls& controls, Drivetrain& drivetrain,
                    physics::Vehicle& vehicle) {
  constexpr float kSteerStep = kSteerPerSecond * kTickSeconds;
  drivetrain.steer += std::clamp(controls.steer - drivetrain.steer, -kSteerStep, kSteerStep);
  drive_wheels(tuning, controls, drivetrain.steer, vehicle);
  boost(tuning, controls.boost, drivetrain, vehicle.body);
  if (vehicle.wheels_down == 0) fly(drivetrain.steer, vehicle.body);
}

}  // namespace redoubt::rally
