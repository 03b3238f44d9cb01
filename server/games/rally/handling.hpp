// The car, and how a driver's controls move it. The browser predicts with a copy of these rules, in
// client/web/src/games/rally/prediction/handling.ts, and a test holds the two together.
#pragma once

#include <glm/gtc/quaternion.hpp>

#include "server/games/rally/rules.hpp"
#include "server/physics/vehicles/simulation.hpp"

namespace redoubt::rally {

inline constexpr physics::VehicleSetup kPhysics{
    .vehicle = {.chassis = {.half_extents_m = {0.9F, 0.4F, 1.9F},
                            .mass_kg = 1000,
                            .friction = 0.2F,
                            .restitution = 0.25F},
                .half_track_m = 0.9F,
                .half_wheelbase_m = 1.35F,
                .wheel_radius_m = 0.45F,
                .spring_length_m = 0.55F,
                .spring_travel_m = 0.45F,
                .stiffness = 24,
                .bump_damping = 3,
                .rebound_damping = 3.4F,
                .roll_influence = 0.15F},
    .loose_shape = {.half_extents_m = Vec3{0.55F},
                    .mass_kg = 25,
                    .friction = 0.7F,
                    .restitution = 0.2F},
    .gravity_mps2 = 14};

// From the ground to the centre of a car at rest.
inline constexpr float kRideHeightM = kPhysics.vehicle.wheel_radius_m +
                                      kPhysics.vehicle.spring_length_m -
                                      (kPhysics.gravity_mps2 / (4 * kPhysics.vehicle.stiffness));

struct Controls {
  float throttle = 0;  // from -1 to 1; against the way that the car is going, it brakes
  float steer = 0;     // from -1 for left to 1 for right
  bool handbrake = false;
  bool boost = false;
  bool reset = false;  // asks to be set right
};

struct Drivetrain {
  float steer = 0;  // follows the controls at a limited rate
  float boost = 1;  // the share that is left
  bool boosting = false;
};

inline Vec3 forward_of(const physics::Body& body) { return body.rotation * Vec3{0, 0, 1}; }
inline Vec3 up_of(const physics::Body& body) { return body.rotation * Vec3{0, 1, 0}; }
// Negative in reverse.
inline float speed_of(const physics::Body& body) {
  return glm::dot(body.velocity, forward_of(body));
}

// The tangent of the front wheels' angle at full steer. It shrinks with speed, to what grips.
[[nodiscard]] float steering_lock(const Tuning& tuning, float speed_mps);
// Call it once before each tick's physics.
void apply_controls(const Tuning& tuning, const Controls& controls, Drivetrain& drivetrain,
                    physics::Vehicle& vehicle);

}  // namespace redoubt::rally
