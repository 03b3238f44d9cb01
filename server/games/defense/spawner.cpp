#include "server/games/defense/spawner.hpp"

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <cmath>
#include <ranges>

#include "server/games/defense/limits.hpp"
#include "server/games/defense/shapes.hpp"

namespace redoubt::defense {
namespace {

constexpr std::size_t kPlacementTries = 64;
// Spawns look for room in parallel, and see each other's soldiers only between rounds.
constexpr std::size_t kSoldiersPerRound = 64;  // at each spawn
constexpr std::size_t kPlacementNs = 2000;
// Two vehicles whose centres are this far apart do not touch, however they are turned.
constexpr float kClearanceM = 2.5F * kVehicleHalfM.z;
// A vehicle or flyer may spawn within the clearance of this many bodies, and pushes them away. So a
// wreck does not block a spawn, and a pile cannot form on one.
constexpr std::size_t kMaxBodiesInTheWay = 2;
// But vehicles that enter this close are wedged together, and end up giving way to each other.
constexpr float kLeastVehicleGapM = 2.2F;
// Each further try for a flyer is this much higher, so that a large wave enters in layers.
constexpr float kRisePerTryM = 0.5F;
// It reaches the ground from a flyer.
constexpr float kGroundReachM = 12;

// A turn about y from +z to the given direction, by half-angle identities rather than libm.
Quat facing(Vec2 way) {
  if (way == Vec2{}) return kUpright;
  const float cosine = std::clamp(way.z, -1.0F, 1.0F);
  return {std::sqrt((1 + cosine) / 2), 0, std::copysign(std::sqrt((1 - cosine) / 2), way.x), 0};
}

// Whether no more than `allowed` bodies are within the clearance. The newest are the likeliest to
// be, so the search starts with them.
template <class SquaredDistance>
bool has_room(const Bodies& bodies, std::size_t allowed, SquaredDistance squared_distance_to) {
  std::size_t found = 0;
  for (const physics::Body& body : std::views::reverse(bodies.rigid)) {
    if (squared_distance_to(body.position) < square(kClearanceM) && ++found > allowed) return false;
  }
  return true;
}

bool has_room_at(const Bodies& bodies, std::size_t allowed, Vec3 point) {
  return has_room(bodies, allowed,
                  [&](Vec3 other) { return glm::dot(other - point, other - point); });
}

bool has_nothing_over(const Bodies& bodies, Vec2 point) {
  return has_room(bodies, 0, [&](Vec3 other) { return length_squared(flat(other) - point); });
}

bool is_on_a_vehicle(const Bodies& bodies, Vec3 point) {
  for (std::size_t row = 0; row < bodies.size(); ++row) {
    if (bodies.actors[row].role == Role::vehicle &&
        glm::distance(bodies.rigid[row].position, point) < kLeastVehicleGapM)
      return true;
  }
  return false;
}

std::ptrdiff_t room_for_vehicles(const Setup& setup, const Bodies& bodies) {
  const std::size_t limit = kMaxVehiclesAndWrecks + (setup.load ? setup.load->vehicles : 0);
  return static_cast<std::ptrdiff_t>(limit) -
         std::ranges::count_if(bodies.actors, [](const Actor& actor) {
           return actor.role == Role::vehicle || actor.role == Role::wreck;
         });
}

}  // namespace

Spawner::Spawner(const Setup& setup, const Routes& routes, Tick now, Horde& horde, Bodies& bodies,
                 Ids& ids, Totals& totals)
    : setup_(setup),
      routes_(routes),
      now_(now),
      horde_(horde),
      bodies_(bodies),
      ids_(ids),
      totals_(totals),
      room_for_vehicles_(room_for_vehicles(setup, bodies)),
      spawn_areas_(setup.level->spawns.size()) {}

std::uint64_t Spawner::enter(KindId kind, float health_scale, std::uint64_t first,
                             std::uint64_t end, std::uint8_t spawn, Fork& fork) {
  use_spawns(kind, spawn);
  return enter_in_turns(kind, health_scale, first, end, fork);
}

std::uint64_t Spawner::enter_at(KindId kind, float health_scale, std::uint64_t count, Vec3 point,
                                Fork& fork) {
  const auto ground_on = [point](const nav::Mesh& mesh) -> std::optional<Vec3> {
    const std::optional<nav::Place> place = mesh.nearest(point, kGroundReachM);
    return place ? std::optional(mesh.position_of(*place)) : std::nullopt;
  };
  const bool drives = setup_.rules->enemies[kind].gait == Gait::vehicle;
  const Spawn spawn{ground_on(routes_.foot.mesh).value_or(point),
                    drives ? ground_on(routes_.vehicle.mesh) : std::nullopt};
  std::optional<SpawnArea> area;
  spawns_ = {&spawn, 1};
  areas_ = {&area, 1};
  const std::uint64_t entered = enter_in_turns(kind, health_scale, 0, count, fork);
  use_spawns(kind, kEverySpawn);
  return entered;
}

void Spawner::split(WaveGroup children, float health_scale, Vec3 at) {
  constexpr float kScatterM = 0.8F;
  const nav::Mesh& mesh = routes_.foot.mesh;
  const std::optional<nav::Place> centre = mesh.nearest(at, kGroundReachM);
  for (std::uint32_t i = 0; centre && i < children.count && room_for_enemies() > 0; ++i) {
    if (horde_.partitions[centre->ref.tile].size() >= kMaxSoldiersToSplitAmong) return;
    Random random = next_random();
    const Vec2 offset{random.between(-1, 1), random.between(-1, 1)};
    add_soldier(children.kind, health_scale, mesh.walk(*centre, centre->at + offset * kScatterM));
  }
}

// Vehicles use any spawn that has a lane, if the one asked for has none.
void Spawner::use_spawns(KindId kind, std::uint8_t spawn) {
  spawns_ = setup_.level->spawns;
  areas_ = {spawn_areas_.data(), spawn_areas_.size()};
  if (spawn == kEverySpawn) return;
  const std::size_t only = (spawn - 1U) % spawns_.size();
  if (setup_.rules->enemies[kind].gait == Gait::vehicle && !spawns_[only].vehicles_at) return;
  spawns_ = spawns_.subspan(only, 1);
  areas_ = areas_.subspan(only, 1);
}

std::uint64_t Spawner::enter_in_turns(KindId kind, float health_scale, std::uint64_t first,
                                      std::uint64_t end, Fork& fork) {
  const bool walks = setup_.rules->enemies[kind].gait == Gait::foot;
  const std::uint64_t round_size = kSoldiersPerRound * areas_.size();
  std::uint64_t turn = first;
  while (turn < end) {
    const std::uint64_t round_end = std::min(end, turn + round_size);
    if (walks) {
      turn += enter_in_parallel(kind, health_scale, turn,
                                std::min(round_end - turn, room_for_enemies()), fork);
    }
    for (; turn < round_end; ++turn) {
      if (!enter_one(kind, health_scale, turn)) return turn - first;
    }
  }
  return turn - first;
}

std::size_t Spawner::enter_in_parallel(KindId kind, float health_scale, std::uint64_t first,
                                       std::size_t count, Fork& fork) {
  using Places = boost::container::static_vector<nav::Place, kSoldiersPerRound>;
  const std::size_t spawns = std::min(areas_.size(), count);
  BySpawn<Places> found(spawns);
  const auto cost_ns = [&](std::size_t /*spawn*/) { return count / spawns * kPlacementNs; };
  fork.each(spawns, cost_ns, [&](std::size_t spawn) {
    Places& places = found[spawn];
    for (std::size_t i = spawn; i < count; i += spawns) {
      Random random = next_random(i);
      const auto place = area_of(first + spawn).take_place(random, {places.data(), places.size()});
      if (!place) return;
      places.push_back(*place);
    }
  });

  std::size_t entered = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Places& places = found[i % spawns];
    if (i / spawns >= places.size()) continue;
    add_soldier(kind, health_scale, places[i / spawns]);
    ++entered;
  }
  spent_keys_ += count - entered;
  return entered;
}

