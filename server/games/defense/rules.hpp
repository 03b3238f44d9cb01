// A match's tunable values, as read from a rules file.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "server/game/settings.hpp"
#include "server/games/defense/commands.hpp"
#include "shared/core/ids.hpp"
#include "shared/core/vec.hpp"

namespace redoubt::defense {

inline constexpr std::size_t kMaxKinds = 16;    // of enemies, and of structures before upgrades
inline constexpr std::size_t kMaxUpgrades = 4;  // of one structure
inline constexpr KindId kNoKind = 255;

enum class Gait : std::uint8_t {
  foot,     // one of the horde, and a rigid body only while a blast throws it
  vehicle,  // always a rigid body; needs a lane two cells wide, and leaves a wreck
  flyer,    // a vehicle that goes straight to the base, over everything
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
  bool boss = false;  // clients show its health
  std::string model;  // these two are for clients
  std::string hint;
};

enum class Weapon : std::uint8_t {
  none,
  gun,     // hits one enemy at once
  cannon,  // lobs a shell, which bursts where it lands
  flame,   // burns all round its target at once
  frost,   // slows all in range
};

enum class Targets : std::uint8_t { ground, air, both };

constexpr bool reaches(Targets targets, bool flyer) {
  return targets != (flyer ? Targets::ground : Targets::air);
}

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
  float slow = 0;             // the share of their speed that frost takes
  Targets targets = Targets::ground;
  Priority priority = Priority::nearest;  // until its owner picks another
  // An upgrade is a separate kind, listed after the buildable ones. Its cost covers only that step.
  std::uint8_t level = 0;
  KindId upgrade = kNoKind;
  std::int32_t paid_before = 0;  // for the levels below
  std::string model;             // these two are for clients
  std::string hint;

  [[nodiscard]] bool shoots() const { return weapon != Weapon::none && weapon != Weapon::frost; }
  [[nodiscard]] std::int32_t worth() const { return paid_before + cost; }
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
  std::int32_t credits = 0;  // paid to each player as it starts
};

enum class Goal : std::uint8_t {
  survive,  // until duration_s
  clear,    // every wave
  endless,  // there is no winning: the last waves come round again, ever stronger
  script,   // the script says when
};

using game::Difficulty;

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
  std::string description;
  Goal goal = Goal::survive;
  bool shared_bounty = false;                             // a kill pays every player
  std::array<float, 3> difficulty_scales{1, 0.7F, 1.3F};  // of enemies' health, by Difficulty
  float call_credits_per_s = 0;  // paid to each player for the time saved by calling a wave early
  // Nothing can be sold while any enemy has been on the field this long, so players cannot stall a
  // wave for ever by alternately opening and closing two routes.
  float patience_s = 90;
  // Under Goal::endless.
  std::uint32_t repeated_waves = 1;
  float repeat_gap_s = 30;
  float repeat_growth = 1.1F;  // of health, from each wave to the next
};

}  // namespace redoubt::defense
