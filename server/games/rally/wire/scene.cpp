#include "server/games/rally/wire/scene.hpp"

#include <algorithm>

#include "protocol/rally_generated.h"
#include "server/games/rally/stages/stages.hpp"
#include "server/games/rally/wire/finish.hpp"

namespace redoubt::rally {
namespace {

using wire::rally::Happening;
using wire::rally::Look;

constexpr std::size_t kLeaders = 10;
// By Event::Kind.
constexpr std::array kHappenings{Happening::Pickup, Happening::Capture, Happening::Drop,
                                 Happening::Impact, Happening::Rescue,  Happening::Horn};

replication::Role role_of(wire::rally::Role role) { return static_cast<replication::Role>(role); }

// The leaders, and then the other players.
std::vector<wire::rally::Standing> rank(const Vehicles& vehicles, const Drivers& drivers) {
  const auto is_ahead = [&](CarIndex a, CarIndex b) {
    return drivers[a].score.beats(drivers[b].score) ||
           (!drivers[b].score.beats(drivers[a].score) && a < b);
  };
  std::vector<CarIndex> listed;
  std::vector<CarIndex> players;
  for (CarIndex car = 0; car < drivers.size(); ++car) {
    if (drivers[car].seat != kNoPlayer) players.push_back(car);
    if (listed.size() == kLeaders && !is_ahead(car, listed.back())) continue;
    listed.insert(std::ranges::upper_bound(listed, car, is_ahead), car);
    if (listed.size() > kLeaders) listed.pop_back();
  }
  std::erase_if(players, [&](CarIndex car) { return std::ranges::count(listed, car) > 0; });
  std::ranges::sort(players, is_ahead);
  listed.insert(listed.end(), players.begin(), players.end());

  std::vector<wire::rally::Standing> standings;
  for (const CarIndex car : listed) {
    auto place = static_cast<std::uint32_t>(standings.size() + 1);
    if (place > kLeaders) {
      place = 1;
      for (CarIndex other = 0; other < drivers.size(); ++other)
        place += is_ahead(other, car) ? 1 : 0;
    }
    const physics::Body& body = vehicles[car].body;
    standings.emplace_back(body.id, drivers[car].score.flags, place, body.position.x,
                           body.position.z, drivers[car].seat, drivers[car].team);
  }
  return standings;
}

}  // namespace

stream::SnapshotWriter Scene::capture_status() const {
  const std::vector<wire::rally::Standing> standings = rank(vehicles_, drivers_);
  std::vector<std::uint32_t> team_scores(progress_.team_scores.size());
  std::ranges::transform(progress_.team_scores, team_scores.begin(), &Score::flags);
  flatbuffers::FlatBufferBuilder builder;
  const auto status = wire::rally::CreateStatusDirect(
      builder, static_cast<std::uint8_t>(progress_.countdown),
      static_cast<std::uint32_t>(vehicles_.size()), &standings, &team_scores, progress_.winner);
  return stream::snapshot_with(progress_.tick, progress_.elapsed, progress_.phase,
                               finish(builder, status));
}

void Scene::list_bodies(std::vector<replication::Body>& bodies) const {
  using wire::rally::Role;
  for (CarIndex car = 0; car < vehicles_.size(); ++car) {
    const physics::Vehicle& vehicle = vehicles_[car];
    const unsigned look = drivers_[car].team | bit(cars_[car].drivetrain.boosting, Look::Boosting) |
                          bit(vehicle.skids, Look::Skidding) |
                          bit(vehicle.wheels_down == 0, Look::Airborne) |
                          bit(drivers_[car].carries_flag, Look::Carrying);
    bodies.push_back({vehicle.body.id, role_of(Role::Car), static_cast<KindId>(look), 1,
                      vehicle.body.position, vehicle.body.rotation});
  }
  for (const physics::Body& crate : crates_.list) {
    bodies.push_back({crate.id, role_of(Role::Crate), 0, 1, crate.position, crate.rotation});
  }
  for (const Flag& flag : flags_.list) {
    if (flag.carrier == kNoEntity) bodies.push_back({flag.id, role_of(Role::Flag), 0, 1, flag.at});
  }
}

void Scene::list_events(std::vector<replication::Event>& events) const {
  for (const Event& event : events_) {
    const Happening kind = kHappenings.at(static_cast<std::size_t>(event.kind));
    events.push_back({progress_.tick, static_cast<replication::EventKind>(kind), event.car,
                      event.at, event.at, event.speed_mps});
  }
}

void capture_scene(const Progress& progress, const Vehicles& vehicles, const Drivers& drivers,
                   const Cars& cars, const Crates& crates, const Flags& flags, const Events& events,
                   stream::Broadcaster& broadcaster, Fork& fork) {
  broadcaster.capture(Scene(progress, vehicles, drivers, cars, crates, flags, events), fork);
}

void publish_scene(stream::Broadcaster& broadcaster, Fork& fork) { broadcaster.publish(fork); }

}  // namespace redoubt::rally