bool Spawner::enter_one(KindId kind, float health_scale, std::size_t turn) {
  if (room_for_enemies() == 0) return false;
  const Gait gait = setup_.rules->enemies[kind].gait;
  if (gait == Gait::foot) return enter_on_foot(kind, health_scale, turn);
  if (room_for_vehicles_ <= 0) return false;
  return gait == Gait::flyer ? enter_flying(kind, health_scale, turn)
                             : enter_driving(kind, health_scale, turn);
}

bool Spawner::enter_on_foot(KindId kind, float health_scale, std::size_t turn) {
  Random random = next_random();
  bool crowded = false;
  for (std::size_t attempt = 0; attempt < areas_.size(); ++attempt) {
    SpawnArea& area = area_of(turn + attempt);
    if (const std::optional<nav::Place> place = area.take_place(random)) {
      add_soldier(kind, health_scale, *place);
      return true;
    }
    crowded = crowded || area.has_ground();
  }
  return !crowded && lose_enemy();
}

bool Spawner::enter_flying(KindId kind, float health_scale, std::size_t turn) {
  Random random = next_random();
  for (std::size_t attempt = 0; attempt < kPlacementTries; ++attempt) {
    const Vec3 offset{random.between(-1, 1), 0, random.between(-1, 1)};
    const Vec3 below = spawns_[(turn + attempt) % spawns_.size()].at + offset * kSpawnRadiusM;
    const float height_m = kFlyingHeightM + (static_cast<float>(attempt) * kRisePerTryM);
    const Vec3 at = below + Vec3{0, height_m, 0};
    if (!has_room_at(bodies_, attempt == 0 ? kMaxBodiesInTheWay : 0, at)) continue;
    add_vehicle(kind, health_scale, at, flat(setup_.level->base - below));
    return true;
  }
  return false;
}

