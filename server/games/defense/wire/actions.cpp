#include "server/games/defense/wire/actions.hpp"

#include <cmath>
#include <type_traits>

#include "protocol/defense_generated.h"

namespace redoubt::defense {
namespace {

using stored::defense::ActionBuilder;
using stored::defense::Verb;
using AnyAction = decltype(Command::action);

template <class AddFields = void (*)(ActionBuilder&)>
game::Bytes pack(Verb verb, AddFields add_fields = [](ActionBuilder&) {}) {
  flatbuffers::FlatBufferBuilder builder(64);
  ActionBuilder action(builder);
  add_fields(action);
  action.add_verb(verb);
  builder.Finish(action.Finish());
  return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

// The wire's Build and the stored Action have the same fields.
Build build_of(const auto& table) {
  const auto y = std::isfinite(table.y()) ? std::optional(table.y()) : std::nullopt;
  return {table.kind(), {table.cell_x(), table.cell_z()}, y};
}

std::optional<AnyAction> unpack(const game::Action& action) {
  flatbuffers::Verifier verifier(action.data.data(), action.data.size());
  if (!verifier.VerifyBuffer<stored::defense::Action>(nullptr)) return std::nullopt;
  const auto& fields = *flatbuffers::GetRoot<stored::defense::Action>(action.data.data());
  switch (fields.verb()) {
    case Verb::Build:
      return build_of(fields);
    case Verb::Sell:
      return Sell{action.entity};
    case Verb::Upgrade:
      return Upgrade{action.entity, fields.branch()};
    case Verb::SetPriority:
      return SetPriority{action.entity, static_cast<Priority>(fields.priority())};
    case Verb::Give:
      return Give{action.other_seat, fields.credits(), fields.participant()};
    case Verb::CallWave:
      return CallWave{};
    case Verb::Choose:
      return Choose{fields.choice(), fields.option()};
  }
  return std::nullopt;
}

}  // namespace

game::Action to_action(const Build& build) {
  return {pack(Verb::Build, [&](ActionBuilder& action) {
    action.add_cell_x(build.cell.x);
    action.add_cell_z(build.cell.z);
    if (build.y) action.add_y(*build.y);
    action.add_kind(build.kind);
  })};
}

game::Action to_action(Sell sell) { return {pack(Verb::Sell), sell.structure}; }
game::Action to_action(CallWave /*call*/) { return {pack(Verb::CallWave)}; }

game::Action to_action(Upgrade upgrade) {
  const auto add_fields = [&](ActionBuilder& action) { action.add_branch(upgrade.kind); };
  return {pack(Verb::Upgrade, add_fields), upgrade.structure};
}

game::Action to_action(Choose choose) {
  return {pack(Verb::Choose, [&](ActionBuilder& action) {
    action.add_choice(choose.choice);
    action.add_option(choose.option);
  })};
}

game::Action to_action(SetPriority set) {
  const auto add_fields = [&](ActionBuilder& action) {
    action.add_priority(static_cast<wire::Priority>(set.priority));
  };
  return {pack(Verb::SetPriority, add_fields), set.structure};
}

game::Action to_action(Give gift) {
  const auto add_fields = [&](ActionBuilder& action) {
    action.add_credits(gift.credits);
    action.add_participant(gift.participant);
  };
  return {.data = pack(Verb::Give, add_fields), .other_seat = gift.to};
}

std::optional<game::Action> read_action(const wire::Command& command) {
  if (const auto* build = command.action_as_Build()) return to_action(build_of(*build));
  if (const auto* sell = command.action_as_Sell()) return to_action(Sell{sell->structure()});
  if (const auto* up = command.action_as_Upgrade()) {
    return to_action(Upgrade{up->structure(), up->kind()});
  }
  if (const auto* choose = command.action_as_Choose()) {
    return to_action(Choose{choose->choice(), choose->option()});
  }
  if (command.action_as_CallWave() != nullptr) return to_action(CallWave{});
  if (const auto* gift = command.action_as_Give()) {
    return to_action(Give{gift->player(), gift->credits(), gift->participant()});
  }
  const auto* set = command.action_as_SetPriority();
  if (set == nullptr || set->priority() > wire::Priority::MAX) return std::nullopt;
  return to_action(SetPriority{set->structure(), static_cast<Priority>(set->priority())});
}

std::optional<Command> from_engine(const game::Command& command) {
  const auto convert = []<class Kind>(const Kind& action) -> std::optional<AnyAction> {
    if constexpr (std::is_same_v<Kind, game::Action>) {
      return unpack(action);
    } else if constexpr (std::is_same_v<Kind, game::Input>) {
      return std::nullopt;
    } else {
      return action;
    }
  };
  const std::optional<AnyAction> action = std::visit(convert, command.action);
  if (!action) return std::nullopt;
  return Command{command.player, command.sequence, *action};
}

std::vector<Build> builds_of(const wire::Preview& preview) {
  if (preview.build() == nullptr) return {};
  std::vector builds{build_of(*preview.build())};
  if (preview.more() == nullptr) return builds;
  for (const wire::Build* build : *preview.more()) builds.push_back(build_of(*build));
  return builds;
}

}  // namespace redoubt::defense
