#include "server/script/libraries.hpp"
#include "server/script/pattern_cost.hpp"

namespace redoubt::script {
namespace {

void before_match(lua_State* lua) { charge_for_pattern(lua, /*may_be_anchored=*/true); }

double product_of_lengths(lua_State* lua, int first, int second) {
  return static_cast<double>((string_argument(lua, first).size() + 1) *
                             string_argument(lua, second).size());
}

void before_find(lua_State* lua) {
  if (lua_toboolean(lua, 4) == 0) {
    before_match(lua);
  } else {
    Budget::of(lua).charge(product_of_lengths(lua, 1, 2) / kMatcherStepsPerInstruction,
                           "this search");
  }
}

void before_gsub(lua_State* lua) {
  before_match(lua);
  charge_for_arguments(lua);
  Budget::of(lua).charge(product_of_lengths(lua, 1, 3) / kMatcherStepsPerInstruction,
                         "this replacement");
}

void before_rep(lua_State* lua) {
  const std::size_t bytes = string_argument(lua, 1).size() + string_argument(lua, 3).size();
  Budget::of(lua).charge(lua_tonumber(lua, 2) * static_cast<double>(bytes + 1),
                         "this call of string.rep");
}

void before_format(lua_State* lua) {
  charge_for_arguments(lua);
  const std::string_view format = string_argument(lua, 1);
  for (std::size_t i = format.find('%'); i < format.size(); i = format.find('%', i + 1)) {
    i = format.find_first_not_of("-+ #.0123456789", i + 1);
    if (i >= format.size()) break;
    if (format[i] == 'p') throw ScriptError("scripts cannot format addresses with %p");
  }
  for (int i = 2; i <= lua_gettop(lua); ++i) {
    if (lua_topointer(lua, i) == nullptr) continue;
    push_as_string(lua, i);
    lua_replace(lua, i);
  }
}

// Its upvalues are Lua's own iterator and a count of calls. So an iterator that is kept outside
// `storage` is seen to change, and one that has ended does not search again.
int next_match(lua_State* lua) {
  if (lua_isnil(lua, lua_upvalueindex(1))) return 0;
  lua_pushinteger(lua, lua_tointeger(lua, lua_upvalueindex(2)) + 1);
  lua_replace(lua, lua_upvalueindex(2));
  lua_settop(lua, 0);
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_pushnil(lua);
  lua_replace(lua, lua_upvalueindex(1));  // stays nil after an error too
  lua_pushvalue(lua, 1);
  lua_call(lua, 0, LUA_MULTRET);
  if (lua_gettop(lua) > 1) lua_copy(lua, 1, lua_upvalueindex(1));
  return lua_gettop(lua) - 1;
}

int metered_gmatch(lua_State* lua) {
  charge_for_pattern(lua, /*may_be_anchored=*/false);
  lua_tocfunction(lua, lua_upvalueindex(1))(lua);
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, next_match, 2);
  return 1;
}

}  // namespace

void push_as_string(lua_State* lua, int index) {
  if (lua_topointer(lua, index) != nullptr && lua_type(lua, index) != LUA_TSTRING) {
    lua_pushstring(lua, luaL_typename(lua, index));
  } else {
    luaL_tolstring(lua, index, nullptr);
  }
}

void push_string_library(lua_State* lua) {
  luaopen_string(lua);
  prepare_pattern_costs(lua);
  remove_fields(lua, {"dump", "pack", "packsize", "unpack"});
  for (const char* name : {"byte", "char", "lower", "reverse", "sub", "upper"})
    meter<charge_for_arguments>(lua, name);
  meter<before_find>(lua, "find");
  meter<before_format>(lua, "format");
  meter<before_gsub>(lua, "gsub");
  meter<before_match>(lua, "match");
  meter<before_rep>(lua, "rep");
  lua_getfield(lua, -1, "gmatch");
  lua_pushcclosure(lua, protect<metered_gmatch>, 1);
  lua_setfield(lua, -2, "gmatch");
}

}  // namespace redoubt::script
