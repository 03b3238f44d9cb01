#include "server/physics/vehicles/simulation.hpp"

#include <algorithm>
#include <utility>

#include "server/physics/vehicles/world.hpp"

namespace redoubt::physics {
namespace {

constexpr std::size_t kBatchSize = 128;
constexpr std::size_t kNeighbourLimit = 64;
constexpr float kGridCellM = 8;
// For what a tick adds to a body's speed, unless it is hit.
constexpr float kReachMarginM = 0.06F;
// A loose body sleeps once it has been slower than this for so long.
constexpr float kRestingMps = 0.3F;
constexpr std::uint16_t kRestingTicks = 15;

Box reach_in_a_tick(const Body& body, const Shape& shape) {
  const float turn = std::min(glm::length(body.spin) * kTickSeconds, 1.0F);
  return swept(solid_of(body, shape).bounds(), body.velocity * kTickSeconds,
               kReachMarginM + (turn * glm::length(shape.half_extents_m)));
}

void update_sleep(Body& body, const Shape& shape) {
  const float speed_mps =
      glm::length(body.velocity) + (glm::length(body.spin) * min_of(shape.half_extents_m));
  body.slow_ticks = speed_mps < kRestingMps ? std::min<int>(body.slow_ticks + 1, kRestingTicks) : 0;
  body.asleep = body.slow_ticks == kRestingTicks;
  if (body.asleep) body.velocity = body.spin = {};
}

}  // namespace

VehicleSimulation::VehicleSimulation(std::shared_ptr<const Scenery> scenery,
                                     const VehicleSetup& setup, Partitions partitions)
    : setup_(setup),
      statics_(std::move(scenery)),
      partitions_(partitions),
      leaders_(partitions.count()) {}

void VehicleSimulation::step(std::span<Vehicle> vehicles, std::span<Body> loose, Fork& fork) {
  reaches_.resize(vehicles.size() + loose.size());
  const VehicleScene scene{setup_, statics_, vehicles, loose, reaches_, groups_};
  form_groups(scene, fork);
  hand_over(scene);
  fork.each(occupied_.size(), [&](std::size_t task) {
    thread_local VehicleWorld world;
    const std::vector<BodyIndex>& leaders = leaders_[occupied_[task]];
    world.step(scene, leaders);
    for (const BodyIndex leader : leaders) {
      groups_.for_each_member(leader, [&](BodyIndex index) {
        if (!scene.is_vehicle(index)) update_sleep(scene.body(index), scene.shape(index));
      });
    }
  });
}

// Bodies that could touch in this tick are grouped, and a group is never split between worlds.
void VehicleSimulation::form_groups(const VehicleScene& scene, Fork& fork) {
  batches_.resize((reaches_.size() + kBatchSize - 1) / kBatchSize);
  const auto for_each_body = [&](auto visit) {
    fork.each(batches_.size(), [&](std::size_t batch) {
      const std::size_t end = std::min(reaches_.size(), (batch + 1) * kBatchSize);
      for (std::size_t i = batch * kBatchSize; i < end; ++i) visit(static_cast<BodyIndex>(i));
    });
  };
  for_each_body([&](BodyIndex i) { reaches_[i] = reach_in_a_tick(scene.body(i), scene.shape(i)); });
  grid_.build(reaches_, kGridCellM);
  for_each_body([&](BodyIndex i) {
    grid_.for_each_overlapping(reaches_[i], kNeighbourLimit, [&](BodyIndex other) {
      if (i < other) batches_[i / kBatchSize].pairs.push_back({i, other});
    });
  });
  groups_.start(reaches_.size());
  for (Batch& batch : batches_) {
    for (const Pair pair : batch.pairs) groups_.join(pair);
    batch.pairs.clear();
  }
  groups_.finish();
}

// Each group that is awake goes to the partition that its leader is in.
void VehicleSimulation::hand_over(const VehicleScene& scene) {
  for (const std::uint32_t partition : occupied_) leaders_[partition].clear();
  occupied_.clear();
  for (BodyIndex leader = 0; leader < reaches_.size(); ++leader) {
    if (!groups_.is_leader(leader)) continue;
    bool is_awake = false;
    groups_.for_each_member(leader,
                            [&](BodyIndex i) { is_awake = is_awake || !scene.body(i).asleep; });
    if (!is_awake) continue;
    const std::uint32_t partition = partitions_.preferred_by(scene.body(leader));
    if (leaders_[partition].empty()) occupied_.push_back(partition);
    leaders_[partition].push_back(leader);
  }
}

}  // namespace redoubt::physics
