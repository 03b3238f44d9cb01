// A script under a game with one event, `tick`, and one call, `game.say`.
#pragma once

#include <gmock/gmock.h>

#include "server/script/runtime.hpp"

namespace redoubt::script {

struct TestScript {
  // Its clock stands still, unless one is given.
  explicit TestScript(
      const std::string& text, std::uint64_t seed = 1,
      std::function<double()> clock = [] { return 0.0; })
      : runtime(Runtime::load({"test.lua", text},
                              {.events = {{"tick"}, {"death", true, {"soldier", "tank"}}},
                               .calls = {{"say", {"text", "times"}}}},
                              seed, std::move(clock))) {
    if (runtime) state = runtime->initial_state();
  }

  // Returns the error, or nothing.
  std::string raise(const Event& event = {"tick"}) {
    if (!runtime) return runtime.error().message();
    const Result<> ran = runtime->run(state, ++now, {&event, 1}, [&](auto, const Arguments& call) {
      said.insert(said.end(), call.integer("times", {0, 9}, 1), call.text("text", 200));
      return Value(Record{{"lines", said.size()}});
    });
    return ran ? "" : ran.error().message();
  }

  Result<Runtime> runtime;
  State state;
  Tick now = 0;
  std::vector<std::string> said;
};

// The code starts on line 1.
inline std::string in_hook(const std::string& code) {
  return "script.on_tick(function() " + code + "\nend)";
}

inline std::string error_in(const std::string& code) { return TestScript(in_hook(code)).raise(); }

// The value as text, or the error.
inline std::string value_of(const std::string& expression, const std::string& before = "") {
  TestScript test(in_hook(before + " game.say(tostring(" + expression + "))"));
  const std::string error = test.raise();
  return error.empty() ? test.said.at(0) : error;
}

}  // namespace redoubt::script
