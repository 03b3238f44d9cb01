#include "server/script/constants.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstdint>
#include <utility>

#include "server/script/budget.hpp"
#include "server/script/keys.hpp"
#include "server/script/limits.hpp"
#include "server/script/lua.hpp"

namespace redoubt::script {
namespace {

// Compares the top two values, and pops them. Unlike ==, it tells 1 from 1.0, and NaN is itself.
bool pop_identical(lua_State* lua) {
  const auto is_float = [lua](int index) {
    return lua_type(lua, index) == LUA_TNUMBER && lua_isinteger(lua, index) == 0;
  };
  const auto bits = [lua](int index) {
    return std::bit_cast<std::uint64_t>(lua_tonumber(lua, index));
  };
  const bool identical = is_float(-1) ? is_float(-2) && bits(-1) == bits(-2)
                                      : !is_float(-2) && lua_rawequal(lua, -1, -2) != 0;
  lua_pop(lua, 2);
  return identical;
}

std::string entry_name(lua_State* lua, const std::string& table, int key) {
  constexpr std::size_t kMaxBytes = 100;
  if (table.size() > kMaxBytes) return table;
  return table + (Key::is_at(lua, key) ? Key::at(lua, key).as_index() : "[...]");
}

[[noreturn]] void report_change(std::string_view name, int line) {
  throw ScriptError(
      fmt::format("`{}` was changed, but only `storage` is saved with a match; keep it there",
                  name),
      line);
}

}  // namespace

void Constants::add(lua_State* lua, std::string name) {
  reserve_stack(lua, 8);
  enqueue(lua, std::move(name), 0);
  while (!waiting_.empty()) {
    Object object = std::move(waiting_.back());
    waiting_.pop_back();
    lua_newtable(lua);
    if (lua_rawgeti(lua, LUA_REGISTRYINDEX, object.original) == LUA_TTABLE) {
      copy_table(lua, object);
    } else {
      copy_upvalues(lua, object);
    }
    lua_pop(lua, 1);
    object.copy = luaL_ref(lua, LUA_REGISTRYINDEX);
    objects_.push_back(std::move(object));
  }
}

// Pops the value.
void Constants::enqueue(lua_State* lua, std::string name, int line) {
  const bool has_parts = lua_istable(lua, -1) || lua_isfunction(lua, -1);
  const void* address = lua_topointer(lua, -1);
  if (has_parts && seen_.insert(address).second) {
    waiting_.push_back({luaL_ref(lua, LUA_REGISTRYINDEX), 0, std::move(name), line, address});
  } else {
    lua_pop(lua, 1);
  }
}

// In these four, the original is at the top of the stack, and the copy is under it.
void Constants::copy_table(lua_State* lua, Object& object) {
  const int table = lua_gettop(lua);
  for (lua_pushnil(lua); lua_next(lua, table) != 0; ++object.size) {
    count_value(lua);
    lua_pushvalue(lua, -2);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, table - 1);
    enqueue(lua, entry_name(lua, object.name, -2), object.line);
    lua_pushvalue(lua, -1);
    enqueue(lua, object.name, object.line);
  }
}

void Constants::copy_upvalues(lua_State* lua, Object& object) {
  if (const int line = first_line_of(lua, -1); line > 0) object.line = line;
  for (int i = 1; const char* name = lua_getupvalue(lua, -1, i); ++i, ++object.size) {
    count_value(lua);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -4, i);
    enqueue(lua, *name != '\0' ? name : object.name, object.line);
  }
}

void Constants::check_table(lua_State* lua, const Object& object) {
  const int table = lua_gettop(lua);
  std::size_t size = 0;
  for (lua_pushnil(lua); lua_next(lua, table) != 0; ++size) {
    Budget::of(lua).charge(2);
    lua_pushvalue(lua, -2);
    lua_rawget(lua, table - 1);
    if (!pop_identical(lua)) report_change(entry_name(lua, object.name, -1), object.line);
  }
  if (size != object.size) report_change(object.name, object.line);
}

void Constants::check_upvalues(lua_State* lua, const Object& object) {
  for (int i = 1; const char* name = lua_getupvalue(lua, -1, i); ++i) {
    lua_rawgeti(lua, -3, i);
    if (!pop_identical(lua)) report_change(*name != '\0' ? name : object.name, object.line);
  }
}

void Constants::count_value(lua_State* lua) {
  Budget::of(lua).charge(4);
  if (++values_ <= kMaxConstants) return;
  throw ScriptError(
      fmt::format("the script keeps more than {} values outside storage", kMaxConstants));
}

void Constants::refuse_shared_tables(const EncodedStorage& storage) const {
  for (const Object& object : objects_) {
    if (!storage.tables.contains(object.address)) continue;
    throw ScriptError(fmt::format("`{}` is a table of `storage`, which is made anew for each tick; "
                                  "reach it through `storage` each time, or store a copy",
                                  object.name),
                      object.line);
  }
}

void Constants::check(lua_State* lua) const {
  reserve_stack(lua, 8);
  for (const Object& object : objects_) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, object.copy);
    if (lua_rawgeti(lua, LUA_REGISTRYINDEX, object.original) == LUA_TTABLE) {
      check_table(lua, object);
    } else {
      check_upvalues(lua, object);
    }
    lua_pop(lua, 2);
  }
}

}  // namespace redoubt::script
