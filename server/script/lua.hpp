// Lua's C interface, for this module alone.
//
// Lua raises errors with longjmp, which skips destructors. So a function that has C++ objects uses
// only the calls that raise none, and throws ScriptError; protect() turns that into a Lua error
// once the objects are gone. Allocation fails only far past the budget, where none of ours runs.
#pragma once

#include <exception>
#include <lua.hpp>
#include <string_view>

#include "server/script/error.hpp"

namespace redoubt::script {

// The script's name inside Lua. Errors begin with it and a line, and get the file's name later.
inline constexpr const char* kChunk = "script";
inline constexpr const char* kChunkName = "=script";  // the sign keeps it as it is

inline void push_text(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.data(), text.size());
}

// Empty unless it is a string.
inline std::string_view text_at(lua_State* lua, int index) {
  std::size_t size = 0;
  const char* text = lua_type(lua, index) == LUA_TSTRING ? lua_tolstring(lua, index, &size) : "";
  return {text, size};
}

inline void reserve_stack(lua_State* lua, int slots) {
  if (lua_checkstack(lua, slots) == 0) throw ScriptError("stack overflow");
}

// The line that the innermost Lua function is at, or 0.
inline int current_line(lua_State* lua) {
  lua_Debug frame{};
  for (int level = 0; lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "l", &frame);
    if (frame.currentline > 0) return frame.currentline;
  }
  return 0;
}

// The line at which the function begins, or 0 for a C function.
inline int first_line_of(lua_State* lua, int index) {
  lua_Debug function{};
  lua_pushvalue(lua, index);
  lua_getinfo(lua, ">S", &function);
  return function.linedefined > 0 ? function.linedefined : 0;
}

template <lua_CFunction Function>
int protect(lua_State* lua) {
  const auto push_message = [lua](const char* cause, int line) {
    lua_settop(lua, 0);
    lua_pushfstring(lua, "%s:%d: %s", kChunk, line > 0 ? line : current_line(lua), cause);
  };
  try {
    return Function(lua);
  } catch (const ScriptError& error) {
    push_message(error.what(), error.line());
  } catch (const std::exception& error) {
    push_message(error.what(), 0);
  }
  return lua_error(lua);
}

}  // namespace redoubt::script
