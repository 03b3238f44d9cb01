#include "server/script/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "server/script/budget.hpp"
#include "server/script/keys.hpp"
#include "server/script/length.hpp"
#include "server/script/limits.hpp"
#include "server/script/lua.hpp"
#include "shared/core/text.hpp"

namespace redoubt::script {

Arguments Arguments::of_call(lua_State* lua, std::string name, Keys keys) {
  if (keys.empty() && lua_gettop(lua) > 0) throw ScriptError(name + " takes no arguments");
  if (lua_gettop(lua) > 1) {
    throw ScriptError(fmt::format("{0} takes one table, as in {0}{{ {1} = ... }}", name, keys[0]));
  }
  lua_settop(lua, 1);
  if (!lua_istable(lua, 1)) {
    lua_newtable(lua);
    if (!keys.empty()) {
      lua_pushvalue(lua, 1);
      lua_setfield(lua, -2, keys.front().c_str());
    }
  }
  return {lua, std::move(name), keys};
}

Arguments::Arguments(lua_State* lua, std::string name, Keys keys)
    : lua_(lua), index_(lua_gettop(lua)), name_(std::move(name)) {
  reserve_stack(lua, 4);
  if (keys.empty()) return;
  for (const Key& key : sorted_keys(lua, index_)) {
    if (key.type != Key::Type::string)
      reject(fmt::format("each value needs its name, as in {{ {} = ... }}", keys.front()));
    if (std::ranges::find(keys, key.text) == keys.end())
      reject(fmt::format("unknown key {}; {}", quote(key.text), suggest(key.text, keys)));
  }
}

bool Arguments::has(const char* key) const {
  lua_pushstring(lua_, key);
  const bool is_present = lua_rawget(lua_, index_) != LUA_TNIL;
  lua_pop(lua_, 1);
  return is_present;
}

bool Arguments::push(const char* key, int type, bool is_optional) const {
  reserve_stack(lua_, 4);
  lua_pushstring(lua_, key);
  const int found = lua_rawget(lua_, index_);
  if (found == type) return true;
  lua_pop(lua_, 1);
  if (found != LUA_TNIL) {
    reject(fmt::format("{} must be a {}, not a {}", key, lua_typename(lua_, type),
                       lua_typename(lua_, found)));
  }
  if (!is_optional) reject(fmt::format("{} is missing", key));
  return false;
}

double Arguments::pop_number(const char* key, Range range) const {
  const double number = lua_tonumber(lua_, -1);
  lua_pop(lua_, 1);
  if (std::isnan(number)) reject(fmt::format("{} is not a number (NaN)", key));
  if (number < range.min || number > range.max)
    reject(fmt::format("{} must be from {} to {}, not {}", key, range.min, range.max, number));
  return number;
}

float Arguments::number(const char* key, Range range, std::optional<float> fallback) const {
  if (!push(key, LUA_TNUMBER, fallback.has_value())) return fallback.value();
  return static_cast<float>(pop_number(key, range));
}

std::int64_t Arguments::wide_integer(const char* key, Range range,
                                     std::optional<std::int64_t> fallback) const {
  if (!push(key, LUA_TNUMBER, fallback.has_value())) return fallback.value();
  const double number = pop_number(key, range);
  if (number != std::floor(number))
    reject(fmt::format("{} must be a whole number, not {}; use math.floor", key, number));
  return static_cast<std::int64_t>(number);
}

bool Arguments::flag(const char* key, std::optional<bool> fallback) const {
  if (!push(key, LUA_TBOOLEAN, fallback.has_value())) return fallback.value();
  const bool value = lua_toboolean(lua_, -1) != 0;
  lua_pop(lua_, 1);
  return value;
}

std::string Arguments::text(const char* key, std::size_t max_bytes,
                            std::optional<std::string_view> fallback) const {
  if (!push(key, LUA_TSTRING, fallback.has_value())) return std::string(fallback.value());
  std::string value(text_at(lua_, -1));
  lua_pop(lua_, 1);
  if (value.size() > max_bytes || printable(value) != value)
    reject(fmt::format("{} must be one line of UTF-8, of up to {} bytes", key, max_bytes));
  return value;
}

std::size_t Arguments::choice(const char* key, Keys names) const {
  const std::string value = text(key, kMaxNameBytes);
  const auto found = std::ranges::find(names, value);
  if (found == names.end())
    reject(fmt::format("unknown {} {}; {}", key, quote(value), suggest(value, names)));
  return found - names.begin();
}

Arguments Arguments::table(const char* key, Keys keys) const {
  push(key, LUA_TTABLE, /*is_optional=*/false);
  return {lua_, fmt::format("{}: {}", name_, key), keys};
}

std::vector<Arguments> Arguments::tables(const char* key, Range count, Keys keys) const {
  const int list = table(key).index_;
  const auto size = static_cast<double>(list_length(lua_, list));
  if (size < count.min || size > count.max)
    reject(fmt::format("{} must list {} to {}, not {}", key, count.min, count.max, size));
  std::vector<Arguments> items;
  for (int i = 1; i <= static_cast<int>(size); ++i) {
    if (lua_rawgeti(lua_, list, i) != LUA_TTABLE)
      reject(fmt::format("{}[{}] must be a table", key, i));
    items.push_back({lua_, fmt::format("{}: {}[{}]", name_, key, i), keys});
  }
  return items;
}

void Arguments::charge(std::size_t instructions) const {
  Budget::of(lua_).charge(static_cast<double>(instructions));
}

void Arguments::reject(std::string_view cause) const {
  throw ScriptError(fmt::format("{}: {}", name_, cause));
}

}  // namespace redoubt::script
