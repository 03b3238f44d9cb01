#include "server/script/pattern_cost.hpp"

#include <algorithm>
#include <cctype>

#include "server/script/libraries.hpp"

namespace redoubt::script {
namespace {

constexpr const char* kUnmeteredFind = "find";  // in the registry
constexpr const char* kMatching = "matching this pattern";

// The length of the character, class or set with which the pattern begins.
std::size_t class_length(std::string_view pattern) {
  if (!pattern.starts_with('[')) return pattern.starts_with('%') ? 2 : 1;
  std::size_t end = pattern.starts_with("[^") ? 2 : 1;
  do {  // the first member may be a ']'
    end += end < pattern.size() && pattern[end] == '%' ? 2 : 1;
  } while (end < pattern.size() && pattern[end] != ']');
  return end + 1;
}

// The most characters of the class that stand in a row in the subject.
double longest_run(lua_State* lua, std::string_view character_class) {
  constexpr double kInstructionsPerRun = 10;
  Budget& budget = Budget::of(lua);
  budget.charge(static_cast<double>(text_at(lua, 1).size() * character_class.size()) /
                    kMatcherStepsPerInstruction,
                kMatching);
  const auto first = static_cast<unsigned char>(character_class.front());
  const bool is_literal = character_class.size() == 1 && first != '.';
  lua_pushstring(lua, is_literal && std::isalnum(first) == 0 ? "%" : "");
  push_text(lua, character_class);
  lua_pushliteral(lua, "+");
  lua_concat(lua, 3);

  lua_Integer longest = 0;
  for (lua_Integer last = 0; last >= 0; lua_pop(lua, 2)) {
    budget.charge(kInstructionsPerRun);
    lua_getfield(lua, LUA_REGISTRYINDEX, kUnmeteredFind);
    lua_pushvalue(lua, 1);
    lua_pushvalue(lua, -3);
    lua_pushinteger(lua, last + 1);
    lua_call(lua, 3, 2);
    last = lua_isnil(lua, -1) ? -1 : lua_tointeger(lua, -1);
    longest = std::max(longest, last - lua_tointeger(lua, -2) + 1);
  }
  lua_pop(lua, 1);
  return static_cast<double>(longest);
}

}  // namespace

void prepare_pattern_costs(lua_State* lua) {
  lua_getfield(lua, -1, "find");
  lua_setfield(lua, LUA_REGISTRYINDEX, kUnmeteredFind);
}

// Each item is tried once for each way in which those before it can match.
void charge_for_pattern(lua_State* lua, bool may_be_anchored) {
  const auto bytes = static_cast<double>(string_argument(lua, 1).size());
  std::string_view rest = string_argument(lua, 2);
  const auto skip = [&](std::size_t length) { rest.remove_prefix(std::min(length, rest.size())); };
  const bool is_anchored = may_be_anchored && rest.starts_with('^');
  skip(is_anchored ? 1 : 0);
  double ways = is_anchored ? 1 : bytes + 1;
  while (!rest.empty()) {
    const char escaped = rest.size() > 1 && rest[0] == '%' ? rest[1] : '\0';
    std::size_t length = std::min(class_length(rest), rest.size());
    auto steps = static_cast<double>(length);
    if (escaped == 'b' || (escaped >= '0' && escaped <= '9')) {
      length += escaped == 'b' ? 2 : 0;
      steps = bytes;  // a balanced pair or a back reference reads on
    } else if (escaped == 'f') {
      length += class_length(rest.substr(2));
      steps = 2 * static_cast<double>(length);
    } else if (rest[0] != '(' && rest[0] != ')' && length < rest.size()) {
      const char repeat = rest[length];
      const bool repeats = repeat == '*' || repeat == '+' || repeat == '-';
      if (repeats) ways *= longest_run(lua, rest.substr(0, length)) + 1;
      if (repeat == '?') ways *= 2;
      length += repeats || repeat == '?' ? 1 : 0;
    }
    Budget::of(lua).charge(ways * steps / kMatcherStepsPerInstruction, kMatching);
    skip(length);
  }
}

}  // namespace redoubt::script
