#include "server/script/sandbox.hpp"

#include "server/script/length.hpp"
#include "server/script/libraries.hpp"
#include "server/script/limits.hpp"
#include "shared/core/random.hpp"
#include "shared/core/text.hpp"

namespace redoubt::script {
namespace {

// Keeps these draws apart from the game's, whose last key is an entity's id.
constexpr std::uint64_t kScriptStream = UINT64_MAX;

Sandbox& sandbox_of(lua_State* lua) {
  return *static_cast<Sandbox*>(lua_touserdata(lua, lua_upvalueindex(1)));
}

int seeded_random(lua_State* lua) {
  Sandbox& sandbox = sandbox_of(lua);
  const std::uint64_t bits = Random(sandbox.seed, sandbox.draws++, kScriptStream).next();
  if (lua_gettop(lua) == 0) {
    lua_pushnumber(lua, static_cast<double>(bits >> 11U) * 0x1p-53);
    return 1;
  }
  const int last = lua_gettop(lua) == 1 ? 1 : 2;
  const lua_Integer low = last == 1 ? 1 : luaL_checkinteger(lua, 1);
  const lua_Integer high = luaL_checkinteger(lua, last);
  luaL_argcheck(lua, low <= high, last, "interval is empty");
  const std::uint64_t count =
      static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
  const std::uint64_t drawn = static_cast<std::uint64_t>(low) + (count == 0 ? bits : bits % count);
  lua_pushinteger(lua, static_cast<lua_Integer>(drawn));
  return 1;
}

int print_line(lua_State* lua) {
  charge_for_arguments(lua);
  std::vector<std::string>& printed = sandbox_of(lua).printed;
  if (printed.size() >= kMaxPrintedLines) return 0;
  std::string& line = printed.emplace_back();
  for (int i = 1; i <= lua_gettop(lua) && line.size() < kMaxStringBytes; ++i) {
    push_as_string(lua, i);
    line += (i > 1 ? " " : "") + escape_for_terminal(text_at(lua, -1));
    lua_pop(lua, 1);
  }
  return 0;
}

int to_string(lua_State* lua) {
  luaL_checkany(lua, 1);
  push_as_string(lua, 1);
  return 1;
}

int refuse_change(lua_State* lua) { return luaL_error(lua, "a library cannot be changed"); }

// Sets a field of the table at the top of the stack.
void set_function(lua_State* lua, const char* name, lua_CFunction function, Sandbox& sandbox) {
  lua_pushlightuserdata(lua, &sandbox);
  lua_pushcclosure(lua, function, 1);
  lua_setfield(lua, -2, name);
}

}  // namespace

void make_read_only(lua_State* lua) {
  lua_newuserdatauv(lua, 0, 0);
  lua_createtable(lua, 0, 3);
  lua_rotate(lua, -3, -1);
  lua_setfield(lua, -2, "__index");
  lua_pushcfunction(lua, refuse_change);
  lua_setfield(lua, -2, "__newindex");
  lua_pushliteral(lua, "library");
  lua_setfield(lua, -2, "__name");
  lua_setmetatable(lua, -2);
}

void push_builtins(lua_State* lua, Sandbox& sandbox) {
  define_length_operator(lua);
  luaopen_base(lua);  // into Lua's own table of globals, which no script sees
  lua_newtable(lua);
  for (const char* name : {"assert", "error", "ipairs", "pcall", "select", "tonumber", "type"}) {
    lua_getfield(lua, -2, name);
    lua_setfield(lua, -2, name);
  }
  lua_remove(lua, -2);
  meter<charge_for_arguments>(lua, "tonumber");
  set_function(lua, "next", protect<ordered_next>, sandbox);
  set_function(lua, "pairs", protect<ordered_pairs>, sandbox);
  set_function(lua, "print", protect<print_line>, sandbox);
  set_function(lua, "tostring", to_string, sandbox);

  luaopen_math(lua);
  remove_fields(lua, {"randomseed"});
  for (const char* name : {"max", "min"}) meter<charge_for_arguments>(lua, name);
  set_function(lua, "random", seeded_random, sandbox);
  make_read_only(lua);
  lua_setfield(lua, -2, "math");
  push_string_library(lua);
  make_read_only(lua);
  lua_setfield(lua, -2, "string");
  push_table_library(lua);
  make_read_only(lua);
  lua_setfield(lua, -2, "table");
}

}  // namespace redoubt::script
