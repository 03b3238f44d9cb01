// What a tick's stages work on: the state, and what they hand to each other.
#pragma once

#include <array>
#include <span>
#include <tuple>
#include <vector>

#include "server/engine/bins.hpp"
#include "server/games/rally/course.hpp"
#include "server/games/rally/state.hpp"
#include "shared/core/random.hpp"

namespace redoubt::rally {

struct Setup {
  const Course& course;
  Rules rules;
  std::uint64_t seed = 1;
  game::Difficulty difficulty = game::Difficulty::normal;

  [[nodiscard]] Vec3 random_site(Random& random) const {
    return course.sites[random.below(static_cast<std::uint32_t>(course.sites.size()))];
  }
};

using Commands = std::span<const game::Command>;
using Results = std::vector<game::CommandResult>;

// Where cars and flags were when the tick began.
struct Index {
  explicit Index(Vec2 size_m) : partitions(size_m), cars_by_partition(partitions.count()) {}

  // Visits every car, with one task for each partition.
  template <class Visit>
  void for_each_car(Fork& fork, Visit visit) const {
    fork.each(partitions.count(), [&](std::size_t partition) {
      for (const CarIndex car : cars_by_partition.in(partition)) visit(car);
    });
  }

  physics::Partitions partitions;
  engine::Bins<CarIndex> cars_by_partition;
  PointIndex cars;
  PointIndex flags;
};

struct Event {
  enum class Kind : std::uint8_t { pickup, capture, drop, impact, rescue, horn };

  Kind kind = Kind::impact;
  EntityId car = kNoEntity;
  Vec3 at{};
  float speed_mps = 0;  // of an impact
};
using Events = std::vector<Event>;

// The cars and the flags nearest to each seat's car, nearest first.
struct RadarPicture {
  std::vector<CarIndex> cars;
  std::vector<std::uint32_t> flags;
};
using Radar = std::array<RadarPicture, kSeats>;

// Scratch space for the stages that decide in parallel and then act in order. By car.
struct PathRequests {
  std::vector<std::uint8_t> granted;
};
struct Distress {
  enum class Kind : std::uint8_t { none, stuck, wrecked };
  std::vector<Kind> cars;
};
struct Claims {
  std::vector<std::optional<std::uint32_t>> flags;
};

struct World {
  World(Setup match, stream::Broadcaster& viewers);

  // Stages name their data by type.
  template <class Data>
  Data& get() {
    State& s = state;
    return std::get<Data&>(std::tie(setup, broadcaster, commands, results, index, simulation,
                                    events, radar, path_requests, distress, claims, s.progress,
                                    s.ids, s.players, s.inputs, s.vehicles, s.drivers, s.cars,
                                    s.plans, s.crates, s.flags));
  }

  Setup setup;
  stream::Broadcaster& broadcaster;
  State state;

  Commands commands;
  Results results;
  Index index;
  physics::VehicleSimulation simulation;
  Events events;
  Radar radar;
  PathRequests path_requests;
  Distress distress;
  Claims claims;
};

}  // namespace redoubt::rally
