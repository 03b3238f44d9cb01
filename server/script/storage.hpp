// The `storage` table as bytes.
//
// A version byte comes first, and then the table. A value is a tag byte and its payload: 8 bytes
// for a number; a 32-bit length and the bytes for a string; a 32-bit count and the keys and values,
// in key order, for a table; and for a table that has come before, its 32-bit number.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

struct lua_State;

namespace redoubt::script {

struct EncodedStorage {
  std::vector<std::uint8_t> bytes;
  std::unordered_map<const void*, std::uint32_t> tables;  // the number of each, by its address
};

// Encodes the table at the top of the stack. It throws if that is not plain data, or too large.
[[nodiscard]] EncodedStorage encode_storage(lua_State* lua);
// Pushes a new table. It throws if the bytes are damaged.
void decode_storage(lua_State* lua, std::span<const std::uint8_t> bytes);

}  // namespace redoubt::script
