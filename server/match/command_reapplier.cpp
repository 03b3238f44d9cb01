#include "server/match/command_reapplier.hpp"

#include <algorithm>
#include <set>
#include <tuple>

namespace redoubt::match {
namespace {

// Whether every player command's sequence number refers to a matching receipt.
bool has_its_receipts(const store::Entry& entry) {
  return std::ranges::all_of(entry.step->commands, [&](const game::Command& command) {
    return command.sequence == 0 || (command.sequence <= entry.receipts.size() &&
                                     entry.receipts[command.sequence - 1].seat == command.player);
  });
}

void drop_refused_commands(store::Entry& entry) {
  if (!has_its_receipts(entry)) return;
  std::erase_if(entry.step->commands, [&](const game::Command& command) {
    return command.sequence != 0 &&
           entry.receipts[command.sequence - 1].refusal != wire::Refusal::Accepted;
  });
}

// If the entry with a player's join was lost, inserts a join in the step before the first command
// that needs it.
void restore_lost_joins(std::vector<store::Entry>& entries, const game::Game& game) {
  std::set<PlayerId> seated;
  for (const game::Player& player : game.players()) {
    if (player.present) seated.insert(player.seat);
  }
  store::Step* before = nullptr;
  for (store::Entry& entry : entries) {
    if (!entry.step) continue;
    const auto need = [&](PlayerId player) {
      if (!seated.insert(player).second) return;
      (before != nullptr ? *before : *entry.step).commands.push_back({player, 0, game::Join{}});
    };
    for (const game::Command& command : std::vector(entry.step->commands)) {
      if (std::holds_alternative<game::Join>(command.action)) seated.insert(command.player);
      if (std::holds_alternative<game::Leave>(command.action) ||
          std::holds_alternative<game::Vacate>(command.action)) {
        seated.erase(command.player);
      }
      if (command.sequence != 0) need(command.player);
      const auto* action = std::get_if<game::Action>(&command.action);
      if (action != nullptr && action->other_seat != kNoPlayer && has_its_receipts(entry)) {
        need(action->other_seat);
      }
    }
    before = &*entry.step;
  }
}

}  // namespace

CommandReapplier::CommandReapplier(game::Game& game, std::vector<store::Entry>& entries)
    : game_(game) {
  const auto first = std::ranges::find_if(
      entries, [](const store::Entry& entry) { return entry.step.has_value(); });
  const Tick tick = game.status().tick;
  if (first != entries.end() && first->step->tick > tick) {
    entries.insert(entries.begin(), {.step = store::Step{tick}});  // for a lost join
  }
  for (store::Entry& entry : entries) {
    if (entry.step) drop_refused_commands(entry);
  }
  restore_lost_joins(entries, game);
  for (const game::PlacedEntity& each : game.placed_entities()) ids_[each.id] = each.id;
}

void CommandReapplier::run(store::Entry& entry, const engine::Schedule& schedule) {
  store::Step& step = entry.step.value();
  for (game::Command& command : step.commands) translate(command);
  step.hash.reset();
  std::ignore = store::replay_step(game_, step, schedule);
  if (game_.status().tick % kTicksPerSecond == 0) step.hash = game_.state_hash();

  const bool paired = has_its_receipts(entry);
  for (const game::Command& command : step.commands) {
    if (command.sequence == 0) continue;
    const game::CommandResult result = game_.result_of(command.sequence);
    ++(result.refusal == wire::Refusal::Accepted ? accepted_ : refused_);
    if (!paired) {
      ids_.emplace(result.entity, result.entity);  // its most likely original id
      continue;
    }
    store::Receipt& receipt = entry.receipts[command.sequence - 1];
    if (result.entity != kNoEntity) ids_[receipt.entity] = result.entity;
    receipt.refusal = result.refusal;
    receipt.entity = result.entity;
  }
}

void CommandReapplier::adopt(const std::vector<game::PlacedEntity>& renumbered) {
  std::map<std::tuple<int, int, float>, EntityId> by_place;
  for (const auto& [id, cell, y] : game_.placed_entities()) {
    const auto [found, is_alone] = by_place.try_emplace({cell.x, cell.z, y}, id);
    if (!is_alone) found->second = kNoEntity;  // a command must not hit the wrong one
  }
  ids_.clear();
  for (const auto& [id, cell, y] : renumbered) ids_[id] = by_place[{cell.x, cell.z, y}];
}

// An entity that was not created this time maps to no id, so the command cannot hit another.
void CommandReapplier::translate(game::Command& command) const {
  auto* action = std::get_if<game::Action>(&command.action);
  if (action == nullptr || action->entity == kNoEntity) return;
  const auto found = ids_.find(action->entity);
  action->entity = found == ids_.end() ? kNoEntity : found->second;
}

}  // namespace redoubt::match
