// Counts what a script uses in one tick, and stops it for good once that is too much.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

struct lua_State;
struct lua_Debug;  // NOLINT(readability-identifier-naming): Lua's own name

namespace redoubt::script {

// It owns the interpreter, whose allocator it is.
class Budget {
 public:
  struct Overrun {
    std::string cause;
    int line = 0;
  };

  explicit Budget(std::function<double()> cpu_seconds);
  Budget(const Budget&) = delete;
  Budget& operator=(const Budget&) = delete;
  ~Budget();

  [[nodiscard]] static Budget& of(lua_State* lua);
  [[nodiscard]] lua_State* lua() const { return lua_; }

  void start_tick();
  // Counts instructions and memory from nothing again, for the engine's own work before or after
  // the script's. The tick's clock runs on.
  void renew_counts();
  // For work that is done outside Lua's instructions. Call it first: it throws if the work would be
  // too much. `what` names that work in the error.
  void charge(double instructions, const char* what = nullptr);
  // Once there is one, every instruction raises an error, so pcall cannot carry on.
  [[nodiscard]] std::optional<Overrun> overrun() const;

 private:
  enum class Limit : unsigned char { none, instructions, memory, string, time };

  static void* allocate(void* self, void* block, std::size_t old_size, std::size_t size);
  static void on_instructions(lua_State* lua, lua_Debug* frame);
  void count(double instructions);
  void exceed(Limit limit);

  std::function<double()> cpu_seconds_;
  std::optional<double> started_s_;
  double instructions_ = 0;
  double instructions_at_clock_ = 0;  // when it was last read
  std::size_t allocated_bytes_ = 0;
  Limit exceeded_ = Limit::none;
  const char* exceeded_by_ = nullptr;
  int exceeded_at_line_ = 0;
  lua_State* lua_ = nullptr;
};

}  // namespace redoubt::script
