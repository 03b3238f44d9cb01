// The world of one match, as plain data. This is what is hashed and checkpointed; all else is a
// cache. A new field goes at the end of its struct, and older checkpoints then load with its
// default.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "server/games/defense/commands.hpp"
#include "server/games/defense/horde.hpp"
#include "server/games/defense/mode.hpp"
#include "server/games/defense/rules.hpp"
#include "server/physics/body.hpp"
#include "shared/core/grid.hpp"

namespace redoubt::defense {

enum class Phase : std::uint8_t { preparing, running, won, lost };

// Enemies that are due, and wait for room to enter. Each gait has a queue of its own.
struct Backlog {
  std::uint64_t foot = 0;
  std::uint64_t vehicle = 0;
  std::uint64_t flyer = 0;

  [[nodiscard]] bool is_empty() const { return foot == 0 && vehicle == 0 && flyer == 0; }
};

struct Progress {
  Tick tick = 0;     // ticks run so far
  Tick elapsed = 0;  // ticks in the running phase
  Phase phase = Phase::preparing;
  std::uint32_t wave = 0;  // waves begun so far
  float base_health = 0;
  // Every Rules::patience_s, last_overdue takes next_overdue, which takes the newest entity id.
  EntityId last_overdue = kNoEntity;
  EntityId next_overdue = kNoEntity;
  Backlog backlog;

  [[nodiscard]] bool over() const { return phase == Phase::won || phase == Phase::lost; }
};

inline void add_capped(std::int32_t& total, std::int64_t amount) {
  total = static_cast<std::int32_t>(std::clamp<std::int64_t>(total + amount, 0, INT32_MAX));
}

struct SeatHolder {
  ParticipantId id = kNobody;
  std::int32_t late_credits = 0;  // starting credits, if they joined after the start
};

struct Player {
  bool seated = false;
  std::int32_t credits = 0;
  std::uint32_t kills = 0;
  std::int32_t earned = 0;  // from kills and waves
  std::int32_t spent = 0;
  std::int32_t given = 0;
  std::uint32_t built = 0;
  SeatHolder holder;
  std::vector<Boost> boosts;  // from the script, for their towers: by buildable kind, or empty

  // Whether this is just a placeholder for an empty seat.
  [[nodiscard]] bool is_nobody() const {
    return !seated && holder.id == kNobody && credits == 0 && spent == 0 && given == 0;
  }
  [[nodiscard]] std::int32_t giftable() const {
    if (holder.late_credits == 0) return credits;
    const std::int64_t gained = std::int64_t{credits} + spent - holder.late_credits;
    return static_cast<std::int32_t>(std::clamp<std::int64_t>(gained, 0, credits));
  }

  void receive(std::int32_t amount) { add_capped(credits, amount); }
  void earn(std::int32_t amount) {
    receive(amount);
    add_capped(earned, amount);
  }
  // A refund is a negative price.
  void pay(std::int32_t price) {
    add_capped(credits, -price);
    add_capped(spent, price);
  }
};

// Players who gave up their seats during play.
struct FormerPlayers {
  std::vector<Player> list;
};

// All that one seat has given another.
struct LobbyGift {
  PlayerId from = 0;
  PlayerId to = 0;
  std::int64_t credits = 0;
};

// Empty once the match has started.
struct LobbyGifts {
  std::vector<LobbyGift> list;
};

// An owner id is a seat, or kMaxPlayers plus an index into `former`.
struct Players {
  std::vector<Player> seats;  // by PlayerId
  FormerPlayers former;
  LobbyGifts lobby_gifts;

  [[nodiscard]] PlayerId end_of_owners() const {
    return static_cast<PlayerId>(kMaxPlayers + former.list.size());
  }
  [[nodiscard]] bool has_owner(PlayerId id) const {
    return id < seats.size() || (id >= kMaxPlayers && id - kMaxPlayers < former.list.size());
  }
  [[nodiscard]] const Player& owner(PlayerId id) const {
    return id < kMaxPlayers ? seats[id] : former.list[id - kMaxPlayers];
  }
  [[nodiscard]] Player& owner(PlayerId id) {
    return id < kMaxPlayers ? seats[id] : former.list[id - kMaxPlayers];
  }
  // Returns the participant's owner id.
  [[nodiscard]] std::optional<PlayerId> find(ParticipantId participant) const {
    for (PlayerId id = 0; id < end_of_owners(); ++id) {
      if (has_owner(id) && owner(id).holder.id == participant) return id;
    }
    return std::nullopt;
  }

  void all_earn(std::int32_t amount) {
    for (Player& player : seats) {
      if (player.seated) player.earn(amount);
    }
  }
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

  // Its owner has no seat, so any player may change it.
  [[nodiscard]] bool is_abandoned() const { return owner >= kMaxPlayers; }
};

struct Structures {
  std::vector<Structure> list;  // by id
};

enum class Role : std::uint8_t { vehicle, wreck, crate, ball, shell, thrown_soldier };

// What a rigid body is to the game. A vehicle drives towards its own +z.
struct Actor {
  Role role = Role::crate;
  KindId kind = 0;             // the enemy kind; for a shell, the tower kind
  PlayerId owner = kNoPlayer;  // who fired the shell
  float health = 0;            // a thrown soldier may be dead already
  float max_health = 0;
  Tick born = 0;
  Tick reloaded_at = 0;
  Box rest_box;            // its bounds when it was last seen to move
  Tick rest_since = 0;     // and when that was
  float damage_boost = 1;  // of a shell

  [[nodiscard]] bool is_living_enemy() const {
    return (role == Role::vehicle || role == Role::thrown_soldier) && health > 0;
  }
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
struct Totals {
  std::uint64_t spawned = 0;
  std::uint64_t kills = 0;
  std::uint64_t arrivals = 0;
  std::uint64_t strays = 0;  // enemies that died with no route
  std::uint64_t shots = 0;
  std::uint64_t blasts = 0;
  std::uint64_t tiles_rebuilt = 0;

  [[nodiscard]] std::uint64_t alive() const { return spawned - kills - arrivals - strays; }
};

struct State {
  Progress progress;
  Players players;
  Structures structures;
  Horde horde;
  Bodies bodies;
  Ids ids;
  Totals totals;
  Mode mode;
};

}  // namespace redoubt::defense
