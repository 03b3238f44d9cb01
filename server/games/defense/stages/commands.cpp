#include <algorithm>

#include "server/games/defense/apply_command.hpp"
#include "server/games/defense/sales.hpp"
#include "server/games/defense/stages/stages.hpp"

namespace redoubt::defense {

void apply_commands(const Setup& setup, const Inbox& inbox, const Horde& horde, Progress& progress,
                    Players& players, Structures& structures, Bodies& bodies, Ids& ids, Mode& mode,
                    Lanes& lanes, CommandResults& results, StructureChanges& changes) {
  CommandContext context{
      setup, progress, players, structures, bodies, ids, lanes, mode.display.choices, &changes};
  const auto is_sale = [](const Command& command) {
    return std::holds_alternative<Sell>(command.action);
  };
  context.wave_overdue =
      std::ranges::any_of(inbox.commands, is_sale) && any_enemy_is_overdue(progress, horde, bodies);
  results.list.clear();
  changes.list.clear();
  for (const Command& command : inbox.commands)
    results.list.push_back(apply_command(context, command));
}

}  // namespace redoubt::defense
