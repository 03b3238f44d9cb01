#include "server/physics/vehicles/raycast_vehicle.hpp"

#include <algorithm>
#include <span>

#include "server/physics/bullet_math.hpp"
#include "server/physics/raycast.hpp"

namespace redoubt::physics {
namespace {

constexpr int kWheels = 4;
constexpr float kSubstepSeconds = kTickSeconds / kVehicleSubsteps;
// A wheel that meets a steeper wall than this finds no support on it.
constexpr float kLeastSupport = 0.3F;
// A tyre that delivers less than this share of the force asked of it counts as skidding.
constexpr float kSkidShare = 0.6F;
constexpr float kParkedMps = 0.5F;

}  // namespace

RaycastVehicle::RaycastVehicle(btRigidBody& chassis, btRigidBody& ground)
    : btRaycastVehicle({}, &chassis, nullptr), ground_(ground) {
  btRaycastVehicle::setCoordinateSystem(0, 1, 2);
  for (int i = 0; i < kWheels; ++i) addWheel({0, 0, 0}, {0, -1, 0}, {-1, 0, 0}, 1, 1, {}, i < 2);
}

void RaycastVehicle::set_up(const VehicleSpec& spec, const Vehicle& vehicle,
                            const Scenery& scenery) {
  scenery_ = &scenery;
  for (int i = 0; i < kWheels; ++i) {
    btWheelInfo& wheel = m_wheelInfo[i];
    const Axle& axle = wheel.m_bIsFrontWheel ? vehicle.front : vehicle.rear;
    wheel.m_chassisConnectionPointCS = {
        i % 2 == 0 ? spec.half_track_m : -spec.half_track_m, 0,
        wheel.m_bIsFrontWheel ? spec.half_wheelbase_m : -spec.half_wheelbase_m};
    wheel.m_wheelAxleCS = btVector3(-1, 0, axle.turn).normalized();
    wheel.m_wheelsRadius = spec.wheel_radius_m;
    wheel.m_suspensionRestLength1 = spec.spring_length_m;
    wheel.m_maxSuspensionTravelCm = 100 * spec.spring_travel_m;
    wheel.m_suspensionStiffness = spec.stiffness;
    wheel.m_wheelsDampingCompression = spec.bump_damping;
    wheel.m_wheelsDampingRelaxation = spec.rebound_damping;
    wheel.m_rollInfluence = spec.roll_influence;
    wheel.m_engineForce = axle.engine_n;
    wheel.m_brake = axle.brake_n * kSubstepSeconds;  // Bullet takes an impulse
    wheel.m_frictionSlip = axle.grip;
  }
}

void RaycastVehicle::updateVehicle(btScalar seconds) {
  const std::span wheels(&m_wheelInfo[0], kWheels);
  for (btWheelInfo& wheel : wheels) find_contact(wheel);
  updateSuspension(seconds);
  btRigidBody& chassis = *getRigidBody();
  for (const btWheelInfo& wheel : wheels) {
    const btWheelInfo::RaycastInfo& ray = wheel.m_raycastInfo;
    if (!ray.m_isInContact) continue;
    chassis.applyImpulse(ray.m_contactNormalWS * (wheel.m_wheelsSuspensionForce * seconds),
                         ray.m_contactPointWS - chassis.getCenterOfMassPosition());
  }
  updateFriction(seconds);

  // Bullet's tyres only damp a sideways slide, so a parked vehicle would creep down a slope.
  const auto holds = [](const btWheelInfo& wheel) {
    return wheel.m_raycastInfo.m_isInContact && wheel.m_brake > 0 && wheel.m_engineForce == 0;
  };
  if (std::ranges::all_of(wheels, holds) && chassis.getLinearVelocity().length() < kParkedMps) {
    const btVector3 up = chassis.getWorldTransform().getBasis().getColumn(1);
    chassis.setLinearVelocity(up * up.dot(chassis.getLinearVelocity()));
  }
}

void RaycastVehicle::report_wheels(Vehicle& vehicle) const {
  vehicle.wheels_down = 0;
  vehicle.skids = false;
  for (const btWheelInfo& wheel : std::span(&m_wheelInfo[0], kWheels)) {
    if (!wheel.m_raycastInfo.m_isInContact) continue;
    ++vehicle.wheels_down;
    vehicle.skids = vehicle.skids || (!wheel.m_bIsFrontWheel && wheel.m_skidInfo < kSkidShare);
  }
}

void RaycastVehicle::find_contact(btWheelInfo& wheel) {
  updateWheelTransformsWS(wheel, /*interpolatedTransform=*/false);
  btWheelInfo::RaycastInfo& ray = wheel.m_raycastInfo;
  ray.m_groundObject = nullptr;
  const float reach_m = wheel.m_suspensionRestLength1 + wheel.m_wheelsRadius;
  const btVector3 travel = ray.m_wheelDirectionWS * reach_m;
  const auto hit = cast_ray(*scenery_, from_bullet(ray.m_hardPointWS), from_bullet(travel));
  if (!hit) return;
  const btVector3 normal = to_bullet(hit->normal);
  const float support = -normal.dot(ray.m_wheelDirectionWS);
  if (support < kLeastSupport) return;

  ray.m_isInContact = true;
  ray.m_groundObject = &ground_;
  ray.m_contactNormalWS = normal;
  ray.m_contactPointWS = ray.m_hardPointWS + travel * hit->fraction;
  ray.m_suspensionLength =
      std::max((reach_m * hit->fraction) - wheel.m_wheelsRadius,
               wheel.m_suspensionRestLength1 - (wheel.m_maxSuspensionTravelCm / 100));
  const btRigidBody& chassis = *getRigidBody();
  const btVector3 velocity =
      chassis.getVelocityInLocalPoint(ray.m_contactPointWS - chassis.getCenterOfMassPosition());
  wheel.m_suspensionRelativeVelocity = normal.dot(velocity) / support;
  wheel.m_clippedInvContactDotSuspension = 1 / support;

  // Bullet's friction reads the axle from this.
  const btVector3 left = -ray.m_wheelAxleWS;
  const btVector3 up = -ray.m_wheelDirectionWS;
  wheel.m_worldTransform.setBasis(btMatrix3x3(left, up, left.cross(up)).transpose());
}

}  // namespace redoubt::physics
