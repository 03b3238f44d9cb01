// Every number that makes one game differ from another, as read from a rules file.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "shared/core/ids.hpp"
#include "shared/core/vec.hpp"

namespace redoubt::game {

inline constexpr std::size_t kMaxKinds = 16;  // of enemies, and of structures
inline constexpr std::size_t kMaxPlayers = 8;

enum class Gait : std::uint8_t {
  foot,     // one of the horde, and a rigid body only while a blast throws it
  vehicle,  // always a rigid body; needs a lane two cells wide, and leaves a wreck
};

struct EnemyKind {
  std::string name;
  Gait gait = Gait::foot;
  float health = 1;
  float armour = 0;  // taken off each hit, down to a tenth of it
  float speed_mps = 3;
  std::int32_t bounty = 0;
  float base_damage = 1;  // done to the base on arriving
  // Against structures and wrecks. Vehicles shoot as they drive; soldiers strike only what bars
  // them.
  float damage = 0;
  float range_m = 0;
  float reload_s = 1;
};

enum class Weapon : std::uint8_t {
  none,
  gun,     // hits one enemy at once
  cannon,  // lobs a shell, which bursts where it lands
};

struct StructureKind {
  std::string name;
  std::int32_t cost = 0;
  float health = 1;
  float height_m = 2;
  Weapon weapon = Weapon::none;
  float damage = 0;
  float range_m = 0;
  float min_range_m = 0;
  float reload_s = 1;
  float blast_radius_m = 0;
  float blast_speed_mps = 0;  // given to a soldier at the centre of the blast
};

struct WaveGroup {
  KindId kind = 0;
  std::uint32_t count = 0;
};

struct Wave {
  float start_s = 0;
  float spread_s = 1;  // its enemies enter evenly over this long
  float health_scale = 1;
  std::vector<WaveGroup> groups;
};

struct Rules {
  std::string name;
  float duration_s = 180;  // the players win if the base stands this long
  float base_health = 100;
  std::int32_t starting_credits = 0;
  float refund_share = 0.75F;  // of the cost, for an undamaged structure
  float health_per_extra_player =
      0;  // added to enemies' health scale by each player after the first
  float wreck_lifetime_s = 20;
  float wreck_health = 100;
  std::vector<EnemyKind> enemies;  // at least one goes on foot
  std::vector<StructureKind> structures;
  std::vector<Wave> waves;  // by start_s
};

}  // namespace redoubt::game
