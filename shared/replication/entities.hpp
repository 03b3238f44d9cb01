// What the region streams carry, as plain data. The numbers of the enums are those on the wire.
#pragma once

#include <cstdint>

#include "shared/core/ids.hpp"
#include "shared/core/vec.hpp"

namespace redoubt::replication {

// An enemy on foot.
struct Enemy {
  EntityId id = kNoEntity;
  KindId kind = 0;
  float health = 0;  // a share of the whole; zero only when dead
  Vec3 position{};   // of its feet
};

// A later server may send others.
enum class Role : std::uint8_t { vehicle, wreck, crate, ball, shell, thrown_soldier };

constexpr bool is_enemy(Role role) { return role == Role::vehicle || role == Role::thrown_soldier; }

struct Body {
  EntityId id = kNoEntity;
  Role role = Role::crate;
  KindId kind = 0;  // of enemy; for a shell, of the structure that fired it
  float health = 0;
  Vec3 position{};  // of its centre
  Quat rotation = kUpright;
};

// A later server may send others.
enum class EventKind : std::uint8_t { shot, launch, blast, death, arrival, demolition };

struct Event {
  Tick tick = 0;
  EventKind kind = EventKind::shot;
  EntityId source = kNoEntity;
  Vec3 from{};  // equals `to` for a kind that has one place
  Vec3 to{};
  float radius_m = 0;
};

// How many enemies stand in a square of a region that is too far or too dear to follow.
struct DensityCell {
  Vec2 centre;
  std::uint32_t enemies = 0;
  Vec2 velocity;  // their mean, roughly; zero if the server did not say
};

}  // namespace redoubt::replication
