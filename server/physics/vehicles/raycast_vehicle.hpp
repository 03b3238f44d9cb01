// Bullet's vehicle, made safe to run beside others on several threads.
#pragma once

#include <BulletDynamics/Vehicle/btRaycastVehicle.h>

#include "server/physics/scenery.hpp"
#include "server/physics/vehicles/vehicle.hpp"

namespace redoubt::physics {

// Bullet computes its suspension and its tyres' friction. Bullet's own ray cast is replaced,
// because it stands every wheel on one global body, and writes to that. Nothing is kept from step
// to step.
class RaycastVehicle final : public btRaycastVehicle {
 public:
  // `ground` has no mass, and no other thread uses it.
  RaycastVehicle(btRigidBody& chassis, btRigidBody& ground);

  // The scenery must last until the next call.
  void set_up(const VehicleSpec& spec, const Vehicle& vehicle, const Scenery& scenery);
  void updateVehicle(btScalar seconds) override;
  void report_wheels(Vehicle& vehicle) const;

 private:
  void find_contact(btWheelInfo& wheel);

  btRigidBody& ground_;
  const Scenery* scenery_ = nullptr;
};

}  // namespace redoubt::physics
