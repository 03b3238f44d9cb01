// Everything that a script's hooks can reach outside `storage`: its globals, the locals of its top
// level, and the tables in them. A restored match gets these by running the top level again, so
// they must stay as that left them.
#pragma once

#include <cstddef>
#include <string>
#include <unordered_set>
#include <vector>

#include "server/script/storage.hpp"

namespace redoubt::script {

class Constants {
 public:
  // Records the value at the top of the stack and all that it reaches, and pops it.
  void add(lua_State* lua, std::string name);
  // Throws if one of them is also in `storage`, since the two would part after this tick.
  void refuse_shared_tables(const EncodedStorage& storage) const;
  // Throws, naming the variable, if any has changed since.
  void check(lua_State* lua) const;

 private:
  // A table and its entries, or a function and its upvalues.
  struct Object {
    int original = 0;  // these two are references in the registry
    int copy = 0;
    std::string name;
    int line = 0;  // of the nearest function that uses it
    const void* address = nullptr;
    std::size_t size = 0;
  };

  void enqueue(lua_State* lua, std::string name, int line);
  void copy_table(lua_State* lua, Object& object);
  void copy_upvalues(lua_State* lua, Object& object);
  void count_value(lua_State* lua);
  static void check_table(lua_State* lua, const Object& object);
  static void check_upvalues(lua_State* lua, const Object& object);

  std::vector<Object> objects_;
  std::vector<Object> waiting_;  // not copied yet
  std::unordered_set<const void*> seen_;
  std::size_t values_ = 0;
};

}  // namespace redoubt::script
