#include "server/games/defense/simulation_version.hpp"

#include <array>
#include <span>

#include "server/games/defense/reference_battles.hpp"
#include "shared/core/hash.hpp"

namespace redoubt::defense {
namespace {

// Raise it when the same commands do something else and the battles do not show it, as with a
// change to a limit or a timeout that they are too short to reach.
constexpr std::uint64_t kRevision = 4;

// Every tick counts, since an enemy that has died leaves little trace in the last state.
std::uint64_t hash_battles() {
  std::uint64_t hash = kRevision;
  for (const ReferenceBattle& battle : reference_battles()) {
    play(battle, [&](const Game& game) {
      const std::array state{game.state_hash()};
      hash = hash_bytes(std::as_bytes(std::span(state)), hash);
    });
  }
  return hash;
}

}  // namespace

std::uint64_t simulation_version() {
  static const std::uint64_t version = hash_battles();
  return version;
}

}  // namespace redoubt::defense