// Only the spawns with a lane count. It takes the first clear place, or else the last one tried.
bool Spawner::enter_driving(KindId kind, float health_scale, std::size_t turn) {
  const nav::Mesh& mesh = routes_.vehicle.mesh;
  Random random = next_random();
  std::optional<nav::Place> place;
  for (std::size_t attempt = 0; attempt < kPlacementTries; ++attempt) {
    const std::optional<Vec3>& lane = spawns_[(turn + attempt) % spawns_.size()].vehicles_at;
    const std::optional<nav::Place> tried = lane ? place_near(mesh, *lane, random) : std::nullopt;
    if (!tried) continue;
    place = tried;
    if (has_nothing_over(bodies_, tried->at)) break;
  }
  if (!place) return lose_enemy();
  const Vec3 at = mesh.position_of(*place);
  if (!has_room_at(bodies_, kMaxBodiesInTheWay, at) || is_on_a_vehicle(bodies_, at)) return false;
  add_vehicle(kind, health_scale, *place);
  return true;
}

// No spawn has ground for this enemy. It counts as a stray, so that it does not block its queue.
bool Spawner::lose_enemy() {
  if (setup_.load) return false;
  ++totals_.spawned;
  ++totals_.strays;
  return true;
}

void Spawner::scatter(Gait gait) {
  const std::vector<EnemyKind>& kinds = setup_.rules->enemies;
  const auto kind =
      static_cast<KindId>(std::ranges::find(kinds, gait, &EnemyKind::gait) - kinds.begin());
  if (kind == kinds.size() || (gait != Gait::foot && room_for_vehicles_ <= 0)) return;
  Random random = next_random();
  const std::optional<nav::Place> place =
      anywhere(gait == Gait::foot ? routes_.foot : routes_.vehicle, random);
  if (!place) {
    use_spawns(kind, kEverySpawn);
    enter_one(kind, 1, ids_.last);
  } else if (gait == Gait::foot) {
    add_soldier(kind, 1, *place);
  } else {
    add_vehicle(kind, 1, *place);
  }
}

