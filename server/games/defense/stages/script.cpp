#include <algorithm>

#include "server/games/defense/limits.hpp"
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
                               Value result = script_calls()[call].run(context, arguments);
                               if (context.progress.over()) runtime.skip_remaining_hooks();
                               return result;
                             });
  if (!ran) {
    context.progress = progress_before;
    context.players = script.players_before;
    context.mode = script.mode_before;
    context.messages.clear();
  }
  return ran;
}

// A change to a kind's health reaches those on the field too.
void rescale_health(const Rules& before, const Rules& after, Horde& horde, Bodies& bodies) {
  if (std::ranges::equal(before.enemies, after.enemies, {}, &EnemyKind::health, &EnemyKind::health))
    return;
  const auto rescale = [&](KindId kind, float& health, float& max_health) {
    const float factor = after.enemies[kind].health / before.enemies[kind].health;
    if (factor == 1 || health <= 0) return;
    health = std::clamp(health * factor, kLeastHealth, kMostHealth);
    max_health = std::clamp(max_health * factor, kLeastHealth, kMostHealth);
  };
  for (PartitionSoldiers& soldiers : horde.partitions) {
    for (std::size_t row = 0; row < soldiers.size(); ++row)
      rescale(soldiers.kind[row], soldiers.health[row], soldiers.max_health[row]);
  }
  for (Actor& actor : bodies.actors) {
    if (actor.is_living_enemy()) rescale(actor.kind, actor.health, actor.max_health);
  }
}

}  // namespace

void run_script(const Routes& routes, const Structures& structures, const Totals& totals,
                const Casualties& casualties, const StructureChanges& changes, Setup& setup,
                Script& script, Progress& progress, Players& players, Horde& horde, Bodies& bodies,
                Mode& mode, Boosts& boosts, Splits& splits, Events& events) {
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
  if (context.has_changed_rules) {
    const std::shared_ptr<const Rules> before = setup.rules;
    script.put_in_force(mode.modifiers, setup);
    rescale_health(*before, *setup.rules, horde, bodies);
  }
  boosts.is_stale = boosts.is_stale || context.has_changed_boosts;
}

}  // namespace redoubt::defense
