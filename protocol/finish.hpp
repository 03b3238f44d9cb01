// Wraps a table as a ServerMessage, in bytes that any number of sockets can share.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "protocol/messages_generated.h"

namespace redoubt::wire {

template <class Body>
[[nodiscard]] std::shared_ptr<const std::vector<std::uint8_t>> finish_server_message(
    flatbuffers::FlatBufferBuilder& builder, flatbuffers::Offset<Body> body) {
  builder.Finish(CreateServerMessage(builder, ServerBodyTraits<Body>::enum_value, body.Union()));
  // Not GetBufferSpan(): its return type depends on whether a file has included <span> before
  // FlatBuffers, and the linker keeps one copy of it for all files.
  const std::uint8_t* bytes = builder.GetBufferPointer();
  return std::make_shared<const std::vector<std::uint8_t>>(bytes, bytes + builder.GetSize());
}

}  // namespace redoubt::wire
