#include "server/script/runtime.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "server/script/budget.hpp"
#include "server/script/constants.hpp"
#include "server/script/keys.hpp"
#include "server/script/length.hpp"
#include "server/script/limits.hpp"
#include "server/script/lua.hpp"
#include "server/script/sandbox.hpp"
#include "server/script/storage.hpp"
#include "server/script/timers.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/usage.hpp"

namespace redoubt::script {
namespace {

constexpr std::string_view kTimerEvent = "timer";
constexpr std::size_t kInstructionsPerCall = 100;
constexpr std::size_t kMaxErrorBytes = 300;

struct Hook {
  std::string event;
  std::string subject;  // empty for all
  int function = 0;     // a reference in the registry
  int line = 0;

  [[nodiscard]] bool handles(std::string_view name, std::string_view about) const {
    return event == name && (subject.empty() || subject == about);
  }
};

bool begins_with_line(std::string_view error) {
  return error.starts_with(fmt::format("{}:", kChunk));
}

// The message handler. It makes every error a string that begins with a line.
int add_line(lua_State* lua) {
  if (begins_with_line(text_at(lua, 1))) return 1;
  const char* cause =
      lua_isstring(lua, 1) != 0 ? lua_tostring(lua, 1) : "error() was given no text";
  lua_pushfstring(lua, "%s:%d: %s", kChunk, current_line(lua), cause);
  return 1;
}

template <class Step>
int call_step(lua_State* lua) {
  (*static_cast<Step*>(lua_touserdata(lua, 1)))();
  return 0;
}

int refuse_global(lua_State* lua) {
  throw ScriptError(fmt::format(
      "the global {} cannot be set in a hook, since only `storage` is saved with a match; keep it "
      "there, or make it local to the hook",
      quote(text_at(lua, 2))));
}

}  // namespace

struct Runtime::Parts {
  Parts(std::string name, Interface game, std::uint64_t seed, std::function<double()> cpu_seconds)
      : file(std::move(name)),
        offered(std::move(game)),
        sandbox{seed},
        budget(cpu_seconds ? std::move(cpu_seconds) : platform::thread_cpu_s) {
    offered.events.push_back({std::string(kTimerEvent), true});
  }

  // The functions that a script calls have this object and a position as their upvalues.
  static Parts& of(lua_State* lua) {
    return *static_cast<Parts*>(lua_touserdata(lua, lua_upvalueindex(1)));
  }
  static std::size_t position_of(lua_State* lua) { return lua_tointeger(lua, lua_upvalueindex(2)); }

  void set_function(const std::string& name, lua_CFunction function, std::size_t position = 0) {
    lua_pushlightuserdata(lua, this);
    lua_pushinteger(lua, static_cast<lua_Integer>(position));
    lua_pushcclosure(lua, function, 2);
    lua_setfield(lua, -2, name.c_str());
  }

  static int add_hook(lua_State* lua) {
    Parts& parts = of(lua);
    const Interface::Event& event = parts.offered.events[position_of(lua)];
    const auto refuse = [&](std::string_view cause) {
      throw ScriptError(fmt::format("script.on_{}: {}", event.name, cause));
    };
    if (parts.handle_call != nullptr) refuse("hooks are set at the top level, not in other hooks");
    if (parts.hooks.size() >= kMaxHooks) refuse(fmt::format("there can be {} hooks", kMaxHooks));
    const std::string subject(event.has_subject ? text_at(lua, 1) : "");
    if (lua_gettop(lua) != (subject.empty() ? 1 : 2) || !lua_isfunction(lua, -1))
      refuse(event.has_subject ? "give a function, or a name and a function" : "give a function");
    if (!subject.empty() && !event.subjects.empty() &&
        std::ranges::count(event.subjects, subject) == 0)
      refuse(fmt::format("unknown kind {}; {}", quote(subject), suggest(subject, event.subjects)));
    const int line = first_line_of(lua, -1);
    parts.hooks.push_back({event.name, subject, luaL_ref(lua, LUA_REGISTRYINDEX), line});
    return 0;
  }

  static int call_game(lua_State* lua) {
    Parts& parts = of(lua);
    const Interface::Call& call = parts.offered.calls[position_of(lua)];
    if (parts.handle_call == nullptr) {
      throw ScriptError(
          fmt::format("game.{} works only in a hook, such as script.on_init", call.name));
    }
    parts.budget.charge(kInstructionsPerCall);
    (*parts.handle_call)(position_of(lua), Arguments::of_call(lua, "game." + call.name, call.keys))
        .push(lua);
    return 1;
  }

