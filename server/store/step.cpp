#include "server/store/step.hpp"

#include <cmath>
#include <tuple>

#include "server/store/records.hpp"
#include "shared/core/check.hpp"

namespace redoubt::store {
namespace {

using stored::Verb;
using Action = decltype(game::Command::action);

// Adds an action's own fields, and returns its verb.
struct ActionWriter {
  stored::OrderBuilder& order;

  Verb operator()(game::Start /*start*/) const { return Verb::Start; }
  Verb operator()(game::CallWave /*call*/) const { return Verb::CallWave; }
  Verb operator()(game::Vacate /*vacate*/) const { return Verb::Vacate; }
  Verb operator()(game::Join join) const {
    order.add_participant(join.participant);
    return Verb::Join;
  }
  Verb operator()(game::Leave leave) const {
    order.add_participant(leave.participant);
    return Verb::Leave;
  }
  Verb operator()(game::Retract retract) const {
    order.add_participant(retract.participant);
    return Verb::Retract;
  }
  Verb operator()(const game::Build& build) const {
    order.add_kind(build.kind);
    order.add_cell_x(build.cell.x);
    order.add_cell_z(build.cell.z);
    if (build.y) order.add_y(*build.y);
    return Verb::Build;
  }
  Verb operator()(game::Sell sell) const {
    order.add_structure(sell.structure);
    return Verb::Sell;
  }
  Verb operator()(game::Upgrade upgrade) const {
    order.add_structure(upgrade.structure);
    return Verb::Upgrade;
  }
  Verb operator()(game::SetPriority set) const {
    order.add_structure(set.structure);
    order.add_priority(static_cast<wire::Priority>(set.priority));
    return Verb::SetPriority;
  }
  Verb operator()(game::Give gift) const {
    order.add_to(gift.to);
    order.add_credits(gift.credits);
    order.add_participant(gift.participant);
    return Verb::Give;
  }
};

std::optional<Action> action_of(const stored::Order& order) {
  switch (order.verb()) {
    case Verb::Join:
      return game::Join{order.participant()};
    case Verb::Start:
      return game::Start{};
    case Verb::Build:
      return game::Build{order.kind(),
                         {order.cell_x(), order.cell_z()},
                         std::isnan(order.y()) ? std::nullopt : std::optional(order.y())};
    case Verb::Sell:
      return game::Sell{order.structure()};
    case Verb::Upgrade:
      return game::Upgrade{order.structure()};
    case Verb::SetPriority:
      return game::SetPriority{order.structure(), static_cast<game::Priority>(order.priority())};
    case Verb::Give:
      return game::Give{order.to(), order.credits(), order.participant()};
    case Verb::CallWave:
      return game::CallWave{};
    case Verb::Leave:
      return game::Leave{order.participant()};
    case Verb::Retract:
      return game::Retract{order.participant()};
    case Verb::Vacate:
      return game::Vacate{};
  }
  return std::nullopt;
}

}  // namespace

flatbuffers::Offset<stored::Step> write_step(flatbuffers::FlatBufferBuilder& builder,
                                             const Step& step) {
  std::vector<flatbuffers::Offset<stored::Order>> orders;
  for (const game::Command& command : step.commands) {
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

bool run_again(game::Game& game, const Step& step, const engine::Schedule& schedule) {
  REDOUBT_CHECK(step.tick == game.state().progress.tick);
  if (step.rebuilds) std::ignore = game.save();
  game.tick(step.commands, schedule);
  return !step.hash || *step.hash == game.state_hash();
}

}  // namespace redoubt::store
