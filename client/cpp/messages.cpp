#include "client/cpp/messages.hpp"

#include <limits>
#include <span>
#include <string>

#include "protocol/limits.hpp"
#include "protocol/messages_generated.h"

namespace redoubt::client {
namespace {

using Builder = flatbuffers::FlatBufferBuilder;

template <class Body>
Bytes finish(Builder& builder, flatbuffers::Offset<Body> body) {
  builder.Finish(
      wire::CreateClientMessage(builder, wire::ClientBodyTraits<Body>::enum_value, body.Union()));
  const std::span bytes(builder.GetBufferPointer(), builder.GetSize());
  return {bytes.begin(), bytes.end()};
}

template <class Action>
Bytes command(Builder& builder, std::uint32_t sequence, flatbuffers::Offset<Action> action) {
  return finish(builder,
                wire::CreateCommand(builder, sequence, wire::ActionTraits<Action>::enum_value,
                                    action.Union()));
}

}  // namespace

Bytes hello_message(std::string_view match_id, std::string_view name, bool spectator) {
  Builder builder;
  const auto match_text = builder.CreateString(std::string(match_id));
  const auto name_text = builder.CreateString(std::string(name));
  return finish(builder, wire::CreateHello(builder, wire::kProtocolVersion, wire::kProtocolVersion,
                                           match_text, name_text, spectator));
}

Bytes view_message(Vec2 min, Vec2 max) {
  Builder builder;
  return finish(builder, wire::CreateView(builder, min.x, min.z, max.x, max.z));
}

Bytes start_message(std::uint32_t sequence) {
  Builder builder;
  return command(builder, sequence, wire::CreateStart(builder));
}

Bytes build_message(std::uint32_t sequence, KindId kind, Cell cell, std::optional<float> y) {
  Builder builder;
  const float floor_m = y.value_or(std::numeric_limits<float>::quiet_NaN());
  return command(builder, sequence, wire::CreateBuild(builder, kind, cell.x, cell.z, floor_m));
}

Bytes sell_message(std::uint32_t sequence, EntityId structure) {
  Builder builder;
  return command(builder, sequence, wire::CreateSell(builder, structure));
}

}  // namespace redoubt::client
