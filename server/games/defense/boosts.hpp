// What auras and the script, taken together, do to each tower.
#pragma once

#include <vector>

#include "server/games/defense/setup.hpp"
#include "server/games/defense/state.hpp"

namespace redoubt::defense {

struct Sites;

// A cache, which is neither hashed nor saved.
struct Boosts {
  [[nodiscard]] Boost of(EntityId structure) const;
  // The sites' bins must be those of these structures.
  void update(const Setup& setup, const Structures& structures, const Players& players,
              const Modifiers& modifiers, const Sites& sites);

  std::vector<StructureBoost> list;  // by id, without those that change nothing
  bool is_stale = false;             // the script has changed a modifier

 private:
  void add_auras(const Setup& setup, const Structures& structures, const Sites& sites);

  std::vector<Boost> auras_;  // by row
};

}  // namespace redoubt::defense
