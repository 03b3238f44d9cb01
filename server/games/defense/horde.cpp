#include "server/games/defense/horde.hpp"

#include <algorithm>

namespace redoubt::defense {

Soldier PartitionSoldiers::row(std::size_t i) const {
  return {id[i],     kind[i],       position(i), {vx[i], vz[i]},
          health[i], max_health[i], polygon[i],  jostled[i] != 0};
}

SoldierBlock PartitionSoldiers::block(std::size_t number) {
  const std::size_t first = number * SoldierBlock::kMaxRows;
  const std::size_t rows = std::min(SoldierBlock::kMaxRows, size() - first);
  const auto block_of = [&](auto&... columns) {
    return SoldierBlock{static_cast<std::uint32_t>(first),
                        std::span(columns).subspan(first, rows)...};
  };
  return block_of(id, kind, x, y, z, vx, vz, health, max_health, polygon, jostled);
}

void PartitionSoldiers::resize(std::size_t rows) {
  if (rows == size()) return;
  const auto resize_all = [rows](auto&... columns) { (columns.resize(rows), ...); };
  resize_all(id, kind, x, y, z, vx, vz, health, max_health, polygon, jostled);
}

void PartitionSoldiers::add(const Soldier& soldier) {
  id.push_back(soldier.id);
  kind.push_back(soldier.kind);
  x.push_back(soldier.position.x);
  y.push_back(soldier.position.y);
  z.push_back(soldier.position.z);
  vx.push_back(soldier.velocity.x);
  vz.push_back(soldier.velocity.z);
  health.push_back(soldier.health);
  max_health.push_back(soldier.max_health);
  polygon.push_back(soldier.polygon);
  jostled.push_back(soldier.jostled ? 1 : 0);
}

void PartitionSoldiers::remove(std::size_t i) {
  const auto close_gap = [i](auto&... columns) {
    ((columns[i] = columns.back(), columns.pop_back()), ...);
  };
  close_gap(id, kind, x, y, z, vx, vz, health, max_health, polygon, jostled);
}

std::size_t Horde::size() const {
  std::size_t total = 0;
  for (const PartitionSoldiers& soldiers : partitions) total += soldiers.size();
  return total;
}

}  // namespace redoubt::defense
