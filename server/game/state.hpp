// The world of one match, as plain data. This is what is hashed and checkpointed; all else is a
// cache.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "server/game/commands.hpp"
#include "server/game/horde.hpp"
#include "server/physics/body.hpp"
#include "shared/core/grid.hpp"

namespace redoubt::game {

enum class Phase : std::uint8_t { preparing, running, won, lost };

struct Progress {
  Tick tick = 0;     // how many have been run
  Tick elapsed = 0;  // how many of those were in the running phase
  Phase phase = Phase::preparing;
  std::uint32_t wave = 0;  // how many have begun
  float base_health = 0;

  [[nodiscard]] bool over() const { return phase == Phase::won || phase == Phase::lost; }
};

struct Player {
  bool seated = false;
  std::int32_t credits = 0;
  std::uint32_t kills = 0;
  std::int32_t earned = 0;  // from kills and waves
  std::int32_t spent = 0;
  std::int32_t given = 0;
  std::uint32_t built = 0;

  void earn(std::int32_t amount) { credits += std::min(amount, INT32_MAX - credits); }
};

struct Players {
  std::vector<Player> seats;  // by PlayerId
};

struct Structure {
  EntityId id = kNoEntity;
  KindId kind = 0;
  PlayerId owner = kNoPlayer;
  Cell cell;
  float y = 0;  // of its foot
  float health = 0;
  Tick reloaded_at = 0;
  Priority priority = Priority::nearest;
};

struct Structures {
  std::vector<Structure> list;  // by id
};

enum class Role : std::uint8_t { vehicle, wreck, crate, ball, shell, thrown_soldier };

// What a rigid body is to the game. A vehicle drives towards its own +z.
struct Actor {
  Role role = Role::crate;
  KindId kind = 0;             // of enemy; for a shell, of the structure that fired it
  PlayerId owner = kNoPlayer;  // who fired the shell
  float health = 0;            // a thrown soldier may be dead already
  float max_health = 0;
  Tick born = 0;
  Tick reloaded_at = 0;
  Box rest_box;         // its bounds when it was last seen to move
  Tick rest_since = 0;  // and when that was
};

// Two columns of one table. A soldier keeps its id while thrown, and a vehicle as a wreck.
struct Bodies {
  std::vector<physics::Body> rigid;
  std::vector<Actor> actors;

  [[nodiscard]] std::size_t size() const { return rigid.size(); }

  void add(const physics::Body& body, const Actor& actor) {
    rigid.push_back(body);
    actors.push_back(actor);
  }

  // Moves the last row into the gap.
  void remove(std::size_t i) {
    rigid[i] = rigid.back();
    actors[i] = actors.back();
    rigid.pop_back();
    actors.pop_back();
  }
};

struct Ids {
  EntityId last = kNoEntity;

  EntityId take() { return ++last; }
};

// Running totals. Every enemy spawned is alive, or in one of the next three.
struct Tally {
  std::uint64_t spawned = 0;
  std::uint64_t kills = 0;
  std::uint64_t arrivals = 0;
  std::uint64_t strays = 0;  // enemies that died of having nowhere to go
  std::uint64_t shots = 0;
  std::uint64_t blasts = 0;
  std::uint64_t tiles_rebuilt = 0;
};

struct State {
  Progress progress;
  Players players;
  Structures structures;
  Horde horde;
  Bodies bodies;
  Ids ids;
  Tally tally;
};

}  // namespace redoubt::game
