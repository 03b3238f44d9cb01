#include "server/games/defense/script/script.hpp"

#include "server/games/defense/script/calls.hpp"
#include "server/games/defense/script/events.hpp"

namespace redoubt::defense {

Result<script::Runtime> load_script(const script::Source& source, const Rules& rules,
                                    std::uint64_t seed) {
  script::Interface offered{.events = script_events(KindNames(rules))};
  for (const Call& call : script_calls()) offered.calls.push_back(call);
  return script::Runtime::load(source, std::move(offered), seed);
}

KindNames::KindNames(const Rules& rules) {
  for (const EnemyKind& kind : rules.enemies) enemies.push_back(kind.name);
  for (const StructureKind& kind : rules.structures) {
    if (kind.level == 0) structures.push_back(kind.name);
  }
}

Script::Script(const Setup& setup) : rules_as_written(setup.rules) {
  const Rules& rules = *setup.rules;
  if (!rules.script || setup.load) return;
  names = KindNames(rules);
  runtime = load_script({rules.script->name, rules.script->text}, rules, setup.seed);
}

script::State Script::initial_state() const {
  return runtime && *runtime ? (*runtime)->initial_state() : script::State{};
}

std::vector<std::string> Script::take_printed() {
  return runtime && *runtime ? (*runtime)->take_printed() : std::vector<std::string>{};
}

void Script::put_in_force(const Modifiers& modifiers, Setup& setup) const {
  if (runtime) setup.rules = std::make_shared<const Rules>(modified(*rules_as_written, modifiers));
}

}  // namespace redoubt::defense