  static int call_set_timer(lua_State* lua) {
    static const std::vector<std::string> kKeys{"name", "after_s", "every_s"};
    Parts& parts = of(lua);
    parts.budget.charge(kInstructionsPerCall);
    set_timer(parts.state->timers, parts.now, Arguments::of_call(lua, "script.set_timer", kKeys));
    return 0;
  }

  static int call_cancel_timer(lua_State* lua) {
    static const std::vector<std::string> kKeys{"name"};
    Parts& parts = of(lua);
    parts.budget.charge(kInstructionsPerCall);
    cancel_timer(parts.state->timers, Arguments::of_call(lua, "script.cancel_timer", kKeys));
    return 0;
  }

  // The script's environment starts with `storage`, and finds the rest through its metatable.
  void make_environment() {
    lua_newtable(lua);
    lua_newtable(lua);
    lua_setfield(lua, -2, "storage");
    lua_newtable(lua);
    push_builtins(lua, sandbox);

    lua_newtable(lua);
    for (std::size_t i = 0; i < offered.events.size(); ++i)
      set_function("on_" + offered.events[i].name, protect<add_hook>, i);
    set_function("set_timer", protect<call_set_timer>);
    set_function("cancel_timer", protect<call_cancel_timer>);
    make_read_only(lua);
    lua_setfield(lua, -2, "script");

    lua_newtable(lua);
    for (std::size_t i = 0; i < offered.calls.size(); ++i)
      set_function(offered.calls[i].name, protect<call_game>, i);
    make_read_only(lua);
    lua_setfield(lua, -2, "game");

    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    environment = luaL_ref(lua, LUA_REGISTRYINDEX);
  }

  // Moves the script's own globals behind the metatable too, so that setting one is an error at its
  // own line, and records all that the hooks can reach.
  void freeze() {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, environment);
    const int globals = lua_gettop(lua);
    lua_getmetatable(lua, globals);
    lua_pushcfunction(lua, protect<refuse_global>);
    lua_setfield(lua, -2, "__newindex");
    lua_getfield(lua, -1, "__index");
    std::vector<Key> names = sorted_keys(lua, globals);
    std::erase_if(names, [](const Key& name) { return name.text == "storage"; });
    // The keys themselves move, since `names` points into them.
    for (lua_pushnil(lua); lua_next(lua, globals) != 0; lua_pop(lua, 1)) {
      budget.charge(4);
      if (text_at(lua, -2) == "storage") continue;
      lua_pushvalue(lua, -2);
      lua_pushvalue(lua, -2);
      lua_rawset(lua, -5);
      lua_pushvalue(lua, -2);
      lua_pushnil(lua);
      lua_rawset(lua, globals);
    }
    lua_pushvalue(lua, globals);
    constants.add(lua, "_ENV");
    for (const Hook& hook : hooks) {
      lua_rawgeti(lua, LUA_REGISTRYINDEX, hook.function);
      constants.add(lua, "a hook");
    }
    for (const Key& name : names) {
      name.push(lua);
      lua_rawget(lua, -2);
      constants.add(lua, printable(name.text));
    }
  }

