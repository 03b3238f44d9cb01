#include "server/script/keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "server/script/budget.hpp"
#include "server/script/lua.hpp"
#include "shared/core/text.hpp"

namespace redoubt::script {
namespace {

[[noreturn]] void refuse_key() {
  throw ScriptError("keys must be numbers, strings or booleans here, since others have no order");
}

}  // namespace

bool Key::is_at(lua_State* lua, int index) {
  return lua_isstring(lua, index) != 0 || lua_isboolean(lua, index);
}

Key Key::at(lua_State* lua, int index) {
  switch (lua_type(lua, index)) {
    case LUA_TNUMBER:
      if (lua_isinteger(lua, index) == 0) return {Type::number, lua_tonumber(lua, index)};
      return {Type::number, lua_tonumber(lua, index), true, lua_tointeger(lua, index)};
    case LUA_TSTRING:
      return {.type = Type::string, .text = text_at(lua, index)};
    case LUA_TBOOLEAN:
      return {.type = Type::boolean, .integer = lua_toboolean(lua, index)};
    default:
      refuse_key();
  }
}

void Key::push(lua_State* lua) const {
  if (type == Type::string) {
    push_text(lua, text);
  } else if (type == Type::boolean) {
    lua_pushboolean(lua, static_cast<int>(integer));
  } else if (is_integer) {
    lua_pushinteger(lua, integer);
  } else {
    lua_pushnumber(lua, number);
  }
}

std::string Key::as_index() const {
  constexpr std::size_t kMaxShownBytes = 40;
  if (type == Type::string) return "." + printable(text.substr(0, kMaxShownBytes));
  if (type == Type::boolean) return fmt::format("[{}]", integer != 0);
  return is_integer ? fmt::format("[{}]", integer) : fmt::format("[{}]", number);
}

std::vector<Key> unsorted_keys(lua_State* lua, int table, double instructions_per_key) {
  constexpr double kBytesPerInstruction = 64;
  Budget& budget = Budget::of(lua);
  table = lua_absindex(lua, table);
  reserve_stack(lua, 4);
  std::vector<Key> keys;
  bool has_unordered_key = false;  // reported last, so that the charge is the same in any order
  for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
    const auto bytes = static_cast<double>(text_at(lua, -2).size());
    budget.charge(instructions_per_key * (1 + std::floor(bytes / kBytesPerInstruction)));
    if (Key::is_at(lua, -2)) {
      keys.push_back(Key::at(lua, -2));
    } else {
      has_unordered_key = true;
    }
  }
  if (has_unordered_key) refuse_key();
  return keys;
}

std::vector<Key> sorted_keys(lua_State* lua, int table) {
  std::vector<Key> keys = unsorted_keys(lua, table, /*instructions_per_key=*/10);
  if (!std::ranges::is_sorted(keys, std::less())) std::ranges::sort(keys, std::less());
  return keys;
}

}  // namespace redoubt::script