void Spawner::scatter_prop(bool crate) {
  Random random = next_random();
  if (const std::optional<nav::Place> place = anywhere(routes_.foot, random)) {
    add_body({.shape = crate ? shape::crate : shape::ball,
              .position = routes_.foot.mesh.position_of(*place)},
             {.role = crate ? Role::crate : Role::ball});
  }
}

// The random generator for the next entity to be created, or for a later one.
Random Spawner::next_random(std::size_t skipped) const {
  return Random(setup_.seed, now_, ids_.last + 1 + spent_keys_ + skipped);
}

float Spawner::health_of(KindId kind, float scale) const {
  return std::clamp(setup_.rules->enemies[kind].health * scale, kLeastHealth, kMostHealth);
}

std::uint64_t Spawner::room_for_enemies() const {
  const std::uint64_t limit = totals_.kills + totals_.arrivals + totals_.strays + kMaxEnemies;
  return limit - std::min(limit, totals_.spawned);
}

SpawnArea& Spawner::area_of(std::size_t turn) {
  const std::size_t spawn = turn % areas_.size();
  std::optional<SpawnArea>& area = areas_[spawn];
  return area ? *area : area.emplace(routes_.foot, horde_, spawns_[spawn].at);
}

// Any place with a route to the base, or nothing if too little of the map has one.
std::optional<nav::Place> Spawner::anywhere(const nav::Routes& over, Random& random) const {
  const Vec2 size = setup_.level->terrain->size_m;
  for (std::size_t attempt = 0; attempt < kPlacementTries; ++attempt) {
    const Vec2 point{random.between(0, size.x), random.between(0, size.z)};
    const auto id = static_cast<std::uint16_t>(over.mesh.grid().at(point));
    const std::vector<nav::Outline>& outlines = over.mesh.tile(id).outlines;
    for (std::size_t i = 0; i < outlines.size(); ++i) {
      const nav::PolygonRef ref{id, static_cast<std::uint16_t>(i)};
      if (outlines[i].contains(point) && over.heading(ref).has_route())
        return nav::Place{ref, point};
    }
  }
  return std::nullopt;
}

void Spawner::add_soldier(KindId kind, float health_scale, nav::Place place) {
  const float health = health_of(kind, health_scale);
  horde_.partitions[place.ref.tile].add({ids_.take(),
                                         kind,
                                         routes_.foot.mesh.position_of(place),
                                         {},
                                         health,
                                         health,
                                         place.ref.polygon});
  ++totals_.spawned;
}

void Spawner::add_vehicle(KindId kind, float health_scale, nav::Place place) {
  add_vehicle(kind, health_scale, routes_.vehicle.mesh.position_of(place),
              routes_.vehicle.heading(place.ref).aim(place.at) - place.at);
}

void Spawner::add_vehicle(KindId kind, float health_scale, Vec3 position, Vec2 way) {
  const float health = health_of(kind, health_scale);
  add_body({.shape = shape::vehicle, .position = position, .rotation = facing(direction(way))},
           {.role = Role::vehicle, .kind = kind, .health = health, .max_health = health});
  ++totals_.spawned;
  --room_for_vehicles_;
}

// The body's position is given on the ground, and it is dropped from just above.
void Spawner::add_body(physics::Body body, Actor actor) {
  body.id = ids_.take();
  body.position.y += kShapes[body.shape].half_extents_m.y + 0.4F;
  actor.born = actor.reloaded_at = actor.rest_since = now_;
  actor.rest_box = bounds_of(body);
  bodies_.add(body, actor);
}

}  // namespace redoubt::defense
