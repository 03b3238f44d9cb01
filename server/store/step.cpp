#include "server/store/step.hpp"

#include <tuple>

#include "server/engine/pool.hpp"
#include "server/store/old_orders.hpp"
#include "server/store/records.hpp"
#include "shared/core/check.hpp"

namespace redoubt::store {
namespace {

using stored::Verb;

// Adds an action's own fields, and returns its verb.
struct ActionWriter {
  stored::OrderBuilder& order;

  Verb operator()(game::Start /*start*/) const { return Verb::Start; }
  Verb operator()(game::Vacate /*vacate*/) const { return Verb::Vacate; }
  Verb operator()(const game::Input& /*input*/) const { return Verb::Input; }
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
  Verb operator()(const game::Action& action) const {
    order.add_entity(action.entity);
    order.add_other_seat(action.other_seat);
    return Verb::Action;
  }
};

std::optional<decltype(game::Command::action)> action_of(const stored::Order& order) {
  switch (order.verb()) {
    case Verb::Join:
      return game::Join{order.participant()};
    case Verb::Start:
      return game::Start{};
    case Verb::Leave:
      return game::Leave{order.participant()};
    case Verb::Retract:
      return game::Retract{order.participant()};
    case Verb::Vacate:
      return game::Vacate{};
    case Verb::Action:
      if (order.data() == nullptr) return std::nullopt;
      return game::Action{
          {order.data()->begin(), order.data()->end()}, order.entity(), order.other_seat()};
    case Verb::Input:
      if (order.data() == nullptr) return std::nullopt;
      return game::Input{{order.data()->begin(), order.data()->end()}};
    default:
      return migrate_order(order);
  }
}

}  // namespace

flatbuffers::Offset<stored::Step> write_step(flatbuffers::FlatBufferBuilder& builder,
                                             const Step& step) {
  std::vector<flatbuffers::Offset<stored::Order>> orders;
  for (const game::Command& command : step.commands) {
    const game::Bytes* payload = command.payload();
    const auto data = payload != nullptr ? builder.CreateVector(*payload) : 0;
    stored::OrderBuilder order(builder);
    order.add_data(data);
    order.add_sequence(command.sequence);
    order.add_verb(std::visit(ActionWriter{order}, command.action));
    order.add_player(command.player);
    orders.push_back(order.Finish());
  }
  return stored::CreateStepDirect(builder, step.tick, step.rebuilds,
                                  orders.empty() ? nullptr : &orders, step.hash.has_value(),
                                  step.hash.value_or(0));
}

std::optional<Step> read_step(const stored::Step& step, std::size_t& budget_bytes) {
  Step read{step.tick(), step.rebuilds()};
  if (step.hashed()) read.hash = step.hash();
  bool known = true;
  for_each_in(step.orders(), [&](const stored::Order* order) {
    const std::size_t bytes = flatbuffers::VectorLength(order->data());
    known = known && bytes <= budget_bytes;
    if (!known) return;
    budget_bytes -= bytes;
    auto action = action_of(*order);
    known = action.has_value();
    if (known) read.commands.push_back({order->player(), order->sequence(), std::move(*action)});
  });
  return known ? std::optional(std::move(read)) : std::nullopt;
}

bool replay_step(game::Game& game, const Step& step, const engine::Schedule& schedule) {
  REDOUBT_CHECK(step.tick == game.status().tick);
  engine::PoolFork fork(schedule);
  if (step.rebuilds) std::ignore = game.save(fork);
  game.tick(step.commands, schedule);
  return !step.hash || *step.hash == game.hash(fork);
}

}  // namespace redoubt::store
