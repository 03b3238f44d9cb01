#include <algorithm>
#include <array>
#include <optional>

#include "server/script/keys.hpp"
#include "server/script/length.hpp"
#include "server/script/libraries.hpp"
#include "server/script/limits.hpp"

namespace redoubt::script {
namespace {

// Of the first argument. One with holes can have a length far above its count of entries.
lua_Integer length_of_list(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  return list_length(lua, 1);
}

// Refuses at once a range that cannot fit the budget.
void check_range(lua_State* lua, lua_Integer first, lua_Integer last) {
  const auto count = static_cast<lua_Unsigned>(last) - static_cast<lua_Unsigned>(first);
  if (last > first && count > kMaxInstructions)
    Budget::of(lua).charge(static_cast<double>(count), "going through this list");
}

// An absent last position is filled in, so that the library does not work out its own.
lua_Integer last_position(lua_State* lua, int index) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, index);
  if (lua_isnil(lua, index)) {
    lua_pushinteger(lua, length_of_list(lua));
    lua_replace(lua, index);
  }
  return luaL_checkinteger(lua, index);
}

void move_item(lua_State* lua, lua_Integer from, lua_Integer to) {
  Budget::of(lua).charge(1);
  lua_rawgeti(lua, 1, from);
  lua_rawseti(lua, 1, to);
}

int insert_item(lua_State* lua) {
  const lua_Integer end = length_of_list(lua) + 1;
  if (lua_gettop(lua) != 2 && lua_gettop(lua) != 3)
    throw ScriptError("table.insert takes a list, perhaps a position, and a value");
  const lua_Integer position = lua_gettop(lua) == 3 ? luaL_checkinteger(lua, 2) : end;
  luaL_argcheck(lua, position >= 1 && position <= end, 2, "position out of bounds");
  for (lua_Integer i = end; i > position; --i) move_item(lua, i - 1, i);
  lua_rawseti(lua, 1, position);
  return 0;
}

int remove_item(lua_State* lua) {
  const lua_Integer last = length_of_list(lua);
  lua_Integer position = luaL_optinteger(lua, 2, last);
  luaL_argcheck(lua, position == last || (position >= 1 && position <= last + 1), 2,
                "position out of bounds");
  lua_rawgeti(lua, 1, position);
  for (; position < last; ++position) move_item(lua, position + 1, position);
  lua_pushnil(lua);
  lua_rawseti(lua, 1, position);
  return 1;
}

// Within one list it goes backwards if the ranges overlap.
int move_items(lua_State* lua) {
  const lua_Integer first = luaL_checkinteger(lua, 2);
  const lua_Integer last = luaL_checkinteger(lua, 3);
  const lua_Integer to = luaL_checkinteger(lua, 4);
  const int target = lua_isnoneornil(lua, 5) ? 1 : 5;
  luaL_checktype(lua, 1, LUA_TTABLE);
  luaL_checktype(lua, target, LUA_TTABLE);
  check_range(lua, first, last);
  const lua_Integer count = last < first ? 0 : last - first + 1;
  luaL_argcheck(lua, count == 0 || to <= LUA_MAXINTEGER - (count - 1), 4,
                "destination wrap around");
  for (lua_Integer done = 0; done < count; ++done) {
    const lua_Integer offset = to > first && to <= last ? count - 1 - done : done;
    Budget::of(lua).charge(1);
    lua_rawgeti(lua, 1, first + offset);
    lua_rawseti(lua, target, to + offset);
  }
  lua_pushvalue(lua, target);
  return 1;
}

// Reads the range once, charging as it goes, so that the library's own pass over it is no slower
// than the budget allows.
void charge_for_items(lua_State* lua, lua_Integer first, lua_Integer last,
                      std::optional<std::size_t> separator_bytes) {
  check_range(lua, first, last);
  for (lua_Integer i = first; i < last; ++i, lua_pop(lua, 1)) {
    lua_rawgeti(lua, 1, i);
    const std::size_t bytes = separator_bytes ? text_at(lua, -1).size() + *separator_bytes : 0;
    Budget::of(lua).charge(static_cast<double>(1 + bytes));
  }
}

void before_concat(lua_State* lua) {
  const lua_Integer last = last_position(lua, 4);
  charge_for_items(lua, luaL_optinteger(lua, 3, 1), last, text_at(lua, 2).size());
}

void before_unpack(lua_State* lua) {
  const lua_Integer last = last_position(lua, 3);
  charge_for_items(lua, luaL_optinteger(lua, 2, 1), last, std::nullopt);
}

// Whether the value at the top of the stack belongs before the one under it.
bool top_sorts_first(lua_State* lua) {
  Budget::of(lua).charge(static_cast<double>(text_at(lua, -1).size()));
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
    Budget::of(lua).charge(2);
    lua_rawgeti(lua, 1, i);
    lua_rawseti(lua, 3, i - first + 1);
  }
  for (lua_Integer left = first, right = middle, out = first; left < middle; ++out) {
    Budget::of(lua).charge(2);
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
  const lua_Integer length = length_of_list(lua);
  if (!lua_isnoneornil(lua, 2)) luaL_checktype(lua, 2, LUA_TFUNCTION);
  lua_settop(lua, 2);
  lua_newtable(lua);
  merge_sort(lua, 1, length + 1);
  return 0;
}

// Its upvalues are the table, its keys, and how many of those are done.
int next_pair(lua_State* lua) {
  for (lua_Integer done = lua_tointeger(lua, lua_upvalueindex(3));;) {
    lua_settop(lua, 0);
    Budget::of(lua).charge(1);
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
  lua_pushcclosure(lua, protect<next_pair>, 3);
  return 1;
}

int ordered_next(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  std::vector<Key> keys = unsorted_keys(lua, 1, /*instructions_per_key=*/2);
  if (!lua_isnil(lua, 2))
    std::erase_if(keys, [done = Key::at(lua, 2)](const Key& key) { return key <= done; });
  const auto next = std::ranges::min_element(keys, std::less());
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
  meter<charge_for_arguments>(lua, "pack");
  meter<before_unpack>(lua, "unpack");
  const std::array<luaL_Reg, 5> own{{{"insert", protect<insert_item>},
                                     {"move", protect<move_items>},
                                     {"remove", protect<remove_item>},
                                     {"sort", protect<stable_sort>}}};
  luaL_setfuncs(lua, own.data(), 0);
}

}  // namespace redoubt::script
