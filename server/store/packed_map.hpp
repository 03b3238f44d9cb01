// A copy of a map stored with a match, so that later edits to the map's files do not affect it.
#pragma once

#include <cstdint>
#include <string>

#include "server/store/records.hpp"
#include "server/terrain/map.hpp"

namespace redoubt::store {

struct PackedMap {
  Bytes bytes;               // a stored::Map, compressed
  std::uint64_t digest = 0;  // of `bytes`
};

[[nodiscard]] PackedMap pack_map(const terrain::Map& map);
// It bakes to the same level as the map that was packed. `place` names the bytes in errors.
[[nodiscard]] Result<terrain::Map> unpack_map(ByteView bytes, const std::string& place);

}  // namespace redoubt::store
