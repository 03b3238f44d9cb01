// A client's first message: its seat, the map, and the game's description of its rules.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/messages_generated.h"
#include "server/stream/message_sink.hpp"
#include "server/stream/scene.hpp"
#include "server/terrain/map.hpp"
#include "shared/core/result.hpp"

namespace redoubt::stream {

[[nodiscard]] inline wire::Vec3 to_wire(Vec3 point) { return {point.x, point.y, point.z}; }

// A map as clients draw it.
struct MapInfo {
  std::string name;
  std::shared_ptr<const terrain::Terrain> terrain;
  terrain::Dressing dressing;
  Vec3 base{};
  float base_radius_m = 0;
  std::vector<Vec3> spawns;
  float spawn_radius_m = 0;
};

// A wire::MapInfo and all that it refers to. Offsets in a FlatBuffer are relative and point
// forward, so every Welcome to one map can end with these same bytes.
struct EncodedMap {
  SharedMessage bytes;
  std::size_t table_at = 0;
};

// Fails if the map is so detailed that a Welcome would pass wire::kMaxServerMessageBytes.
[[nodiscard]] Result<EncodedMap> encode_map(const MapInfo& map);

struct Greeting {
  std::string_view match_id;
  PlayerId player = kNoPlayer;  // kNoPlayer for a spectator
  std::string_view invite_url;
  std::string_view token;
  std::uint32_t last_sequence = 0;
  std::uint8_t seats = 8;
};

struct GameFields {
  ByteList data;
  flatbuffers::Offset<wire::RulesInfo> rules;  // tower defense's, from protocol 1
};
using GameFieldsWriter = std::function<GameFields(flatbuffers::FlatBufferBuilder& builder)>;

[[nodiscard]] SplitMessage make_welcome(std::string_view game, const EncodedMap& map,
                                        const Greeting& greeting, const GameFieldsWriter& describe);

}  // namespace redoubt::stream
