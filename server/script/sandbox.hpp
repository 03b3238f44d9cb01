// The globals that a script starts with. It has no files, clock, bytecode, coroutines or
// metatables, and nothing that shows an address or the collector's work.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

struct lua_State;

namespace redoubt::script {

// What math.random and print work on. It must outlive the interpreter's use.
struct Sandbox {
  std::uint64_t seed = 0;
  std::uint64_t draws = 0;
  std::vector<std::string> printed;
};

// Pushes a new table of those globals.
void push_builtins(lua_State* lua, Sandbox& sandbox);

// Replaces the table at the top of the stack with a view of it that cannot be changed.
void make_read_only(lua_State* lua);

}  // namespace redoubt::script
