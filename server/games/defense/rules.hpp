// A match's tunable values, as read from a rules file.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/game/settings.hpp"
#include "server/games/defense/commands.hpp"
#include "shared/core/ids.hpp"
#include "shared/core/vec.hpp"

namespace redoubt::defense {

inline constexpr std::size_t kMaxKinds = 16;       // of enemies, and of structures before upgrades
inline constexpr std::size_t kMaxUpgrades = 12;    // of one structure, in all its branches
inline constexpr std::size_t kMaxBranches = 3;     // from one level
inline constexpr std::uint32_t kMaxChildren = 16;  // of one kind, from one enemy's death
inline constexpr std::size_t kMaxTextBytes = 200;  // of a line that players see
inline constexpr float kMinSpeedMps = 0.1F;
inline constexpr float kMaxSpeedMps = 12;
inline constexpr float kMaxRangeM = 64;
// With every enemy of a match killed, a balance still fits in 32 bits.
inline constexpr float kMaxBounty = 1000;

// Spawns are numbered from 1, and a number past a map's last goes round to its first.
inline constexpr std::uint8_t kEverySpawn = 0;
inline constexpr std::uint8_t kMaxSpawnNumber = 255;

// "#ff8800" as 0xff8800.
[[nodiscard]] std::optional<std::int32_t> parse_colour(std::string_view text);

struct WaveGroup {
  KindId kind = 0;
  std::uint32_t count = 0;
};

// Factors for a tower.
struct Boost {
  float damage = 1;
  float range = 1;
  float rate = 1;  // of fire

  bool operator==(const Boost&) const = default;
  friend Boost operator*(Boost a, Boost b) {
    return {a.damage * b.damage, a.range * b.range, a.rate * b.rate};
  }
};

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
  bool boss = false;                   // clients show its health
  std::vector<WaveGroup> splits_into;  // when it is killed; all go on foot
  std::string model;                   // the rest are for clients
  std::string hint;
  float size = 1;
  std::int32_t colour = -1;  // the model's own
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
  std::vector<KindId> upgrades;
  KindId first_level = kNoKind;  // of an upgrade: the kind that was built
  std::int32_t paid_before = 0;  // for the levels below
  std::string model;             // these two are for clients
  std::string hint;
  float aura_radius_m = 0;
  Boost aura;  // for the other towers within that radius
  bool blocks_fire = false;

  [[nodiscard]] bool has_aura() const { return aura_radius_m > 0; }
  [[nodiscard]] float range_with(Boost boost) const {
    return std::min(range_m * boost.range, kMaxRangeM);
  }
  [[nodiscard]] bool shoots() const { return weapon != Weapon::none && weapon != Weapon::frost; }
  [[nodiscard]] std::int32_t worth() const { return paid_before + cost; }
};

struct Wave {
  float start_s = 0;
  float spread_s = 1;  // its enemies enter evenly over this long
  float health_scale = 1;
  std::vector<WaveGroup> groups;
  std::int32_t credits = 0;  // paid to each player as it starts
  std::uint8_t spawn = kEverySpawn;
  std::string message;  // shown as it starts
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
  std::optional<game::RulesText> script;
  std::vector<std::string> warnings;  // from reading the file

  [[nodiscard]] KindId built_as(KindId structure) const {
    const KindId first = structures[structure].first_level;
    return first == kNoKind ? structure : first;
  }
};

}  // namespace redoubt::defense
