#include "tests/fuzz/small_match.hpp"

#include "tests/fuzz/target.hpp"

namespace redoubt::fuzz {
namespace {

// Mostly under `usual`.
template <class Number>
Number likely(std::string_view& choices, std::uint32_t usual) {
  const std::uint32_t number = choose(choices);
  return static_cast<Number>(number < 0xE0 ? number % usual : number);
}

decltype(defense::Command::action) forge_action(std::string_view& choices) {
  using namespace defense;
  const auto structure = [&] { return likely<EntityId>(choices, 16); };
  switch (choose(choices, 13)) {
    case 0:
      return Join{likely<ParticipantId>(choices, 4)};
    case 1:
      return Start{};
    case 2:
      return Sell{structure()};
    case 3:
      return Upgrade{structure()};
    case 4:
      return SetPriority{structure(), likely<Priority>(choices, 4)};
    case 5:
      return Give{likely<PlayerId>(choices, 3), likely<std::int32_t>(choices, 200)};
    case 6:
      return CallWave{};
    case 7:
      return Leave{};
    case 8:
      return Retract{likely<ParticipantId>(choices, 4)};
    case 9:
      return Vacate{};
    default:
      return Build{likely<KindId>(choices, 4),
                   {likely<int>(choices, 20), likely<int>(choices, 8)},
                   choose(choices, 3) == 0 ? std::optional(take<float>(choices)) : std::nullopt};
  }
}

}  // namespace

terrain::Map small_map() {
  terrain::Map map{.name = "yard", .base = terrain::Marker{{35, 8}}, .spawns = {{{5, 8}}}};
  map.terrain = {.size_m = {40, 16},
                 .ground = {3, 2, 20, {0, 1, 0, 0, 0.5F, 1}},
                 .mesh = {{{12, 1, 1}, {12, 1, 4}, {16, 2, 1}}, {{0, 1, 2}}},
                 .blocks = {{{18, -1, 0}, {22, 4, 4}}, {{18, -1, 12}, {22, 4, 16}}}};
  map.dressing.no_build = {{{24, -9, 0}, {26, 9, 4}}};
  map.dressing.props = {{"tree", {30, 0, 2}, 90, 2}};
  map.dressing.enemy_health = 1.5F;
  return map;
}

store::Origin small_origin() {
  static const std::string kRules = fixture("tests/fuzz/seeds/skirmish.toml");
  return {"abc", 1'700'000'000, "yard", 1, {{"skirmish", kRules}}, 7};
}

const game::Level& small_level() {
  static const auto kLevel = [] {
    SerialFork fork;
    terrain::Map map = small_map();
    return defense::game_type().load_level(map, fork, {}).value();
  }();
  return *kLevel;
}

std::unique_ptr<game::Game> small_game() {
  return small_level().create_game(small_origin().settings()).value();
}

game::Command forge_command(std::string_view& choices) {
  return defense::to_engine({likely<PlayerId>(choices, 3), choose(choices), forge_action(choices)});
}

store::Step forge_step(Tick tick, std::string_view& choices) {
  store::Step step{tick, choose(choices, 7) == 7};
  step.commands.resize(choose(choices, 5));
  for (game::Command& command : step.commands) command = forge_command(choices);
  return step;
}

}  // namespace redoubt::fuzz
