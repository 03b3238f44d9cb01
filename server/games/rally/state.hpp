// All that decides a match, as plain data. It is stored, so new fields go at the ends of structs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "server/games/rally/handling.hpp"

namespace redoubt::rally {

inline constexpr std::size_t kSeats = 16;
inline constexpr Tick kCountdownTicks = 3 * kTicksPerSecond;

// Teams count from 1.
using Team = std::uint8_t;
inline constexpr Team kNoTeam = 0;

struct Score {
  std::uint32_t flags = 0;
  Tick reached_at = 0;

  void add_one(Tick tick) { *this = {flags + 1, tick}; }
  // On a tie, whoever got there first is ahead.
  [[nodiscard]] bool beats(const Score& other) const {
    return flags != other.flags ? flags > other.flags : reached_at < other.reached_at;
  }
};

struct Progress {
  Tick tick = 0;
  Tick countdown = kCountdownTicks;
  Tick elapsed = 0;  // since the countdown ended
  wire::Phase phase = wire::Phase::Preparing;
  std::vector<Score> team_scores;  // none without teams
  std::uint32_t winner = 0;        // a team, or else a car's id
  std::uint64_t captures = 0;
  std::uint64_t car_contacts = 0;  // for each tick, the cars that another car hit

  [[nodiscard]] bool is_racing() const { return phase == wire::Phase::Running && countdown == 0; }
};

struct Ids {
  EntityId last = kNoEntity;

  EntityId next() { return ++last; }
};

struct Player {
  game::ParticipantId participant = game::kNobody;
  PlayerId seat = kNoPlayer;
  bool present = false;
  std::uint32_t flags = 0;
  std::uint32_t crashes = 0;
  Tick horn_free_at = 0;
  // Set at the end, for those who then have a car.
  Team team = kNoTeam;
  bool has_won = false;
};
using Players = std::vector<Player>;

// By seat.
struct Inputs {
  std::vector<Controls> seats = std::vector<Controls>(kSeats);
};

// The next four lists have an entry for each car, in the order of the cars' ids.
using CarIndex = std::uint32_t;
using Vehicles = std::vector<physics::Vehicle>;

struct Driver {
  PlayerId seat = kNoPlayer;  // none for the AI
  Strength strength = Strength::average;
  Team team = kNoTeam;
  bool carries_flag = false;
  Score score;
};
using Drivers = std::vector<Driver>;

struct Car {
  Controls controls;
  Drivetrain drivetrain;
  Vec3 anchor{};  // where it has been for `stuck_ticks`
  std::uint16_t stuck_ticks = 0;
  std::uint16_t tipped_ticks = 0;
  Tick rescued_at = 0;
  std::uint32_t rescues = 0;
};
using Cars = std::vector<Car>;

// What the AI means to do. A player's car has one too, unused.
struct Plan {
  bool has_target = false;
  bool is_chasing = false;  // the target is a flag
  Vec3 target{};
  std::vector<Vec3> corners;  // those still ahead on the way to `path_goal`
  Vec3 path_goal{};
  Tick path_expires_at = 0;
  std::uint8_t blocked_ticks = 0;
  std::uint8_t reverse_ticks = 0;
};
using Plans = std::vector<Plan>;

struct Crates {
  std::vector<physics::Body> list;
};

struct Flag {
  EntityId id = kNoEntity;
  Vec3 at{};  // of its foot
  EntityId carrier = kNoEntity;
  Team carrier_team = kNoTeam;
  Tick free_at = 0;  // one that was knocked loose cannot be taken before this
};

struct Flags {
  std::vector<Flag> list;
  std::vector<Tick> replacements_due;  // earliest first
};

struct State {
  std::uint32_t version = 1;
  Progress progress;
  Ids ids;
  Players players;
  Inputs inputs;
  Vehicles vehicles;
  Drivers drivers;
  Cars cars;
  Plans plans;
  Crates crates;
  Flags flags;
};

// Returns nullopt if no car has that id.
[[nodiscard]] inline std::optional<CarIndex> find_car(const Vehicles& vehicles, EntityId id) {
  const auto found =
      std::ranges::lower_bound(vehicles, id, {}, [](const auto& car) { return car.body.id; });
  if (found == vehicles.end() || found->body.id != id) return std::nullopt;
  return static_cast<CarIndex>(found - vehicles.begin());
}

[[nodiscard]] inline std::optional<CarIndex> car_in_seat(const Drivers& drivers, PlayerId seat) {
  const auto found = std::ranges::find(drivers, seat, &Driver::seat);
  if (found == drivers.end()) return std::nullopt;
  return static_cast<CarIndex>(found - drivers.begin());
}

}  // namespace redoubt::rally
