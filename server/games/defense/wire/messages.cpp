#include "server/games/defense/wire/messages.hpp"

#include <bitset>
#include <string>
#include <vector>

#include "protocol/finish.hpp"
#include "server/games/defense/wire/to_wire.hpp"
#include "shared/core/check.hpp"

namespace redoubt::defense {

// Spelled out, so that the game's list can change while the wire's numbers never do.
wire::Refusal to_wire(Refusal refusal) {
  using enum Refusal;
  // clang-format off
  switch (refusal) {
    case none:              return wire::Refusal::Accepted;
    case not_a_player:      return wire::Refusal::NotAPlayer;
    case match_over:        return wire::Refusal::MatchOver;
    case already_started:   return wire::Refusal::AlreadyStarted;
    case unknown_kind:      return wire::Refusal::UnknownKind;
    case off_the_map:       return wire::Refusal::OffTheMap;
    case bad_ground:        return wire::Refusal::BadGround;
    case near_the_base:
    case near_a_spawn:
    case no_build_area:     return wire::Refusal::ReservedGround;
    case occupied:          return wire::Refusal::Occupied;
    case starting_credits:
    case too_few_credits:   return wire::Refusal::TooFewCredits;
    case would_seal_base:   return wire::Refusal::WouldSealBase;
    case no_such_structure: return wire::Refusal::NoSuchStructure;
    case not_the_owner:     return wire::Refusal::NotTheOwner;
    case fully_upgraded:    return wire::Refusal::FullyUpgraded;
    case no_such_player:    return wire::Refusal::NoSuchPlayer;
    case no_wave_to_call:   return wire::Refusal::NoWaveToCall;
    case wave_overdue:      return wire::Refusal::WaveOverdue;
    case no_such_choice:    return wire::Refusal::NoSuchChoice;
  }
  // clang-format on
  fail_check("the refusal has a number on the wire", __FILE__, __LINE__);
}

std::optional<Refusal> cause_of(wire::Refusal code) {
  std::vector<Refusal> causes;
  for (int i = 0; i <= static_cast<int>(Refusal::no_such_choice); ++i) {
    if (to_wire(static_cast<Refusal>(i)) == code) causes.push_back(static_cast<Refusal>(i));
  }
  return causes.size() == 1 ? std::optional(causes.front()) : std::nullopt;
}

stream::MapInfo map_info(const Level& level) {
  stream::MapInfo map{.name = level.name,
                      .terrain = level.terrain,
                      .dressing = level.dressing,
                      .base = level.base,
                      .base_radius_m = kBaseRadiusM,
                      .spawn_radius_m = kSpawnRadiusM};
  for (const Spawn& spawn : level.spawns) map.spawns.push_back(spawn.at);
  return map;
}

flatbuffers::Offset<wire::RulesInfo> write_rules(flatbuffers::FlatBufferBuilder& builder,
                                                 const Rules& rules, Difficulty difficulty) {
  std::vector<float> starts;
  starts.reserve(rules.waves.size());
  for (const Wave& wave : rules.waves) starts.push_back(wave.start_s);
  std::vector<flatbuffers::Offset<wire::EnemyKind>> enemies;
  enemies.reserve(rules.enemies.size());
  for (const EnemyKind& kind : rules.enemies) {
    enemies.push_back(wire::CreateEnemyKindDirect(builder, kind.name.c_str(), to_wire(kind.gait),
                                                  kind.model.c_str(), kind.hint.c_str(), kind.size,
                                                  kind.colour));
  }
  std::vector<flatbuffers::Offset<wire::StructureKind>> structures;
  structures.reserve(rules.structures.size());
  for (const StructureKind& kind : rules.structures) {
    const wire::Boost aura = to_wire(kind.aura);
    structures.push_back(wire::CreateStructureKindDirect(
        builder, kind.name.c_str(), kind.cost, kind.height_m, to_wire(kind.weapon), kind.damage,
        kind.range_m, kind.min_range_m, kind.reload_s, kind.blast_radius_m, kind.model.c_str(),
        kind.hint.c_str(), to_wire(kind.targets), kind.level,
        kind.upgrades.empty() ? kNoKind : kind.upgrades.front(), kind.worth(), kind.slow,
        &kind.upgrades, kind.aura_radius_m, kind.has_aura() ? &aura : nullptr, kind.blocks_fire));
  }
  return wire::CreateRulesInfoDirect(builder, rules.name.c_str(), rules.duration_s,
                                     rules.base_health, &starts, &enemies, &structures,
                                     to_wire(rules.goal), to_wire(difficulty), rules.refund_share);
}

flatbuffers::Offset<wire::Mode> write_mode(flatbuffers::FlatBufferBuilder& builder,
                                           const Display& display) {
  std::vector<flatbuffers::Offset<wire::Objective>> objectives;
  objectives.reserve(display.objectives.size());
  for (const Objective& each : display.objectives)
    objectives.push_back(wire::CreateObjectiveDirect(builder, each.text.c_str(), each.progress));

  std::vector<flatbuffers::Offset<wire::Area>> areas;
  for (const WatchedArea& each : display.areas) {
    if (each.label.empty()) continue;
    const wire::Vec3 at = stream::to_wire(each.centre);
    areas.push_back(
        wire::CreateAreaDirect(builder, each.label.c_str(), &at, each.radius_m, each.colour));
  }

  // A seat sees its choices one at a time.
  std::vector<flatbuffers::Offset<wire::Choice>> choices;
  std::bitset<kMaxPlayers> asked;
  for (const Choice& each : display.choices) {
    if (asked[each.player]) continue;
    asked.set(each.player);
    std::vector<flatbuffers::Offset<wire::Option>> options;
    options.reserve(each.options.size());
    for (const auto& [title, text] : each.options)
      options.push_back(wire::CreateOptionDirect(builder, title.c_str(), text.c_str()));
    choices.push_back(wire::CreateChoiceDirect(builder, each.id, each.player, each.prompt.c_str(),
                                               &options, each.expires));
  }
  const std::string& ending = display.failed ? display.failure.message : display.ending;
  return wire::CreateModeDirect(builder, &objectives, &areas, &choices, ending.c_str(),
                                display.failed);
}

stream::SharedMessage make_survey(std::uint32_t sequence, const Survey& survey) {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<flatbuffers::Offset<wire::Route>> routes;
  std::vector<wire::Vec3> points;
  for (const Route& route : survey.routes) {
    points.clear();
    for (const Vec3 point : route.points) points.push_back(stream::to_wire(point));
    routes.push_back(wire::CreateRouteDirect(builder, &points, route.length_m));
  }
  const std::vector<std::uint8_t> accepted(survey.accepted.begin(), survey.accepted.end());
  return wire::finish_server_message(
      builder, wire::CreateSurveyDirect(builder, sequence, to_wire(survey.refusal),
                                        std::string(explain(survey.refusal)).c_str(), &routes,
                                        accepted.empty() ? nullptr : &accepted));
}

}  // namespace redoubt::defense
