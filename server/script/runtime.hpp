// One match's Lua script. The engine owns the sandbox, the budgets, `storage` and timers, and a
// game adds its events and calls. docs/modding.md describes it for modders.
//
// The interpreter is only a cache: each run builds `storage` anew from the State's bytes, and fails
// if anything else has changed. So a match that is restored goes on exactly as one that was not.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/script/arguments.hpp"
#include "server/script/state.hpp"
#include "server/script/value.hpp"
#include "shared/core/result.hpp"

namespace redoubt::script {

struct Source {
  std::string name;  // of the file, for errors
  std::string text;
};

// What a game offers.
struct Interface {
  // `script.on_NAME(hook)`, or `script.on_NAME(subject, hook)` for only those about one subject.
  struct Event {
    std::string name;
    bool has_subject = false;
    std::vector<std::string> subjects;  // empty if the script makes up their names
  };
  // `game.NAME{ KEY = ... }`
  struct Call {
    std::string name;
    std::vector<std::string> keys;
  };

  std::vector<Event> events;
  std::vector<Call> calls;
};

struct Event {
  std::string_view name;
  std::string subject;
  Value data;
};

// Carries out the call at that position of Interface::calls.
using HandleCall = std::function<Value(std::size_t call, const Arguments& arguments)>;

// One thread at a time may use it.
class Runtime {
 public:
  // Runs the top level. `cpu_seconds` is for tests, and is otherwise this thread's own clock.
  [[nodiscard]] static Result<Runtime> load(const Source& source, Interface offered,
                                            std::uint64_t seed,
                                            std::function<double()> cpu_seconds = {});
  Runtime(Runtime&&) noexcept;
  Runtime& operator=(Runtime&&) noexcept;
  ~Runtime();

  // As the top level left it.
  [[nodiscard]] const State& initial_state() const;
  [[nodiscard]] bool has_hook(std::string_view event, std::string_view subject = {}) const;
  [[nodiscard]] static bool has_due_timer(const State& state, Tick now);

  // Runs the hooks of the events in order, and then those of the timers that are due. An error
  // names the file and line; after one, neither the state nor the runtime may be used again.
  [[nodiscard]] Result<> run(State& state, Tick now, std::span<const Event> events,
                             const HandleCall& handle_call);

  // For a call that ends the match: the hook that made it is the last of this run.
  void skip_remaining_hooks();

  // What was printed since the last call.
  [[nodiscard]] std::vector<std::string> take_printed();

 private:
  struct Parts;
  explicit Runtime(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace redoubt::script
