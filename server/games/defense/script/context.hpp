// What a script's events and calls work on, in one tick.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/games/defense/caches.hpp"
#include "server/games/defense/messages.hpp"
#include "server/games/defense/script/script.hpp"

namespace redoubt::defense {

struct ScriptContext {
  const Setup& setup;
  const KindNames& names;
  const Routes& routes;
  const Structures& structures;
  const Horde& horde;
  const Bodies& bodies;
  const Totals& totals;
  const Casualties& casualties;
  const StructureChanges& changes;

  Progress& progress;
  Players& players;
  Mode& mode;
  Splits& splits;
  std::vector<std::string>& messages;
  bool has_changed_rules = false;
  bool has_changed_boosts = false;
};

}  // namespace redoubt::defense
