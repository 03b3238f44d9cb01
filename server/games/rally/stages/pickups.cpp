#include <algorithm>

#include "server/games/rally/stages/stages.hpp"

namespace redoubt::rally {
namespace {

constexpr float kPickupM = 3.6F;
// A rival that changes a carrier's velocity by this much knocks its flag loose.
constexpr float kKnockMps = 3;
constexpr Tick kLooseTicks = 20;

struct Pickups {
  const Setup& setup;
  const Progress& progress;
  const Vehicles& vehicles;
  Flags& flags;
  Drivers& drivers;
  Events& events;

  // It leaves the list at the end of the stage.
  void capture(Flag& flag, CarIndex car) const {
    events.push_back({Event::Kind::capture, vehicles[car].body.id, flag.at});
    flags.replacements_due.push_back(progress.tick + to_ticks(setup.rules.flag_respawn_s));
    drivers[car].carries_flag = false;
    flag.id = kNoEntity;
  }

  void drop(Flag& flag) const {
    events.push_back({Event::Kind::drop, flag.carrier, flag.at});
    flag = {
        .id = flag.id,
        .at = setup.course.site_near(flag.at, [](Vec3 /*site*/) { return true; }).value_or(flag.at),
        .free_at = progress.tick + kLooseTicks};
  }

  void carry(Flag& flag) const {
    const std::optional<CarIndex> car = find_car(vehicles, flag.carrier);
    if (!car) return drop(flag);
    const physics::Vehicle& vehicle = vehicles[*car];
    flag.at = vehicle.body.position;
    if (glm::distance(flag.at, setup.course.home_of(flag.carrier_team)) < kHomeRadiusM) {
      return capture(flag, *car);
    }
    const std::optional<CarIndex> other = find_car(vehicles, vehicle.impact.other);
    if (other && drivers[*other].team != flag.carrier_team &&
        vehicle.impact.speed_mps >= kKnockMps) {
      drivers[*car].carries_flag = false;
      drop(flag);
    }
  }

  void take(Flag& flag, CarIndex car) const {
    if (!setup.rules.teams) return capture(flag, car);
    flag.carrier = vehicles[car].body.id;
    flag.carrier_team = drivers[car].team;
    drivers[car].carries_flag = true;
    events.push_back({Event::Kind::pickup, flag.carrier, flag.at});
  }
};

}  // namespace

void take_flags(const Setup& setup, const Progress& progress, const Index& index,
                const Vehicles& vehicles, Flags& flags, Drivers& drivers, Claims& claims,
                Events& events, Fork& fork) {
  if (!progress.is_racing()) return;
  const auto is_loose = [&](std::uint32_t i) {
    const Flag& flag = flags.list[i];
    return flag.id != kNoEntity && flag.carrier == kNoEntity && progress.tick >= flag.free_at;
  };
  claims.flags.assign(vehicles.size(), std::nullopt);
  index.for_each_car(fork, [&](CarIndex car) {
    if (drivers[car].carries_flag) return;
    claims.flags[car] = index.flags.nearest(vehicles[car].body.position, kPickupM, is_loose);
  });

  // Of several cars that reach a flag in one tick, the nearest takes it.
  std::vector<std::pair<float, CarIndex>> claimants;
  for (CarIndex car = 0; car < vehicles.size(); ++car) {
    if (const auto flag = claims.flags[car]) {
      claimants.emplace_back(glm::distance(vehicles[car].body.position, flags.list[*flag].at), car);
    }
  }
  std::ranges::sort(claimants);
  const Pickups pickups{setup, progress, vehicles, flags, drivers, events};
  for (const auto& [distance_m, car] : claimants) {
    const std::uint32_t flag = claims.flags[car].value_or(0);
    if (is_loose(flag)) pickups.take(flags.list[flag], car);
  }
  for (Flag& flag : flags.list) {
    if (flag.carrier != kNoEntity) pickups.carry(flag);
  }
  std::erase_if(flags.list, [](const Flag& flag) { return flag.id == kNoEntity; });
}

}  // namespace redoubt::rally
