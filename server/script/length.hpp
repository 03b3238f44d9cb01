// The length of a list, the same in every run.
//
// If a list has holes, Lua's own `#` depends on the table's hidden layout, which follows its
// history and a random hash seed. Lua cannot override `#` for plain tables, so the source is
// rewritten: `#x` becomes `true^x`, which parses the same way, and booleans get a `^` that gives
// the length.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

struct lua_State;

namespace redoubt::script {

// A position that has a value while the next has none, or 0. It depends only on the keys.
[[nodiscard]] std::int64_t list_length(lua_State* lua, int table);

// The source must be valid Lua. Its lines stay where they are.
[[nodiscard]] std::string replace_length_operators(std::string_view source);
// Makes the rewritten source work.
void define_length_operator(lua_State* lua);

}  // namespace redoubt::script
