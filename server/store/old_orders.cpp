#include "server/store/old_orders.hpp"

#include "protocol/defense_generated.h"
#include "server/store/records.hpp"

namespace redoubt::store {

std::optional<game::Action> migrate_order(const stored::Order& order) {
  if (order.verb() < stored::Verb::Build || order.verb() > stored::Verb::CallWave) {
    return std::nullopt;
  }
  // Both lists have these six verbs in the same order.
  const auto verb = static_cast<stored::defense::Verb>(static_cast<int>(order.verb()) -
                                                       static_cast<int>(stored::Verb::Build));
  flatbuffers::FlatBufferBuilder builder(64);
  const ByteView data =
      finish(builder, stored::defense::CreateAction(builder, verb, order.kind(), order.cell_x(),
                                                    order.cell_z(), order.y(), order.priority(),
                                                    order.credits(), order.participant()));
  return game::Action{{data.begin(), data.end()},
                      order.entity(),
                      order.verb() == stored::Verb::Give ? order.recipient() : kNoPlayer};
}

}  // namespace redoubt::store
