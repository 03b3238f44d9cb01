// The enemies on foot: a structure of arrays for each partition of the map.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "shared/core/ids.hpp"
#include "shared/core/vec.hpp"

namespace redoubt::defense {

// The soldier's polygon is not known: it is new here, or its tile was rebuilt.
inline constexpr std::uint16_t kLost = UINT16_MAX;

// One row of a PartitionSoldiers.
struct Soldier {
  EntityId id = kNoEntity;
  KindId kind = 0;
  Vec3 position{};  // of its feet
  Vec2 velocity;
  float health = 0;
  float max_health = 0;
  std::uint16_t polygon = kLost;  // in its partition's tile of the navmesh
  bool jostled = false;           // since it last steered; if not, it cannot be pushed back
};

// Positions seen from above, as two columns.
struct Points {
  std::span<const float> x, z;
};

// Consecutive rows of a PartitionSoldiers, few enough that working on them stays in the cache.
struct SoldierBlock {
  static constexpr std::size_t kMaxRows = 512;

  std::uint32_t first_row = 0;  // in the partition
  std::span<const EntityId> id;
  std::span<const KindId> kind;
  std::span<float> x, y, z;
  std::span<float> vx, vz;
  std::span<float> health, max_health;
  std::span<std::uint16_t> polygon;
  std::span<std::uint8_t> jostled;

  [[nodiscard]] std::size_t size() const { return id.size(); }
  [[nodiscard]] Vec3 position(std::size_t i) const { return {x[i], y[i], z[i]}; }
  [[nodiscard]] Points points() const { return {x, z}; }
};

// The soldiers of one partition, in no particular order. One may stand a few millimetres over the
// border. Heights are those of the navmesh's voxels, within 0.4 m of the terrain's.
struct alignas(64) PartitionSoldiers {
  std::vector<EntityId> id;
  std::vector<KindId> kind;
  std::vector<float> x, y, z;
  std::vector<float> vx, vz;
  std::vector<float> health, max_health;
  std::vector<std::uint16_t> polygon;
  std::vector<std::uint8_t> jostled;

  [[nodiscard]] std::size_t size() const { return id.size(); }
  [[nodiscard]] Vec3 position(std::size_t i) const { return {x[i], y[i], z[i]}; }
  [[nodiscard]] Points points() const { return {x, z}; }
  [[nodiscard]] Soldier row(std::size_t i) const;

  [[nodiscard]] std::size_t block_count() const {
    return (size() + SoldierBlock::kMaxRows - 1) / SoldierBlock::kMaxRows;
  }
  [[nodiscard]] SoldierBlock block(std::size_t number);
  void resize(std::size_t rows);
  void add(const Soldier& soldier);
  // Moves the last row into the gap.
  void remove(std::size_t i);
};

struct Horde {
  std::vector<PartitionSoldiers> partitions;  // by PartitionId

  [[nodiscard]] std::size_t size() const;
};

}  // namespace redoubt::defense
