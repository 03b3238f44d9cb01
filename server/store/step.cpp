#include "server/store/step.hpp"

#include <cmath>
#include <tuple>

#include "server/store/records.hpp"
#include "shared/core/check.hpp"

namespace redoubt::store {
namespace {

using stored::Verb;
using Action = decltype(defense::Command::action);

// Adds an action's own fields, and returns its verb.
struct ActionWriter {
  stored::OrderBuilder& order;

  Verb operator()(defense::Start /*start*/) const { return Verb::Start; }
  Verb operator()(defense::CallWave /*call*/) const { return Verb::CallWave; }
  Verb operator()(defense::Vacate /*vacate*/) const { return Verb::Vacate; }
  Verb operator()(defense::Join join) const {
    order.add_participant(join.participant);
    return Verb::Join;
  }
  Verb operator()(defense::Leave leave) const {
    order.add_participant(leave.participant);
    return Verb::Leave;
  }
  Verb operator()(defense::Retract retract) const {
    order.add_participant(retract.participant);
    return Verb::Retract;
  }
  Verb operator()(const defense::Build& build) const {
    order.add_kind(build.kind);
    order.add_cell_x(build.cell.x);
    order.add_cell_z(build.cell.z);
    if (build.y) order.add_y(*build.y);
    return Verb::Build;
  }
  Verb operator()(defense::Sell sell) const {
    order.add_structure(sell.structure);
    return Verb::Sell;
  }
  Verb operator()(defense::Upgrade upgrade) const {
    order.add_structure(upgrade.structure);
    return Verb::Upgrade;
  }
  Verb operator()(defense::SetPriority set) const {
    order.add_structure(set.structure);
    order.add_priority(static_cast<wire::Priority>(set.priority));
    return Verb::SetPriority;
  }
  Verb operator()(defense::Give gift) const {
    order.add_to(gift.to);
    order.add_credits(gift.credits);
    order.add_participant(gift.participant);
    return Verb::Give;
  }
};

std::optional<Action> action_of(const stored::Order& order) {
  switch (order.verb()) {
    case Verb::Join:
      return defense::Join{order.participant()};
    case Verb::Start:
      return defense::Start{};
    case Verb::Build:
      return defense::Build{order.kind(),
                         {order.cell_x(), order.cell_z()},
                         std::isnan(order.y()) ? std::nullopt : std::optional(order.y())};
    case Verb::Sell:
      return defense::Sell{order.structure()};
    case Verb::Upgrade:
      return defense::Upgrade{order.structure()};
    case Verb::SetPriority:
      return defense::SetPriority{order.structure(), static_cast<defense::Priority>(order.priority())};
    case Verb::Give:
      return defense::Give{order.to(), order.credits(), order.participant()};
    case Verb::CallWave:
      return defense::CallWave{};
    case Verb::Leave:
      return defense::Leave{order.participant()};
    case Verb::Retract:
      return defense::Retract{order.participant()};
    case Verb::Vacate:
      return defense::Vacate{};
  }
  return std::nullopt;
}

}  // namespace

flatbuffers::Offset<stored::Step> write_step(flatbuffers::FlatBufferBuilder& builder,
                                             const Step& step) {
  std::vector<flatbuffers::Offset<stored::Order>> orders;
  for (const defense::Command& command : step.commands) {
    stored::OrderBuilder order(builder);
    order.add_sequence(command.sequence);
    order.add_verb(std::visit(ActionWriter{order}, command.action));
    order.add_player(command.player);
    orders.push_back(order.Finish());
  }
  return stored::CreateStepDirect(builder, step.tick, step.rebuilds,
                                  orders.empty() ? nullptr : &orders, step.hash.has_value(),
                                  step.hash.value_or(0));
}

std::optional<Step> read_step(const stored::Step& step) {
  Step read{step.tick(), step.rebuilds()};
  if (step.hashed()) read.hash = step.hash();
  bool known = true;
  for_each_in(step.orders(), [&](const stored::Order* order) {
    const std::optional<Action> action = action_of(*order);
    known = known && action;
    if (action) read.commands.push_back({order->player(), order->sequence(), *action});
  });
  return known ? std::optional(std::move(read)) : std::nullopt;
}

bool run_again(defense::Game& game, const Step& step, const engine::Schedule& schedule) {
  REDOUBT_CHECK(step.tick == game.state().progress.tick);
  if (step.rebuilds) std::ignore = game.save();
  game.tick(step.commands, schedule);
  return !step.hash || *step.hash == game.state_hash();
}

}  // namespace redoubt::store
