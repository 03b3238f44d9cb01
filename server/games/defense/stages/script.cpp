#include <algorithm>

#include "server/games/defense/script/calls.hpp"
#include "server/games/defense/script/events.hpp"
#include "server/games/defense/stages/stages.hpp"

namespace redoubt::defense {
namespace {

// A run that fails is undone, so the match ends the same wherever in it a limit was reached.
Result<> run_hooks(Script& script, script::Runtime& runtime, ScriptContext& context) {
  const std::vector<script::Event> events = gather_events(context, runtime);
  const Progress progress_before = context.progress;
  if (events.empty() && !script::Runtime::has_due_timer(context.mode.script, progress_before.tick))
    return {};

  script.players_before = context.players;
  script.mode_before = context.mode;
  Result<> ran = runtime.run(context.mode.script, progress_before.tick, events,
                             [&](std::size_t call, const Arguments& arguments) {
                               return script_calls()[call].run(context, arguments);
                             });
  if (!ran) {
    context.progress = progress_before;
    context.players = script.players_before;
    context.mode = script.mode_before;
    context.messages.clear();
  }
  return ran;
}

}  // namespace

void run_script(const Routes& routes, const Structures& structures, const Horde& horde,
                const Bodies& bodies, const Totals& totals, const Casualties& casualties,
                const StructureChanges& changes, Setup& setup, Script& script, Progress& progress,
                Players& players, Mode& mode, Boosts& boosts, Splits& splits, Events& events) {
  if (!script.runtime) return;
  splits.list.clear();
  ScriptContext context{setup,   script.names, routes,     structures,     horde,
                        bodies,  totals,       casualties, changes,        progress,
                        players, mode,         splits,     events.messages};
  if (!progress.over()) {
    const Result<> ran = script.runtime->and_then(
        [&](script::Runtime& runtime) { return run_hooks(script, runtime, context); });
    if (!ran) {
      progress.phase = Phase::lost;
      mode.display.failed = true;
      mode.display.failure = {ran.error().message()};
    }
  }
  if (progress.over()) mode.display.choices.clear();

  if (!changes.list.empty()) {
    std::erase_if(mode.modifiers.single_towers, [&](const StructureBoost& each) {
      return !std::ranges::binary_search(structures.list, each.id, {}, &Structure::id);
    });
  }
  if (context.has_changed_rules) script.put_in_force(mode.modifiers, setup);
  boosts.is_stale = boosts.is_stale || context.has_changed_boosts;
}

}  // namespace redoubt::defense
