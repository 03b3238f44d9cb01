#include "server/bench/assault_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "server/games/defense/bundled_rules.hpp"
#include "server/terrain/generate.hpp"

namespace redoubt::bench {
namespace {

// In cells.
constexpr int kKeepRadius = 8;
constexpr int kGateWidth = 3;
constexpr int kRingSpacing = 5;
constexpr int kWallLength = 8;
constexpr int kGapLength = 4;

constexpr std::array kFortTowers{"gun", "cannon", "lance", "flame"};

constexpr float kStructuresPerTower = 1.8F;
constexpr float kEntryPerM2 = 2.8F;
// Roughly. The horde is reinforced at these rates.
constexpr float kKillsPerTowerS = 0.6F;
constexpr float kArrivalsPerS = 25;
constexpr float kReinforcementS = 10;

// The cells of a square ring round the origin, from the middle of its east side.
std::vector<Cell> ring_of(int radius) {
  std::vector<Cell> cells;
  for (int side = 0; side < 4; ++side) {
    for (int along = -radius; along < radius; ++along) {
      Cell cell{radius, along};
      for (int turn = 0; turn < side; ++turn) cell = {-cell.z, cell.x};
      cells.push_back(cell);
    }
  }
  std::ranges::rotate(cells, cells.begin() + radius);
  return cells;
}

std::vector<Cell> fort_cells(std::uint32_t towers) {
  std::vector<Cell> cells = ring_of(kKeepRadius);
  cells.erase(cells.begin(), cells.begin() + kGateWidth);
  for (int ring = 1; ring == 1 || static_cast<float>(cells.size()) <
                                      kStructuresPerTower * static_cast<float>(towers);
       ++ring) {
    for (const Cell cell : ring_of(kKeepRadius + (ring * kRingSpacing))) {
      constexpr int kPeriod = kWallLength + kGapLength;
      const int along = std::min(std::abs(cell.x), std::abs(cell.z));
      if ((along + (kGapLength / 2) + (ring * kPeriod / 2)) % kPeriod >= kGapLength)
        cells.push_back(cell);
    }
  }
  return cells;
}

// The main wave is larger than the horde by what the towers kill while it closes in. The last
// wave repeats, and makes up for losses from then on.
std::string own_rules(AssaultSize size) {
  const auto losses = [&](float seconds) {
    return static_cast<std::uint32_t>(
        seconds * (kArrivalsPerS + (kKillsPerTowerS * static_cast<float>(size.towers))));
  };
  const std::uint32_t reinforcements = losses(kReinforcementS);
  const std::uint32_t tanks = (size.vehicles / 10) + 1;
  const std::uint32_t main_wave =
      std::min(size.enemies + losses(kAssaultEntryS),
               game::kMaxEnemies - reinforcements - size.vehicles - tanks);
  return fmt::format(R"(version = 1
goal = "endless"
base_health = 1000000
starting_credits = 1000000
patience_s = 3600
wreck_lifetime_s = 15
repeat_gap_s = {gap_s}
repeat_growth = 1.01
enemy = [
  {{ name = "swarm", health = 300, speed_mps = 4, bounty = 1, damage = 2 }},
  {{ name = "tank", gait = "vehicle", health = 1400, armour = 30, speed_mps = 3, bounty = 30, damage = 20, range_m = 11, reload_s = 1.6 }},
]
structure = [
  {{ name = "wall", cost = 1, health = 20000, height_m = 1.8 }},
  {{ name = "gun", cost = 6, health = 20000, weapon = "gun", priority = "first", damage = 10, range_m = 15, reload_s = 0.2 }},
  {{ name = "cannon", cost = 16, health = 20000, weapon = "cannon", damage = 40, range_m = 26, min_range_m = 5, reload_s = 2.6, blast_radius_m = 3.5, blast_speed_mps = 10 }},
  {{ name = "lance", cost = 20, health = 20000, weapon = "gun", priority = "strongest", damage = 240, range_m = 30, reload_s = 2.5 }},
  {{ name = "flame", cost = 13, health = 20000, weapon = "flame", damage = 5, range_m = 8, reload_s = 0.3, blast_radius_m = 2.2 }},
]
wave = [
  {{ start_s = 0, spread_s = {entry_s}, enemies = {{ swarm = {main_wave}, tank = {vehicles} }} }},
  {{ start_s = {entry_s}, spread_s = {spread_s}, enemies = {{ swarm = {reinforcements}, tank = {tanks} }} }},
]
)",
                     fmt::arg("gap_s", kReinforcementS), fmt::arg("spread_s", kReinforcementS / 10),
                     fmt::arg("entry_s", kAssaultEntryS), fmt::arg("main_wave", main_wave),
                     fmt::arg("vehicles", size.vehicles),
                     fmt::arg("reinforcements", reinforcements), fmt::arg("tanks", tanks));
}

}  // namespace

float fort_reach_m(AssaultSize size) {
  const Cell outermost = fort_cells(size.towers).back();
  return static_cast<float>(std::max(std::abs(outermost.x), std::abs(outermost.z))) * kCellM;
}

terrain::Map assault_field(AssaultSize size) {
  const float ring_m = 12 + (std::numbers::sqrt2_v<float> * fort_reach_m(size));
  const float crowd_m2 = static_cast<float>(size.enemies) / kEntryPerM2;
  const float reach_m = std::sqrt(square(ring_m + 8) + (crowd_m2 / std::numbers::pi_v<float>));
  const float side_m = 2 * kPartitionM * std::ceil(reach_m / kPartitionM);
  const Vec2 middle{side_m / 2, side_m / 2};

  terrain::Map map{.name = "assault", .source = "assault", .base = terrain::Marker{middle}};
  map.terrain = terrain::generate_terrain({.size_m = {side_m, side_m}});
  for (const Cell cell : ring_of(2))
    map.spawns.push_back(
        {middle + direction({static_cast<float>(cell.x), static_cast<float>(cell.z)}) * ring_m});
  return map;
}

Result<std::vector<game::RulesText>> assault_rules(AssaultSize size, const std::string& mode) {
  std::vector<game::RulesText> texts{{"assault", own_rules(size)}};
  if (mode.empty()) return texts;
  return defense::load_rules(mode, texts).map([&](const defense::Rules& rules) {
    texts.front().text += "kinds_from = 'mode'\n";
    if (!rules.script) return texts;
    texts.front().text += "script = 'mode.lua'\n";
    texts.back().name = "mode.lua";
    return texts;
  });
}

std::vector<defense::Build> plan_fort(AssaultSize size, Vec2 base, const defense::Rules& rules) {
  const auto kind_named = [&](std::string_view name) {
    return static_cast<KindId>(
        std::ranges::find(rules.structures, name, &defense::StructureKind::name) -
        rules.structures.begin());
  };
  const std::vector<Cell> cells = fort_cells(size.towers);
  const Cell centre = cell_at(base);
  std::vector<defense::Build> builds;
  std::size_t placed = 0;
  for (const Cell cell : cells) {
    const bool is_tower = placed < (builds.size() + 1) * size.towers / cells.size();
    builds.push_back({kind_named(is_tower ? kFortTowers.at(placed++ % kFortTowers.size()) : "wall"),
                      {centre.x + cell.x, centre.z + cell.z}});
  }
  return builds;
}

}  // namespace redoubt::bench
