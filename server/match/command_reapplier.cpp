#include "server/match/command_reapplier.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "server/match/messages.hpp"

namespace redoubt::match {
namespace {

// Whether each command that a player gave has the receipt that its number names.
bool has_its_receipts(const store::Entry& entry) {
  return std::ranges::all_of(entry.step->commands, [&](const defense::Command& command) {
    return command.sequence == 0 || (command.sequence <= entry.receipts.size() &&
                                     entry.receipts[command.sequence - 1].seat == command.player);
  });
}

void drop_refused_commands(store::Entry& entry) {
  if (!has_its_receipts(entry)) return;
  std::erase_if(entry.step->commands, [&](const defense::Command& command) {
    return command.sequence != 0 &&
           entry.receipts[command.sequence - 1].refusal != wire::Refusal::Accepted;
  });
}

// The entry in which a player joined may be the one that was lost. They then join in the step
// before the first command that needs them.
void restore_lost_joins(std::vector<store::Entry>& entries, const defense::State& state) {
  std::set<PlayerId> seated;
  for (std::size_t i = 0; i < state.players.seats.size(); ++i) {
    if (state.players.seats[i].seated) seated.insert(static_cast<PlayerId>(i));
  }
  store::Step* before = nullptr;
  for (store::Entry& entry : entries) {
    if (!entry.step) continue;
    const auto need = [&](PlayerId player) {
      if (!seated.insert(player).second) return;
      (before != nullptr ? *before : *entry.step).commands.push_back({player, 0, defense::Join{}});
    };
    for (const defense::Command& command : std::vector(entry.step->commands)) {
      if (std::holds_alternative<defense::Join>(command.action)) seated.insert(command.player);
      if (std::holds_alternative<defense::Leave>(command.action) ||
          std::holds_alternative<defense::Vacate>(command.action)) {
        seated.erase(command.player);
      }
      if (command.sequence != 0) need(command.player);
      const auto* gift = std::get_if<defense::Give>(&command.action);
      if (gift != nullptr && has_its_receipts(entry)) need(gift->to);
    }
    before = &*entry.step;
  }
}

}  // namespace

CommandReapplier::CommandReapplier(defense::Game& game, std::vector<store::Entry>& entries)
    : game_(game) {
  const auto first = std::ranges::find_if(
      entries, [](const store::Entry& entry) { return entry.step.has_value(); });
  const Tick tick = game.state().progress.tick;
  if (first != entries.end() && first->step->tick > tick) {
    entries.insert(entries.begin(), {.step = store::Step{tick}});  // for a lost join
  }
  for (store::Entry& entry : entries) {
    if (entry.step) drop_refused_commands(entry);
  }
  restore_lost_joins(entries, game.state());
  adopt(structure_ids());
}

void CommandReapplier::run(store::Entry& entry, const engine::Schedule& schedule) {
  store::Step& step = entry.step.value();
  for (defense::Command& command : step.commands) translate(command);
  step.hash.reset();
  std::ignore = store::run_again(game_, step, schedule);
  if (game_.state().progress.tick % kTicksPerSecond == 0) step.hash = game_.state_hash();

  const bool paired = has_its_receipts(entry);
  for (const defense::CommandResult& result : game_.results()) {
    if (result.sequence == 0) continue;
    ++(result.refusal == defense::Refusal::none ? accepted_ : refused_);
    if (!paired) {
      ids_.emplace(result.structure, result.structure);  // the likeliest id that it had
      continue;
    }
    store::Receipt& receipt = entry.receipts[result.sequence - 1];
    if (result.structure != kNoEntity) ids_[receipt.structure] = result.structure;
    receipt.refusal = reply_of(result.refusal).refusal;
    receipt.structure = result.structure;
  }
}

void CommandReapplier::adopt(const std::vector<store::StructureId>& renumbered) {
  std::map<std::tuple<int, int, float>, EntityId> by_place;
  for (const auto& [id, cell, y] : structure_ids()) by_place[{cell.x, cell.z, y}] = id;
  ids_.clear();
  for (const auto& [id, cell, y] : renumbered) ids_[id] = by_place[{cell.x, cell.z, y}];
}

std::vector<store::StructureId> CommandReapplier::structure_ids() const {
  std::vector<store::StructureId> ids;
  ids.reserve(game_.state().structures.list.size());
  for (const defense::Structure& each : game_.state().structures.list) {
    ids.push_back({each.id, each.cell, each.y});
  }
  return ids;
}

// A structure that was not built this time has no id, so the command cannot hit another.
void CommandReapplier::translate(defense::Command& command) const {
  const auto rename = [this](auto& action) {
    if constexpr (requires { action.structure; }) {
      const auto found = ids_.find(action.structure);
      action.structure = found == ids_.end() ? kNoEntity : found->second;
    }
  };
  std::visit(rename, command.action);
}

}  // namespace redoubt::match
