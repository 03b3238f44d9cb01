// A match that is small enough to be played afresh for every input, and commands for it.
#pragma once

#include <string_view>

#include "server/store/origin.hpp"
#include "server/store/step.hpp"
#include "tests/support/defense.hpp"

namespace redoubt::fuzz {

// Two regions, with a gate between spawn and base that a few walls would close.
terrain::Map small_map();
store::Origin small_origin();
// The level for the small map, which is baked only once.
const game::Level& small_level();
std::unique_ptr<game::Game> small_game();

// Any command at all, though mostly one that could be accepted on the small map.
game::Command forge_command(std::string_view& choices);
store::Step forge_step(Tick tick, std::string_view& choices);

}  // namespace redoubt::fuzz
