#include "server/script/length.hpp"

#include <algorithm>

#include "server/script/budget.hpp"
#include "server/script/lua.hpp"

namespace redoubt::script {
namespace {

// These two give the length of the token with which the text begins, or 0 if it is another kind.
std::size_t long_bracket_length(std::string_view text) {
  const std::size_t second = text.starts_with('[') ? text.find_first_not_of('=', 1) : text.size();
  if (second >= text.size() || text[second] != '[') return 0;
  const std::string close = "]" + std::string(second - 1, '=') + "]";
  return std::min(text.find(close, second), text.size()) + close.size();
}

std::size_t string_or_comment_length(std::string_view text) {
  if (text.starts_with("--")) {
    const std::size_t bracket = long_bracket_length(text.substr(2));
    return bracket > 0 ? 2 + bracket : text.find_first_of("\r\n");
  }
  if (text.front() != '"' && text.front() != '\'') return long_bracket_length(text);
  std::size_t end = 1;
  while (end < text.size() && text[end] != text.front()) end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

int length_operator(lua_State* lua) {
  if (!lua_isboolean(lua, 1) || lua_toboolean(lua, 1) == 0)
    throw ScriptError("attempt to perform arithmetic on a boolean value");
  if (lua_istable(lua, 2)) {
    lua_pushinteger(lua, list_length(lua, 2));
  } else {
    lua_len(lua, 2);
  }
  return 1;
}

}  // namespace

std::int64_t list_length(lua_State* lua, int table) {
  double lookups = 0;
  const auto has = [&](lua_Integer position) {
    ++lookups;
    const bool is_set = lua_rawgeti(lua, table, position) != LUA_TNIL;
    lua_pop(lua, 1);
    return is_set;
  };
  lua_Integer present = 0;
  lua_Integer absent = 1;
  for (; absent <= LUA_MAXINTEGER / 2 && has(absent); absent *= 2) present = absent;
  while (absent - present > 1) {
    const lua_Integer middle = present + ((absent - present) / 2);
    (has(middle) ? present : absent) = middle;
  }
  Budget::of(lua).charge(lookups / 2);
  return present;
}

std::string replace_length_operators(std::string_view source) {
  std::string rewritten;
  while (!source.empty()) {
    const std::string_view token =
        source.substr(0, std::max<std::size_t>(1, string_or_comment_length(source)));
    rewritten += token == "#" ? " true^" : token;
    source.remove_prefix(token.size());
  }
  return rewritten;
}

void define_length_operator(lua_State* lua) {
  lua_pushboolean(lua, 1);
  lua_createtable(lua, 0, 1);
  lua_pushcfunction(lua, protect<length_operator>);
  lua_setfield(lua, -2, "__pow");
  lua_setmetatable(lua, -2);
  lua_pop(lua, 1);
}

}  // namespace redoubt::script
