// The script boundary: any text as a script, any arguments to the game's calls, and any bytes as
// the saved `storage`.
#include <fmt/format.h>

#include <array>

#include "server/games/defense/bundled_rules.hpp"
#include "server/games/defense/script/calls.hpp"
#include "shared/core/check.hpp"
#include "shared/core/text.hpp"
#include "tests/fuzz/small_match.hpp"
#include "tests/fuzz/target.hpp"

namespace redoubt::fuzz {
namespace {

using defense::Game;

constexpr Tick kScriptedTicks = 32;

// The kinds of `brood`, and ten waves that begin within the first second.
defense::Setup setup_with(std::string_view lua) {
  static const defense::Rules kRules = [] {
    defense::Rules rules = defense::load_rules("brood").value();
    rules.waves.assign(10, {.groups = {{0, 1}}});
    for (std::size_t i = 0; i < rules.waves.size(); ++i)
      rules.waves[i].start_s = 0.1F * static_cast<float>(i + 1);
    rules.structures[0].damage = 1000;
    rules.structures[0].range_m = 64;
    return rules;
  }();
  auto rules = std::make_shared<defense::Rules>(kRules);
  rules->script = {"fuzz.lua", std::string(lua)};
  return {defense::baked_of(small_level()), std::move(rules)};
}

void play_tick(Game& game) {
  const std::array<defense::Command, 5> commands{{{0, 0, defense::Join{}},
                                                  {0, 0, defense::Build{0, {3, 1}}},
                                                  {0, 0, defense::Start{}},
                                                  {0, 0, defense::Choose{1, 1}},
                                                  {0, 0, defense::Upgrade{1}}}};
  const Tick tick = game.state().progress.tick;
  game.tick(tick < commands.size() ? std::span(&commands.at(tick), 1)
                                   : std::span<const defense::Command>(),
            engine::kSerial);
}

// A game that is restored half way must agree with one that is not, even in failing.
bool read_script(std::string_view lua) {
  constexpr std::uint64_t kManyEnemies = 2000;
  const defense::Setup setup = setup_with(lua);
  Game game(setup);
  std::optional<Game> restored;
  const defense::Display& display = game.state().mode.display;
  for (Tick tick = 0; tick < kScriptedTicks && game.state().totals.spawned < kManyEnemies; ++tick) {
    if (tick == 3) {
      const auto saved = defense::decode_checkpoint(defense::encode(game.save()));
      REDOUBT_CHECK(restored.emplace(setup).restore(saved.value()).has_value());
    }
    play_tick(game);
    if (restored) play_tick(*restored);
    if (game.state().progress.over()) break;
  }
  const std::string& error = display.failure.message;
  REDOUBT_CHECK(printable(error) == error && error.starts_with("fuzz.lua") == display.failed);
  REDOUBT_CHECK(defense::fits(game.state().mode, *setup.rules));
  if (!restored) return !display.failed;
  // The clock alone may stop one and not the other.
  const auto timed_out = [](const Game& each) {
    return each.state().mode.display.failure.message.ends_with(" s in one tick");
  };
  REDOUBT_CHECK(timed_out(game) || timed_out(*restored) ||
                game.state_hash() == restored->state_hash());
  return !display.failed;
}

// Each piece makes one call, with any of its keys and mostly fitting values.
bool read_calls(std::string_view bytes) {
  static constexpr std::array kValues{"nil",
                                      "1",
                                      "2",
                                      "0.5",
                                      "'mite'",
                                      "'brute'",
                                      "'tank'",
                                      "'flyer'",
                                      "'gun'",
                                      "'a'",
                                      "true",
                                      "e",
                                      "{ x = 20, z = 9 }",
                                      "{ x = -1e5, z = 1e5, y = 1e5 }",
                                      "{ mite = 9, flyer = 2 }",
                                      "0",
                                      "-1",
                                      "{ { title = 'a' }, { title = 'b', text = '<b>' } }",
                                      "16",
                                      "64",
                                      "100",
                                      "255",
                                      "1000",
                                      "1e6",
                                      "-1e6",
                                      "0.01",
                                      "0/0",
                                      "1/0",
                                      "math.mininteger",
                                      "'#00ff00'",
                                      "'\\0'",
                                      "{}",
                                      "print",
                                      "false"};
  static constexpr std::array kHooks{"start", "init", "deaths", "wave", "choice", "area", "build"};
  std::string lua;
  for (std::string_view choices : pieces_of(bytes)) {
    const auto pick = [&](const auto& list) -> const auto& {
      return list[take<std::uint8_t>(choices) % list.size()];
    };
    const char* hook = pick(kHooks);
    const defense::Call& call = pick(defense::script_calls());
    lua += fmt::format("script.on_{}(function(e) pcall(game.{}", hook, call.name);
    if (!call.keys.empty()) lua += ", { ";
    for (const std::string& key : call.keys) lua += fmt::format("{} = {}, ", key, pick(kValues));
    lua += call.keys.empty() ? ") end)\n" : "}) end)\n";
  }
  return read_script(lua);
}

// With no game, which is far quicker. In each tick a new interpreter must agree with the old.
bool read_sandboxed(std::string_view lua) {
  const auto load = [lua] {
    return script::Runtime::load({"fuzz.lua", std::string(lua)}, {}, 1, [] { return 0.0; });
  };
  Result<script::Runtime> kept = load();
  if (!accepted(kept)) return false;
  script::State state = kept->initial_state();
  std::ignore = kept->take_printed();
  for (const Tick now : {10, 20}) {
    script::Runtime fresh = load().value();
    script::State copy = state;
    std::ignore = fresh.take_printed();
    const bool ran = accepted(kept->run(state, now, {}, {}));
    REDOUBT_CHECK(fresh.run(copy, now, {}, {}).has_value() == ran);
    if (!ran) return false;
    REDOUBT_CHECK(copy.storage == state.storage && copy.draws == state.draws &&
                  fresh.take_printed() == kept->take_printed());
  }
  return true;
}

Result<script::Runtime> storage_walker() {
  return script::Runtime::load({"fuzz.lua", R"(
    storage = { 1, 2.5, "three", [true] = false, inner = { {} } }
    storage.again = storage.inner
    script.on_tick(function() for _ in pairs(storage) do end end))"},
                               {.events = {{"tick"}}}, 1);
}

// Whatever loads is saved in a form that loads again, unchanged.
bool read_storage(std::string_view bytes) {
  script::Runtime runtime = storage_walker().value();
  script::State state{copy_of(bytes)};
  const std::array<script::Event, 1> events{{{"tick"}}};
  if (!accepted(runtime.run(state, 1, events, {}))) return false;
  const std::vector<std::uint8_t> saved = state.storage;
  REDOUBT_CHECK(runtime.run(state, 2, events, {}).has_value() && state.storage == saved);
  return true;
}

}  // namespace

std::vector<Reader> readers() {
  const std::string rules = "server/games/defense/rules/";
  return {{"script",
           Form::text,
           read_script,
           {fixture(rules + "brood.lua"), fixture(rules + "draft.lua"),
            fixture(rules + "outposts.lua"), fixture("tests/fuzz/seeds/libraries.lua")}},
          {"sandbox", Form::text, read_sandboxed, {fixture("tests/fuzz/seeds/libraries.lua")}},
          {"calls", Form::binary, read_calls, {noise(1, 12, 10), noise(2, 40, 10)}},
          {"storage",
           Form::binary,
           read_storage,
           {as_string(storage_walker().value().initial_state().storage)}}};
}

}  // namespace redoubt::fuzz
