#include "server/script/pattern_cost.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "server/script/libraries.hpp"

namespace redoubt::script {
namespace {

constexpr const char* kUnmeteredFind = "find";  // in the registry

void charge_steps(lua_State* lua, double steps) {
  Budget::of(lua).charge(steps / kMatcherStepsPerInstruction, "matching this pattern");
}

// The length of the character, class or set with which the pattern begins.
std::size_t class_length(std::string_view pattern) {
  if (!pattern.starts_with('[')) return pattern.starts_with('%') ? 2 : 1;
  std::size_t end = pattern.starts_with("[^") ? 2 : 1;
  do {  // the first member may be a ']'
    end += end < pattern.size() && pattern[end] == '%' ? 2 : 1;
  } while (end < pattern.size() && pattern[end] != ']');
  return end + 1;
}

struct PatternItem {
  std::size_t length = 1;
  std::string_view character_class;  // empty if it reads no character
  char repeat = '\0';
  bool reads_on = false;  // a balanced pair or a back reference, which counts as ".*"
};

PatternItem first_item(std::string_view pattern) {
  const char escaped = pattern.size() > 1 && pattern[0] == '%' ? pattern[1] : '\0';
  if (pattern[0] == '(' || pattern[0] == ')' || pattern == "$") return {};
  if (escaped == 'f') return {2 + class_length(pattern.substr(2))};
  if (escaped == 'b') return {4, ".", '*', true};
  if (escaped >= '0' && escaped <= '9') return {2, ".", '*', true};
  const std::string_view one = pattern.substr(0, class_length(pattern));
  const bool repeats = pattern.substr(one.size(), 1).find_first_of("*+-?") == 0;
  return repeats ? PatternItem{one.size() + 1, one, pattern[one.size()]}
                 : PatternItem{one.size(), one};
}

// For each byte of the subject, whether it is in the class. Nullopt if the class is malformed.
std::optional<std::vector<bool>> members_of(lua_State* lua, std::string_view character_class) {
  constexpr double kStepsPerRun = 40;
  const std::string_view subject = text_at(lua, 1);
  std::vector<bool> members(subject.size());
  if (character_class.size() == 1) {
    for (std::size_t i = 0; i < subject.size(); ++i)
      members[i] = character_class[0] == '.' || character_class[0] == subject[i];
    return members;
  }
  const std::string run = std::string(character_class) + "+";
  for (lua_Integer last = 0;;) {
    charge_steps(lua, kStepsPerRun + static_cast<double>(run.size()));
    lua_getfield(lua, LUA_REGISTRYINDEX, kUnmeteredFind);
    lua_pushvalue(lua, 1);
    push_text(lua, run);
    lua_pushinteger(lua, last + 1);
    if (lua_pcall(lua, 3, 2, 0) != LUA_OK) {
      lua_pop(lua, 1);
      return std::nullopt;
    }
    const lua_Integer first = lua_tointeger(lua, -2);
    last = lua_tointeger(lua, -1);
    lua_pop(lua, 2);
    if (first == 0) return members;
    std::fill(members.begin() + first - 1, members.begin() + last, true);
  }
}

// `paths` counts, for each position, the ways in which the matcher can get there.
void advance_paths(std::vector<double>& paths, const std::vector<bool>& members, char repeat) {
  const bool may_skip = repeat == '*' || repeat == '-' || repeat == '?';
  const bool may_go_on = repeat == '*' || repeat == '-' || repeat == '+';
  double arriving = 0;  // having taken at least one character
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const double starting = std::exchange(paths[i], arriving + (may_skip ? paths[i] : 0));
    arriving = i < members.size() && members[i] ? starting + (may_go_on ? arriving : 0) : 0;
  }
}

}  // namespace

void prepare_pattern_costs(lua_State* lua) {
  lua_getfield(lua, -1, "find");
  lua_setfield(lua, LUA_REGISTRYINDEX, kUnmeteredFind);
}

// It counts the steps that the matcher would take if it had to try every path. Counting them takes
// only one pass over the subject for each item.
void charge_for_pattern(lua_State* lua, bool may_be_anchored) {
  const auto bytes = static_cast<double>(string_argument(lua, 1).size());
  std::string_view rest = string_argument(lua, 2);
  const bool is_anchored = may_be_anchored && rest.starts_with('^');
  rest.remove_prefix(is_anchored ? 1 : 0);
  std::vector<double> paths(text_at(lua, 1).size() + 1, is_anchored ? 0 : 1);
  paths.front() = 1;
  const auto path_count = [&] { return std::accumulate(paths.begin(), paths.end(), 0.0); };
  while (!rest.empty()) {
    const PatternItem item = first_item(rest);
    const auto length = static_cast<double>(item.length);
    rest.remove_prefix(std::min(item.length, rest.size()));
    charge_steps(lua, (path_count() * (item.reads_on ? bytes : length)) + (bytes * length));
    // A path that gets past the last item is a match, and is not tried again.
    if (rest.find_first_not_of(')') == std::string_view::npos) return;
    if (item.character_class.empty()) continue;
    const std::optional<std::vector<bool>> members = members_of(lua, item.character_class);
    if (!members) return;  // the matcher stops there too, with an error
    advance_paths(paths, *members, item.repeat);
    if (item.repeat != '\0') charge_steps(lua, path_count() * length);
  }
}

}  // namespace redoubt::script
