// Bounds the work of Lua's pattern matcher, which backtracks, and cannot be stopped once it runs.
#pragma once

struct lua_State;

namespace redoubt::script {

// Call it with Lua's own string library at the top of the stack, before that is changed.
void prepare_pattern_costs(lua_State* lua);

// Charges for matching the second argument against the first at every starting point.
void charge_for_pattern(lua_State* lua, bool may_be_anchored);

}  // namespace redoubt::script
