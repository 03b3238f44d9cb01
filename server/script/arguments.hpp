// The strict reader of what a script passes to a call: one table of named values.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/script/error.hpp"
#include "shared/core/toml_table.hpp"

struct lua_State;

namespace redoubt::script {

// Valid until the call returns. A getter throws ScriptError for a value of the wrong type or range,
// so read every one before changing anything. Without a fallback, the key is required.
class Arguments {
 public:
  using Keys = std::span<const std::string>;

  // Reads a C function's arguments. One value that is no table stands for the first key.
  [[nodiscard]] static Arguments of_call(lua_State* lua, std::string name, Keys keys);

  [[nodiscard]] bool has(const char* key) const;
  [[nodiscard]] float number(const char* key, Range range,
                             std::optional<float> fallback = {}) const;
  [[nodiscard]] bool flag(const char* key, std::optional<bool> fallback = {}) const;
  // One line of printable UTF-8.
  [[nodiscard]] std::string text(const char* key, std::size_t max_bytes,
                                 std::optional<std::string_view> fallback = {}) const;
  // The position of the value among the names.
  [[nodiscard]] std::size_t choice(const char* key, Keys names) const;

  template <std::integral Integer = int>
  [[nodiscard]] Integer integer(const char* key, Range range,
                                std::optional<std::int64_t> fallback = {}) const {
    return static_cast<Integer>(wide_integer(key, range, fallback));
  }

  // With no keys given, it may have any.
  [[nodiscard]] Arguments table(const char* key, Keys keys = {}) const;
  [[nodiscard]] std::vector<Arguments> tables(const char* key, Range count, Keys keys) const;

  // Counts the call's own work against the script's budget. Call it before the work.
  void charge(std::size_t instructions) const;
  [[noreturn]] void reject(std::string_view cause) const;

 private:
  // The table is at the top of the stack.
  Arguments(lua_State* lua, std::string name, Keys keys);

  // Pushes the value, unless it is absent and may be. Returns whether it did.
  bool push(const char* key, int type, bool is_optional) const;
  [[nodiscard]] std::int64_t wide_integer(const char* key, Range range,
                                          std::optional<std::int64_t> fallback) const;
  [[nodiscard]] double pop_number(const char* key, Range range) const;

  lua_State* lua_;
  int index_;
  std::string name_;  // "game.spawn"
};

}  // namespace redoubt::script
