#include "server/games/defense/spawn_area.hpp"

#include <algorithm>
#include <cmath>

#include "server/games/defense/crowd/search.hpp"
#include "server/games/defense/crowd/steering.hpp"
#include "server/games/defense/level/level.hpp"
#include "server/games/defense/limits.hpp"

namespace redoubt::defense {
namespace {

// About the density at which a crowd flows best.
constexpr float kRoomyPerM2 = 3;
constexpr auto kRoomyAtSpawn =
    static_cast<std::size_t>(2 * kRoomyPerM2 * square(2 * kSpawnRadiusM));
// Room is judged by squares of this side, none of which straddles two partitions.
constexpr float kSquareM = 4;

// The search widens with each crowded place, and narrows a little with each that has room.
constexpr int kRoomTries = 40;
constexpr float kWidening = 1.15F;
constexpr float kNarrowing = 0.85F;
constexpr float kLeastReachM = 2 * kSpawnRadiusM;
constexpr float kMostReachM = 400;

// Walking there keeps an enemy on the centre's side of every wall.
nav::Place walk_close_by(const nav::Mesh& mesh, nav::Place centre, Random& random) {
  constexpr float kScatterM = kSpawnRadiusM * 0.7F;
  return mesh.walk(centre, centre.at + Vec2{random.between(-kScatterM, kScatterM),
                                            random.between(-kScatterM, kScatterM)});
}

Vec2 point_in_unit_disc(Random& random) {
  for (;;) {
    const Vec2 point{random.between(-1, 1), random.between(-1, 1)};
    if (length_squared(point) <= 1) return point;
  }
}

}  // namespace

std::optional<nav::Place> place_near(const nav::Mesh& mesh, Vec3 spawn, Random& random) {
  const std::optional<nav::Place> centre = mesh.locate(spawn);
  return centre ? std::optional(walk_close_by(mesh, *centre, random)) : std::nullopt;
}

SpawnArea::SpawnArea(const nav::Routes& routes, const Horde& horde, Vec3 spawn)
    : routes_(&routes), horde_(&horde), centre_(routes.mesh.locate(spawn)), reach_m_(kLeastReachM) {
  routes.mesh.grid().for_each_near(flat(spawn), kSpawnRadiusM, [&](PartitionId id) {
    at_the_spawn_ +=
        find_rows(horde.partitions[id].points(), Area::inside, flat(spawn), kSpawnRadiusM).size();
  });
}

std::optional<nav::Place> SpawnArea::take_place(Random& random,
                                                std::span<const nav::Place> pending) {
  if (!centre_ || entered_ >= kMaxSoldiersAtSpawn) return std::nullopt;
  std::optional<nav::Place> place;
  if (at_the_spawn_ >= kRoomyAtSpawn && !is_surrounded_) {
    place = find_room_further_out(random, pending);
    is_surrounded_ = !place;
  }
  if (!place) {
    if (at_the_spawn_ >= kMaxSoldiersAtSpawn) return std::nullopt;
    place = walk_close_by(routes_->mesh, *centre_, random);
    ++at_the_spawn_;
  }
  ++entered_;
  return place;
}

// No place is nearer to the base than the spawn is, so nobody skips the players' defences.
std::optional<nav::Place> SpawnArea::find_room_further_out(Random& random,
                                                           std::span<const nav::Place> pending) {
  const nav::Place centre = *centre_;
  const Vec2 ahead = routes_->heading(centre.ref).aim(centre.at) - centre.at;
  const float least_route_m = routes_->distance_from(centre) - kSpawnRadiusM;
  for (int attempt = 0; attempt < kRoomTries; ++attempt) {
    const Vec2 offset = point_in_unit_disc(random) * reach_m_;
    const nav::Place place = routes_->mesh.walk(
        centre, dot(offset, ahead) > 0 ? centre.at - offset : centre.at + offset);
    if (routes_->distance_from(place) >= least_route_m && has_room_at(place, pending)) {
      reach_m_ = std::max(reach_m_ * kNarrowing, kLeastReachM);
      return place;
    }
    reach_m_ = std::min(reach_m_ * kWidening, kMostReachM);
  }
  return std::nullopt;
}

bool SpawnArea::has_room_at(nav::Place place, std::span<const nav::Place> pending) const {
  const PartitionSoldiers& soldiers = horde_->partitions[place.ref.tile];
  if (static_cast<float>(soldiers.size()) >= kRoomyPerM2 * square(kPartitionM)) return false;
  const auto middle_of = [](float metres) {
    return (std::floor(metres / kSquareM) + 0.5F) * kSquareM;
  };
  const Vec2 middle{middle_of(place.at.x), middle_of(place.at.z)};
  const std::size_t near = find_rows(soldiers.points(), Area::inside, middle, kSquareM / 2).size() +
                           std::ranges::count_if(pending, [&](nav::Place other) {
                             return spread_of(other.at - middle) < kSquareM / 2;
                           });
  return static_cast<float>(near) < kRoomyPerM2 * square(kSquareM);
}

}  // namespace redoubt::defense
