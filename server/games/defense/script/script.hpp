// A match's loaded script. It is a cache: all that lasts is in the state's Mode.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/games/defense/setup.hpp"
#include "server/games/defense/state.hpp"
#include "server/script/runtime.hpp"

namespace redoubt::defense {

// Runs the top level, with tower defense's events and calls.
[[nodiscard]] Result<script::Runtime> load_script(const script::Source& source, const Rules& rules,
                                                  std::uint64_t seed);

// The kinds as a script names them, by position.
struct KindNames {
  KindNames() = default;
  explicit KindNames(const Rules& rules);

  std::vector<std::string> enemies;
  std::vector<std::string> structures;  // those that can be built
};

struct Script {
  // It is empty if the setup has no script.
  explicit Script(const Setup& setup);

  [[nodiscard]] script::State initial_state() const;
  [[nodiscard]] std::vector<std::string> take_printed();
  // Gives the setup the rules that result from the modifiers, so that other stages need not know
  // of those.
  void put_in_force(const Modifiers& modifiers, Setup& setup) const;

  std::shared_ptr<const Rules> rules_as_written;
  KindNames names;
  // A script that has passed its check can still fail to load with another seed.
  std::optional<Result<script::Runtime>> runtime;

  // As they were before the last run, which is undone if it fails.
  Players players_before;
  Mode mode_before;
};

}  // namespace redoubt::defense