  void load_storage() const {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, environment);
    decode_storage(lua, state->storage);
    lua_setfield(lua, -2, "storage");
  }

  // The table stays on the stack.
  EncodedStorage save_storage() {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, environment);
    lua_getfield(lua, -1, "storage");
    EncodedStorage saved = encode_storage(lua);
    state->storage = saved.bytes;
    state->draws = sandbox.draws;
    lua_pushboolean(lua, 0);
    lua_setfield(lua, -3, "storage");
    return saved;
  }

  // Runs one step in protected mode. A step that calls the script must have no C++ objects.
  template <class Step>
  Result<> attempt(Step step) {
    lua_settop(lua, 0);
    lua_pushcfunction(lua, add_line);
    lua_pushcfunction(lua, protect<call_step<Step>>);
    lua_pushlightuserdata(lua, &step);
    const int status = lua_pcall(lua, 1, 0, 1);
    if (const std::optional<Budget::Overrun> overrun = budget.overrun())
      return error_at(overrun->line, overrun->cause);
    if (status == LUA_OK) return {};

    const std::string_view message = text_at(lua, -1);
    const std::size_t end = message.find(": ");
    if (!begins_with_line(message) || end == std::string_view::npos) return error_at(0, message);
    const std::string_view place = message.substr(0, end);
    const auto line = parse_integer(place.substr(place.find(':') + 1));
    return error_at(static_cast<int>(line.value_or(0)), message.substr(end + 2));
  }

  // What is found after the hooks have run is put down to the last of them.
  [[nodiscard]] tl::unexpected<Error> error_at(int line, std::string_view cause) const {
    return fail(place_of(file, line > 0 ? line : last_hook_line),
                printable(cause.substr(0, kMaxErrorBytes)));
  }

  void compile(std::string_view text) const {
    if (luaL_loadbufferx(lua, text.data(), text.size(), kChunkName, "t") != LUA_OK) lua_error(lua);
  }

  // The text is first compiled as written, so that a syntax error quotes the modder's own words.
  Result<> run_top_level(std::string_view text) {
    budget.start_tick();
    state = &initial_state;
    const std::string rewritten = replace_length_operators(text);
    const auto run_chunk = [&] {
      compile(text);
      compile(rewritten);
      lua_rawgeti(lua, LUA_REGISTRYINDEX, environment);
      lua_setupvalue(lua, -2, 1);
      lua_call(lua, 0, 0);
    };
    const auto record_state = [&] {
      budget.renew_counts();
      const EncodedStorage saved = save_storage();
      freeze();
      constants.refuse_shared_tables(saved);
    };
    return attempt([&] { make_environment(); })
        .and_then([&] { return attempt(run_chunk); })
        .and_then([&] { return attempt(record_state); });
  }

  Result<> run_hooks(const Event& event) {
    for (const Hook& hook : hooks) {
      if (skips_hooks || !hook.handles(event.name, event.subject)) continue;
      last_hook_line = std::max(1, hook.line);
      Result<> ran = attempt([&] {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, hook.function);
        event.data.push(lua);
        lua_call(lua, 1, 0);
      });
      if (!ran) return ran;
    }
    return {};
  }

  std::string file;
  Interface offered;
  Sandbox sandbox;
  Budget budget;
  lua_State* lua = budget.lua();
  int environment = 0;  // a reference in the registry
  std::vector<Hook> hooks;
  Constants constants;
  State initial_state;

  // Of the run that is under way. The top level has no handler.
  State* state = nullptr;
  Tick now = 0;
  const HandleCall* handle_call = nullptr;
  int last_hook_line = 1;
  bool skips_hooks = false;
};

Runtime::Runtime(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Runtime::Runtime(Runtime&&) noexcept = default;
Runtime& Runtime::operator=(Runtime&&) noexcept = default;
Runtime::~Runtime() = default;

Result<Runtime> Runtime::load(const Source& source, Interface offered, std::uint64_t seed,
                              std::function<double()> cpu_seconds) {
  if (source.text.size() > kMaxSourceBytes)
    return fail(source.name, fmt::format("a script can be {} KiB long", kMaxSourceBytes >> 10U));
  if (source.text.starts_with(LUA_SIGNATURE))
    return fail(source.name, "this is compiled Lua", "give its source text");
  auto parts =
      std::make_unique<Parts>(source.name, std::move(offered), seed, std::move(cpu_seconds));
  return parts->run_top_level(source.text).map([&] { return Runtime(std::move(parts)); });
}

const State& Runtime::initial_state() const { return parts_->initial_state; }

bool Runtime::has_hook(std::string_view event, std::string_view subject) const {
  return std::ranges::any_of(parts_->hooks,
                             [&](const Hook& hook) { return hook.handles(event, subject); });
}

bool Runtime::has_due_timer(const State& state, Tick now) {
  return std::ranges::any_of(state.timers, [now](const Timer& timer) { return timer.due <= now; });
}

Result<> Runtime::run(State& state, Tick now, std::span<const Event> events,
                      const HandleCall& handle_call) {
  Parts& parts = *parts_;
  parts.state = &state;
  parts.now = now;
  parts.handle_call = &handle_call;
  parts.sandbox.draws = state.draws;
  parts.skips_hooks = false;
  parts.budget.start_tick();
  Result<> ran = parts.attempt([&] { parts.load_storage(); });
  parts.budget.renew_counts();
  for (const Event& event : events) ran = ran.and_then([&] { return parts.run_hooks(event); });
  for (std::optional<std::string> name; ran && (name = take_due_timer(state.timers, now));)
    ran = parts.run_hooks({kTimerEvent, *name, Record{{"name", *name}}});
  return ran.and_then([&] {
    parts.budget.renew_counts();
    return parts.attempt([&] {
      parts.save_storage();
      parts.constants.check(parts.lua);
    });
  });
}

void Runtime::skip_remaining_hooks() { parts_->skips_hooks = true; }

std::vector<std::string> Runtime::take_printed() {
  return std::exchange(parts_->sandbox.printed, {});
}

}  // namespace redoubt::script
