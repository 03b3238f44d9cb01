#include "server/games/defense/targeting.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <tuple>
#include <utility>

#include "server/games/defense/crowd/search.hpp"
#include "server/games/defense/line_of_fire.hpp"
#include "server/games/defense/shapes.hpp"

namespace redoubt::defense {
namespace {

constexpr float kCloseByM = 5;
constexpr std::size_t kScanNs = 2;  // for each soldier of a partition that is searched
// A range of 64 m touches this many.
constexpr std::size_t kUsualPartitions = 25;

float range_of(const Battlefield& field, const Structure& tower) {
  return field.setup.rules->structures[tower.kind].range_with(field.boosts.of(tower.id));
}

class Search {
 public:
  Search(const Battlefield& field, const Structure& tower, const LineOfFire& line_of_fire)
      : field_(field),
        kind_(field.setup.rules->structures[tower.kind]),
        range_m_(range_of(field, tower)),
        line_of_fire_(line_of_fire),
        priority_(tower.priority),
        tower_(centre_of(tower.cell)) {}

  std::optional<Target> run(Fork& fork) {
    const PartitionGrid& grid = field_.setup.level->grid;
    grid.for_each_near(tower_, range_m_, [&](PartitionId id) { among_vehicles(id); });
    if (kind_.targets == Targets::air) return best_;

    // In a horde the nearest enemy is close, so a short search first can skip the rest.
    const float close_m = std::min(kind_.min_range_m + kCloseByM, range_m_);
    if (priority_ == Priority::nearest) {
      grid.for_each_near(tower_, close_m, [&](PartitionId id) { among_soldiers(id, close_m); });
      if (best_rank_.second <= square(close_m)) return best_;
    }
    among_all_soldiers(fork);
    return best_;
  }

 private:
  // Each partition is searched on its own, and the first of the best wins.
  void among_all_soldiers(Fork& fork) {
    boost::container::small_vector<std::pair<PartitionId, Search>, kUsualPartitions> searches;
    field_.setup.level->grid.for_each_near(tower_, range_m_, [&](PartitionId id) {
      if (field_.census.soldiers[id] > 0) searches.emplace_back(id, *this);
    });
    fork.each(
        searches.size(),
        [&](std::size_t i) { return field_.census.soldiers[searches[i].first] * kScanNs; },
        [&](std::size_t i) { searches[i].second.among_soldiers(searches[i].first, range_m_); });
    for (const auto& [id, search] : searches) {
      if (search.best_rank_ < best_rank_)
        std::tie(best_rank_, best_) = std::tie(search.best_rank_, search.best_);
    }
  }

  // Whether the enemy is in range and in sight, and beats the best so far. If so, records its rank.
  template <class ToBaseM>
  bool improves(Vec3 point, bool flies, float health, ToBaseM to_base_m) {
    const float squared = length_squared(flat(point) - tower_);
    if (squared >= square(range_m_) || squared < square(kind_.min_range_m)) return false;
    std::pair rank(0.0F, squared);
    if (priority_ == Priority::first) rank.first = to_base_m();
    if (priority_ == Priority::strongest) rank.first = -health;
    if (priority_ == Priority::weakest) rank.first = health;
    if (rank >= best_rank_ || (!flies && line_of_fire_.is_blocked(point))) return false;
    best_rank_ = rank;
    return true;
  }

  [[nodiscard]] float beeline_m(Vec2 point) const {
    return distance(point, flat(field_.setup.level->base));
  }

  void among_vehicles(PartitionId id) {
    for (const Vehicle& vehicle : field_.traffic.vehicles.in(id)) {
      if (!reaches(kind_.targets, vehicle.flies)) continue;
      const auto to_base_m = [&] {
        const nav::Routes& routes = field_.routes.foot;
        const auto place = vehicle.flies
                               ? std::nullopt
                               : routes.mesh.locate(vehicle.position - Vec3{0, kVehicleHalfM.y, 0});
        return place ? routes.distance_from(*place) : beeline_m(flat(vehicle.position));
      };
      if (improves(vehicle.position, vehicle.flies, vehicle.health, to_base_m))
        best_ = {Target::kAmongBodies, vehicle.row, vehicle.position, vehicle.velocity};
    }
  }

  void among_soldiers(PartitionId id, float reach_m) {
    const PartitionSoldiers& soldiers = field_.horde.partitions[id];
    for (const std::uint32_t row : find_rows(soldiers.points(), Area::inside, tower_, reach_m)) {
      const Vec2 at{soldiers.x[row], soldiers.z[row]};
      const auto to_base_m = [&] {
        if (soldiers.polygon[row] == kLost) return nav::kNoRoute;
        return field_.routes.foot.distance_from(
            {{static_cast<std::uint16_t>(id), soldiers.polygon[row]}, at});
      };
      if (improves(soldiers.position(row), false, soldiers.health[row], to_base_m))
        best_ = {id,
                 row,
                 at_height(at, soldiers.y[row] + kChestHeightM),
                 {soldiers.vx[row], soldiers.vz[row]}};
    }
  }

  const Battlefield& field_;
  const StructureKind& kind_;
  float range_m_;
  const LineOfFire& line_of_fire_;
  Priority priority_;
  Vec2 tower_;
  std::pair<float, float> best_rank_{nav::kNoRoute,
                                     nav::kNoRoute};  // by priority, then by distance
  std::optional<Target> best_;
};

}  // namespace

std::optional<Target> choose_target(const Battlefield& field, const Structure& tower, Fork& fork) {
  const LineOfFire line_of_fire(field.setup, field.sites, tower, range_of(field, tower));
  return Search(field, tower, line_of_fire).run(fork);
}

std::size_t targeting_cost_ns(const Battlefield& field, const Structure& tower) {
  constexpr std::size_t kLeastNs = 500;
  const StructureKind& kind = field.setup.rules->structures[tower.kind];
  std::size_t soldiers = 0;
  if (kind.targets != Targets::air) {
    field.setup.level->grid.for_each_near(
        centre_of(tower.cell), range_of(field, tower),
        [&](PartitionId id) { soldiers += field.census.soldiers[id]; });
  }
  return kLeastNs + (soldiers * kScanNs);
}

}  // namespace redoubt::defense
