#include <algorithm>
#include <cmath>

#include "server/script/keys.hpp"
#include "server/script/libraries.hpp"

namespace redoubt::script {
namespace {

// A list with holes can have a length far above its count of entries.
double length_of_list(lua_State* lua) { return static_cast<double>(lua_rawlen(lua, 1)); }

// Charges for the positions from `first` to `last`. The difference is exact, which that of two
// doubles is not.
void charge_for_range(lua_State* lua, lua_Integer first, lua_Integer last) {
  if (last < first) return;
  const auto count = static_cast<lua_Unsigned>(last) - static_cast<lua_Unsigned>(first);
  Budget::of(lua).charge(static_cast<double>(count) + 1, "going through this list");
}

lua_Integer position_or_end(lua_State* lua, int index) {
  return luaL_optinteger(lua, index, static_cast<lua_Integer>(lua_rawlen(lua, 1)));
}

void before_insert(lua_State* lua) {
  if (lua_gettop(lua) == 3)
    charge_for_range(lua, luaL_checkinteger(lua, 2), position_or_end(lua, 4));
}

void before_remove(lua_State* lua) {
  charge_for_range(lua, position_or_end(lua, 2), static_cast<lua_Integer>(lua_rawlen(lua, 1)));
}

void before_move(lua_State* lua) {
  charge_for_range(lua, luaL_checkinteger(lua, 2), luaL_checkinteger(lua, 3));
}

void before_concat(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  const lua_Integer first = luaL_optinteger(lua, 3, 1);
  const lua_Integer last = position_or_end(lua, 4);
  charge_for_range(lua, first, last);
  const std::size_t separator_bytes = text_at(lua, 2).size();
  std::size_t bytes = 0;
  for (lua_Integer i = first; i < last; ++i, lua_pop(lua, 1)) {
    lua_rawgeti(lua, 1, i);
    bytes += text_at(lua, -1).size() + separator_bytes;
  }
  Budget::of(lua).charge(static_cast<double>(bytes), "joining this list");
}

void before_unpack(lua_State* lua) {
  charge_for_range(lua, luaL_optinteger(lua, 2, 1), position_or_end(lua, 3));
}

// Whether the value at the top of the stack belongs before the one under it.
bool top_sorts_first(lua_State* lua) {
  if (lua_isnil(lua, 2)) return lua_compare(lua, -1, -2, LUA_OPLT) != 0;
  lua_pushvalue(lua, 2);
  lua_pushvalue(lua, -2);
  lua_pushvalue(lua, -4);
  lua_call(lua, 2, 1);
  const bool is_less = lua_toboolean(lua, -1) != 0;
  lua_pop(lua, 1);
  return is_less;
}

// Sorts the positions from `first` up to `end`. The stack has the list, the order and a spare list.
void merge_sort(lua_State* lua, lua_Integer first, lua_Integer end) {
  if (end - first < 2) return;
  const lua_Integer middle = first + ((end - first) / 2);
  merge_sort(lua, first, middle);
  merge_sort(lua, middle, end);
  for (lua_Integer i = first; i < middle; ++i) {
    lua_rawgeti(lua, 1, i);
    lua_rawseti(lua, 3, i - first + 1);
  }
  for (lua_Integer left = first, right = middle, out = first; left < middle; ++out) {
    lua_rawgeti(lua, 3, left - first + 1);
    lua_rawgeti(lua, 1, right);
    const bool takes_right = right < end && top_sorts_first(lua);
    lua_remove(lua, takes_right ? -2 : -1);
    lua_rawseti(lua, 1, out);
    ++(takes_right ? right : left);
  }
}

// Lua's own picks its pivots by the clock, which would order equal items differently in each run.
int stable_sort(lua_State* lua) {
  constexpr double kInstructionsPerStep = 4;
  luaL_checktype(lua, 1, LUA_TTABLE);
  if (!lua_isnoneornil(lua, 2)) luaL_checktype(lua, 2, LUA_TFUNCTION);
  const double length = length_of_list(lua);
  Budget::of(lua).charge(kInstructionsPerStep * length * (std::ilogb(length + 1) + 1),
                         "sorting this list");
  lua_settop(lua, 2);
  lua_newtable(lua);
  merge_sort(lua, 1, static_cast<lua_Integer>(length) + 1);
  return 0;
}

// Its upvalues are the table, its keys, and how many of those are done.
int next_pair(lua_State* lua) {
  for (lua_Integer done = lua_tointeger(lua, lua_upvalueindex(3));;) {
    lua_settop(lua, 0);
    if (lua_rawgeti(lua, lua_upvalueindex(2), ++done) == LUA_TNIL) return 1;
    lua_pushinteger(lua, done);
    lua_replace(lua, lua_upvalueindex(3));
    lua_pushvalue(lua, 1);
    if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) return 2;
  }
}

}  // namespace

int ordered_pairs(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 1);
  const std::vector<Key> keys = sorted_keys(lua, 1);
  lua_createtable(lua, static_cast<int>(keys.size()), 0);
  lua_Integer count = 0;
  for (const Key& key : keys) {
    key.push(lua);
    lua_rawseti(lua, 2, ++count);
  }
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, next_pair, 3);
  return 1;
}

int ordered_next(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  const std::vector<Key> keys = sorted_keys(lua, 1);
  const auto next = lua_isnil(lua, 2)
                        ? keys.begin()
                        : std::ranges::upper_bound(keys, Key::at(lua, 2), std::less());
  if (next == keys.end()) {
    lua_pushnil(lua);
    return 1;
  }
  next->push(lua);
  lua_pushvalue(lua, -1);
  lua_rawget(lua, 1);
  return 2;
}

void push_table_library(lua_State* lua) {
  luaopen_table(lua);
  meter<before_concat>(lua, "concat");
  meter<before_insert>(lua, "insert");
  meter<before_move>(lua, "move");
  meter<charge_for_arguments>(lua, "pack");
  meter<before_remove>(lua, "remove");
  meter<before_unpack>(lua, "unpack");
  lua_pushcfunction(lua, protect<stable_sort>);
  lua_setfield(lua, -2, "sort");
}

}  // namespace redoubt::script
