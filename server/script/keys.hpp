// The order in which tables are walked. Lua's own depends on addresses, and so differs between
// runs.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

struct lua_State;

namespace redoubt::script {

// Numbers come first, from the lowest, then strings by their bytes, then false and true.
struct Key {
  enum class Type : std::uint8_t { number, string, boolean };

  Type type = Type::number;
  double number = 0;
  bool is_integer = false;
  std::int64_t integer = 0;  // also a boolean's value
  std::string_view text;     // valid while its table has the key

  [[nodiscard]] static bool is_at(lua_State* lua, int index);
  // Throws for any other type of value.
  [[nodiscard]] static Key at(lua_State* lua, int index);
  void push(lua_State* lua) const;
  // As it would follow a table's name: `.name` or `[3]`.
  [[nodiscard]] std::string as_index() const;

  auto operator<=>(const Key&) const = default;
};

// Both are charged to the budget. The order of the first must not reach the script.
[[nodiscard]] std::vector<Key> unsorted_keys(lua_State* lua, int table,
                                             double instructions_per_key);
[[nodiscard]] std::vector<Key> sorted_keys(lua_State* lua, int table);

}  // namespace redoubt::script
