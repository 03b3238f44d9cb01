// The parts of Lua's standard library that scripts have. Those whose work can be long are charged
// to the budget before or as they run, since no instruction is counted inside them.
#pragma once

#include <initializer_list>

#include "server/script/budget.hpp"
#include "server/script/lua.hpp"

namespace redoubt::script {

// A step of the pattern matcher is quicker than an instruction.
inline constexpr double kMatcherStepsPerInstruction = 4;

// Each pushes a new table of functions.
void push_string_library(lua_State* lua);
void push_table_library(lua_State* lua);

// `pairs` and `next`, in the order of keys.hpp.
int ordered_pairs(lua_State* lua);
int ordered_next(lua_State* lua);

// Pushes what `tostring` gives: as Lua's own, but with no addresses.
void push_as_string(lua_State* lua, int index);

template <void (*Before)(lua_State*)>
int call_metered(lua_State* lua) {
  Before(lua);
  return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

// Wraps the C function of that name, in the table at the top of the stack. `Before` runs first, to
// charge for the call.
template <void (*Before)(lua_State*)>
void meter(lua_State* lua, const char* name) {
  lua_getfield(lua, -1, name);
  lua_pushcclosure(lua, protect<call_metered<Before>>, 1);
  lua_setfield(lua, -2, name);
}

// A number is accepted as a string, as the library itself does.
inline std::string_view string_argument(lua_State* lua, int index) {
  if (lua_isstring(lua, index) != 0) lua_tolstring(lua, index, nullptr);
  return text_at(lua, index);
}

// Charges for reading each argument once.
inline void charge_for_arguments(lua_State* lua) {
  std::size_t bytes = 0;
  for (int i = 1; i <= lua_gettop(lua); ++i) bytes += text_at(lua, i).size();
  Budget::of(lua).charge(static_cast<double>(lua_gettop(lua) + bytes));
}

inline void remove_fields(lua_State* lua, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    lua_pushnil(lua);
    lua_setfield(lua, -2, name);
  }
}

}  // namespace redoubt::script
