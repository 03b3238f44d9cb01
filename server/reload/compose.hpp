// Decides which source provides each name, and what the operator should be told.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "server/reload/source.hpp"

namespace redoubt::reload {

// No pack may take one of these names for a map that the game refuses.
struct DefaultMaps {
  const game::GameType& game;
  std::vector<std::string> names;  // in lower case
};

// The first source that has a name provides it, and `bundled` provides the rest. Sources whose maps
// were waiting for their rules are updated.
[[nodiscard]] host::Offer compose(std::span<Source* const> sources, const host::Offer& bundled,
                                  const DefaultMaps& defaults);

}  // namespace redoubt::reload
