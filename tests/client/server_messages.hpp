// Server messages for tests, built without a server.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "client/cpp/messages.hpp"
#include "protocol/limits.hpp"
#include "shared/core/grid.hpp"

namespace redoubt::client {

template <class Body>
Bytes server_message(flatbuffers::FlatBufferBuilder& builder, flatbuffers::Offset<Body> body) {
  builder.Finish(
      wire::CreateServerMessage(builder, wire::ServerBodyTraits<Body>::enum_value, body.Union()));
  const std::span bytes(builder.GetBufferPointer(), builder.GetSize());
  return {bytes.begin(), bytes.end()};
}

// Level ground, 200 m square, with the base in the middle.
inline flatbuffers::Offset<wire::MapInfo> level_map(flatbuffers::FlatBufferBuilder& builder,
                                                    const std::vector<wire::Vec3>& spawns = {}) {
  const std::vector<float> heights_m(4);
  const std::vector<wire::Vec3> vertices;
  const std::vector<std::uint32_t> indices;
  const std::vector<wire::Box> blocks;
  const wire::Vec3 base{100, 0, 100};
  const auto ground = wire::CreateHeightGridDirect(builder, 2, 2, 200, &heights_m);
  return wire::CreateMapInfoDirect(builder, "level", 200, 200, ground, &vertices, &indices, &blocks,
                                   &base, 4, &spawns, 4, kCellM, kPartitionM);
}

// For seat 0 on level_map().
inline Bytes welcome_without_rules(const char* game, const Bytes& data = {},
                                   const std::vector<wire::Vec3>& spawns = {}) {
  flatbuffers::FlatBufferBuilder builder;
  const auto map = level_map(builder, spawns);
  return server_message(
      builder, wire::CreateWelcomeDirect(builder, wire::kProtocolVersion, "m1", 0, 30, 2, "", map,
                                         /*rules=*/0, "", 0, game, &data));
}

}  // namespace redoubt::client
