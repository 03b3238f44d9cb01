// All that a script keeps from one tick to the next, as plain data for its game's state. It is
// stored, so add fields only at the ends of these structs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "shared/core/ids.hpp"

namespace redoubt::script {

struct Timer {
  std::string name;
  Tick due = 0;
  Tick period = 0;  // 0 if it fires once
};

struct State {
  std::vector<std::uint8_t> storage;  // the table, encoded; equal tables give equal bytes
  std::vector<Timer> timers;
  std::uint64_t draws = 0;  // of math.random
};

}  // namespace redoubt::script
