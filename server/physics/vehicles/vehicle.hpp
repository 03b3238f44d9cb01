// Four-wheeled vehicles as plain data. A vehicle faces +z, so +x is to its left.
#pragma once

#include <cstdint>

#include "server/physics/body.hpp"

namespace redoubt::physics {

// Bullet's steps in a tick.
inline constexpr int kVehicleSubsteps = 2;

struct VehicleSpec {
  Shape chassis;  // a box
  // The wheels hang from (±half_track_m, 0, ±half_wheelbase_m).
  float half_track_m = 0;
  float half_wheelbase_m = 0;
  float wheel_radius_m = 0;
  float spring_length_m = 0;
  float spring_travel_m = 0;
  // These three are for one wheel, and for each kilogram of the chassis.
  float stiffness = 0;
  float bump_damping = 0;
  float rebound_damping = 0;
  // The share of the true leverage with which cornering rolls the chassis.
  float roll_influence = 0;
};

// What both wheels of an axle do. Forces are for one wheel.
struct Axle {
  float turn = 0;  // the tangent of the angle to the left
  float engine_n = 0;
  float brake_n = 0;  // has no effect while the engine pulls
  float grip = 1;     // the coefficient of friction
};

// The hardest blow of a tick.
struct Impact {
  float speed_mps = 0;         // by which it changed the vehicle's velocity
  EntityId other = kNoEntity;  // none for the scenery
};

struct Vehicle {
  Body body;
  // The owner sets these before a step.
  Axle front;
  Axle rear;
  // A step sets these.
  std::uint8_t wheels_down = 0;
  bool skids = false;
  Impact impact;
};

}  // namespace redoubt::physics
