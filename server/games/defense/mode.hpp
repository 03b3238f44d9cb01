// What a script has done to a match, as plain data. It is part of the State, so a new field goes at
// the end of its struct.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "server/games/defense/rules.hpp"
#include "server/script/state.hpp"

namespace redoubt::defense {

inline constexpr std::size_t kMaxObjectives = 8;
inline constexpr std::size_t kMaxAreas = 16;
inline constexpr std::size_t kMaxOptions = 5;
inline constexpr std::size_t kMaxChoicesPerSeat = 4;
inline constexpr std::size_t kMaxReinforcements = 256;

struct StructureBoost {
  EntityId id = kNoEntity;
  Boost boost;
};

// Factors, but for the armour.
struct EnemyChange {
  float health = 1;
  float speed = 1;
  float damage = 1;
  float bounty = 1;
  float added_armour = 0;
};

// Replaces these parts of one of the rules' waves.
struct WaveChange {
  std::uint32_t wave = 0;  // its position in the list
  std::vector<WaveGroup> groups;
  float health_scale = 1;
  std::uint8_t spawn = kEverySpawn;
  std::string message;
};

struct Modifiers {
  std::vector<Boost> towers;                  // by buildable kind, or empty
  std::vector<StructureBoost> single_towers;  // by id
  std::vector<EnemyChange> enemies;           // by kind, or empty
  std::vector<WaveChange> waves;
};

// Enemies that the script has sent, and that have not all entered yet.
struct Reinforcement {
  KindId kind = 0;
  float health_scale = 1;
  std::uint32_t count = 0;
  std::uint32_t entered = 0;
  Tick spread = 1;
  Tick age = 0;  // up to the spread
  std::uint8_t spawn = kEverySpawn;
  bool has_point = false;  // to enter at, in place of a spawn
  Vec3 point{};
};

struct Objective {
  std::string name;
  std::string text;
  float progress = -1;

  bool operator==(const Objective&) const = default;
};

struct WatchedArea {
  std::string name;
  std::string label;  // players see only those that have one
  Vec3 centre{};
  float radius_m = 0;
  std::int32_t colour = 0;
  std::uint32_t enemies = 0;  // these two as last reported to the script
  std::uint32_t towers = 0;

  bool operator==(const WatchedArea&) const = default;
};

struct Option {
  std::string title;
  std::string text;

  bool operator==(const Option&) const = default;
};

struct Choice {
  static constexpr std::uint8_t kUndecided = 255;

  std::uint32_t id = 0;
  PlayerId player = 0;
  std::string name;
  std::string prompt;
  std::vector<Option> options;
  Tick expires = 0;
  std::uint8_t picked = kUndecided;  // set by a command, for the script later in that tick
  ParticipantId holder = kNobody;    // of the seat, when it was offered

  bool operator==(const Choice&) const = default;
};

// It is saved but not hashed. An overrun of memory may be noticed a line apart in two runs.
struct ScriptFailure {
  std::string message;

  bool operator==(const ScriptFailure&) const = default;
};

// What clients are sent.
struct Display {
  std::vector<Objective> objectives;
  std::vector<WatchedArea> areas;
  std::vector<Choice> choices;  // by id
  std::string ending;
  bool failed = false;
  ScriptFailure failure;

  bool operator==(const Display&) const = default;
};

// How far the script has been told of the match.
struct Reported {
  bool init = false;
  bool start = false;
  std::uint32_t wave = 0;
  std::uint32_t cleared_wave = 0;
  bool has_sent_enemies = false;       // since the field was last clear
  std::vector<std::uint32_t> players;  // by the ids that the script sees

  [[nodiscard]] bool knows_field_is_clear(std::uint32_t waves_begun) const {
    return cleared_wave == waves_begun && !has_sent_enemies;
  }
};

struct Mode {
  script::State script;
  Reported reported;
  Modifiers modifiers;
  std::vector<Reinforcement> reinforcements;
  Display display;
  std::uint32_t last_choice = 0;
};

// Whether every kind, seat and wave that it names exists, and every list is within its limit.
[[nodiscard]] bool fits(const Mode& mode, const Rules& rules);

// The rules with the changes to enemies and waves made.
[[nodiscard]] Rules modified(Rules rules, const Modifiers& modifiers);

}  // namespace redoubt::defense
