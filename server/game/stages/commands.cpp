#include <algorithm>

#include "server/game/judge.hpp"
#include "server/game/stages/stages.hpp"

namespace redoubt::game {
namespace {

bool any_enemy_is_overdue(const Progress& progress, const Horde& horde, const Bodies& bodies) {
  const auto overdue = [&](EntityId id) { return id <= progress.last_overdue; };
  for (std::size_t row = 0; row < bodies.size(); ++row) {
    if (bodies.actors[row].is_living_enemy() && overdue(bodies.rigid[row].id)) return true;
  }
  return std::ranges::any_of(
      horde.troops, [&](const Troop& troop) { return std::ranges::any_of(troop.id, overdue); });
}

}  // namespace

void apply_commands(const Setup& setup, const Inbox& inbox, const Horde& horde, Progress& progress,
                    Players& players, Structures& structures, Bodies& bodies, Ids& ids,
                    Lanes& lanes, Verdicts& verdicts) {
  Court court{setup, progress, players, structures, bodies, ids, lanes};
  const auto is_sale = [](const Command& command) {
    return std::holds_alternative<Sell>(command.action);
  };
  court.wave_overdue = progress.last_overdue != kNoEntity &&
                       std::ranges::any_of(inbox.commands, is_sale) &&
                       any_enemy_is_overdue(progress, horde, bodies);
  verdicts.list.clear();
  for (const Command& command : inbox.commands) verdicts.list.push_back(judge(court, command));
}

}  // namespace redoubt::game
