// Messages between stages within one tick. Horde and body row indices are stable until the commit
// stage, and structure rows until the siege stage, so messages can refer to them.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "server/engine/bins.hpp"
#include "server/engine/outbox.hpp"
#include "server/games/defense/commands.hpp"
#include "server/games/defense/state.hpp"

namespace redoubt::defense {

struct Inbox {
  std::vector<Command> commands;  // by player, then sequence
};

struct CommandResults {
  std::vector<CommandResult> list;
};

struct StructureChange {
  enum class Kind : std::uint8_t { built, upgraded, sold, destroyed };

  Kind kind = Kind::built;
  Structure structure;
};

struct StructureChanges {
  std::vector<StructureChange> list;
};

struct Target {
  static constexpr PartitionId kAmongBodies = UINT32_MAX;

  PartitionId soldiers = kAmongBodies;
  std::uint32_t row = 0;
  Vec3 position{};
  Vec2 velocity;
};

struct TowerShot {
  EntityId tower = kNoEntity;
  std::uint32_t tower_row = 0;
  KindId kind = 0;
  PlayerId owner = kNoPlayer;
  Vec3 muzzle{};
  Target target;
  Boost boost;
};

struct TowerShots {
  struct Scan {
    std::uint32_t tower_row = 0;
    std::optional<Target> target;
  };

  std::vector<Scan> scans;  // working space
  std::vector<TowerShot> list;
};

struct VehicleShot {
  EntityId vehicle = kNoEntity;
  std::uint32_t structure_row = 0;
  float damage = 0;
  Vec3 from{};
  Vec3 to{};
};
using VehicleShots = engine::Outbox<VehicleShot>;

// A soldier with no route strikes the structure in its way.
struct Strike {
  std::uint32_t structure_row = 0;
  float damage = 0;
};
using Strikes = engine::Outbox<Strike>;

// What the soldiers of one partition did to one body.
struct Shove {
  std::uint32_t body_row = 0;
  Vec2 impulse_ns;
  float damage = 0;
};
using Shoves = engine::Outbox<Shove>;

enum class Fate : std::uint8_t { killed, arrived, strayed };

struct Casualty {
  EntityId id = kNoEntity;
  KindId kind = 0;
  Fate fate = Fate::killed;
  PlayerId killer = kNoPlayer;
  Vec3 at{};
  KindId tower_kind = kNoKind;  // these two if it was killed
  float health_scale = 1;       // its full health, over that of its kind
};
using Casualties = engine::Outbox<Casualty>;

// The script's order that each enemy of a kind that was killed in this tick leaves children.
struct Split {
  KindId parent = 0;
  WaveGroup children;
  float health_scale = 1;
};

struct Splits {
  std::vector<Split> list;
};

// A row that leaves its partition in the handover stage: it migrates if it has health left, and is
// removed otherwise.
struct Departure {
  std::uint32_t row = 0;
  PartitionId to = 0;
};
using Departures = engine::Outbox<Departure>;

struct Migrant {
  PartitionId to = 0;
  Soldier soldier;
};
using Migrants = engine::Outbox<Migrant>;

struct Throw {
  Soldier soldier;
  Vec3 velocity{};
};
using Throws = engine::Outbox<Throw>;

struct Blast {
  KindId kind = 0;  // of the cannon or flamer
  PlayerId owner = kNoPlayer;
  Vec3 at{};
  std::uint32_t throws = 0;  // the most soldiers that it may throw from one partition
  float damage_boost = 1;
};

// Pending damage, binned by partition.
struct Harm {
  explicit Harm(std::size_t partitions) : hits(partitions), blasts(partitions) {}

  engine::Bins<TowerShot> hits;
  engine::Bins<Blast> blasts;
  std::vector<Blast> all_blasts;
};

}  // namespace redoubt::defense
