// The most that a match holds at once. Each kind of body has its own limit, so that one kind cannot
// crowd out another. Thrown soldiers are limited in stages/combat.cpp.
#pragma once

#include <cstddef>

namespace redoubt::defense {

// Vehicles, flyers and their wrecks together. At the limit, the next of a wave waits. The vehicles
// and props that a steady load asks for come on top.
inline constexpr std::size_t kMaxVehiclesAndWrecks = 8000;

// At the limit, cannons hold their fire.
inline constexpr std::size_t kMaxShells = 5000;

// In the square of 8 m round a spawn, which fills only once the ground beyond it has. Each soldier
// is compared with all that are close to it, so the cost of a crowd grows with the square of its
// density. No more than this enter by one spawn in a tick, either.
inline constexpr std::size_t kMaxSoldiersAtSpawn = 3000;

// An enemy that dies in a partition this full, twelve to the square metre, leaves no children.
inline constexpr std::size_t kMaxSoldiersToSplitAmong = 12'288;

// These keep an enemy's health finite and above 0, whatever a script multiplies it by.
inline constexpr float kLeastHealth = 1e-9F;
inline constexpr float kMostHealth = 1e30F;

}  // namespace redoubt::defense
