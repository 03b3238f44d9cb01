// What a script can have hooks for.
#pragma once

#include <vector>

#include "server/games/defense/script/context.hpp"

namespace redoubt::defense {

[[nodiscard]] std::vector<script::Interface::Event> script_events(const KindNames& names);

// Returns those of this tick that have a hook, and notes in the mode that they were reported.
[[nodiscard]] std::vector<script::Event> gather_events(ScriptContext& context,
                                                       const script::Runtime& runtime);

}  // namespace redoubt::defense
