// Steps vehicles, and the loose boxes that they knock about, in one Bullet world for each occupied
// partition.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "server/physics/box_grid.hpp"
#include "server/physics/groups.hpp"
#include "server/physics/partitions.hpp"
#include "server/physics/scenery.hpp"
#include "server/physics/vehicles/vehicle.hpp"
#include "shared/core/fork.hpp"

namespace redoubt::physics {

struct VehicleScene;

struct VehicleSetup {
  VehicleSpec vehicle;
  Shape loose_shape;  // a box
  float gravity_mps2 = kGravityMps2;
};

// A step depends on the plain data alone: not on earlier steps, the partitions or the threads.
class VehicleSimulation {
 public:
  VehicleSimulation(std::shared_ptr<const Scenery> scenery, const VehicleSetup& setup,
                    Partitions partitions);

  // Advances them by one tick.
  void step(std::span<Vehicle> vehicles, std::span<Body> loose, Fork& fork);

 private:
  struct alignas(64) Batch {
    std::vector<Pair> pairs;
  };

  void form_groups(const VehicleScene& scene, Fork& fork);
  void hand_over(const VehicleScene& scene);

  VehicleSetup setup_;
  Statics statics_;
  Partitions partitions_;

  // Only for one step.
  std::vector<Box> reaches_;
  BoxGrid grid_;
  std::vector<Batch> batches_;
  Groups groups_;
  std::vector<std::vector<BodyIndex>> leaders_;  // by partition
  std::vector<std::uint32_t> occupied_;
};

}  // namespace redoubt::physics
