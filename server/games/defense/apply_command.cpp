#include "server/games/defense/apply_command.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "server/games/defense/gifts.hpp"
#include "server/games/defense/sales.hpp"
#include "server/games/defense/seats.hpp"
#include "server/games/defense/shapes.hpp"
#include "server/games/defense/wave_schedule.hpp"

namespace redoubt::defense {
namespace {

// The height of the floor that a structure would stand on. One walkable voxel in the middle of the
// cell is enough, since those are the voxels that its neighbours cannot cover: whatever can be
// walked can be walled off.
std::optional<float> footing(const Level& level, const Build& build) {
  constexpr float kProbeM = nav::kVoxelM / 2;
  const Vec2 centre = centre_of(build.cell);
  const float wanted_y = build.y && std::isfinite(*build.y) ? *build.y : -terrain::kMaxHeightM;
  std::optional<float> best;
  for (const nav::Layer& layer : level.foot_nav->layers[level.grid.at(centre)]) {
    float low = terrain::kMaxHeightM;
    for (const Vec2 probe : {Vec2{-1, -1}, Vec2{1, -1}, Vec2{-1, 1}, Vec2{1, 1}}) {
      const int voxel = layer.voxel_at(centre + probe * kProbeM);
      if (layer.areas[voxel] == nav::kOpen) low = std::min(low, layer.height_of(voxel));
    }
    if (low == terrain::kMaxHeightM) continue;
    if (!best || std::abs(low - wanted_y) < std::abs(*best - wanted_y)) best = low;
  }
  return best;
}

Refusal check_reserved(const Level& level, Vec2 point) {
  const auto within = [point](Vec3 centre, float radius_m) {
    return distance(flat(centre), point) < radius_m + (kCellM / 2);
  };
  const auto covers = [point](const Box& area) {
    return point.x >= area.min.x && point.x <= area.max.x && point.z >= area.min.z &&
           point.z <= area.max.z;
  };
  const auto is_near = [&](const Spawn& spawn) { return within(spawn.at, kSpawnRadiusM); };
  if (within(level.base, kBaseRadiusM)) return Refusal::near_the_base;
  if (std::ranges::any_of(level.spawns, is_near)) return Refusal::near_a_spawn;
  if (std::ranges::any_of(level.dressing.no_build, covers)) return Refusal::no_build_area;
  return Refusal::none;
}

struct CommandHandler : CommandContext {
  CommandResult& result;

  Refusal handle(const Command& command) {
    if (command.player >= kMaxPlayers) return Refusal::not_a_player;
    if (!std::holds_alternative<Join>(command.action)) {
      if (command.player >= players.seats.size()) return Refusal::not_a_player;
      const bool by_the_server = std::holds_alternative<Retract>(command.action) ||
                                 std::holds_alternative<Vacate>(command.action);
      if (!player().seated && !by_the_server) return Refusal::not_a_player;
      if (progress.over()) return Refusal::match_over;
    }
    return std::visit([this](const auto& action) { return carry_out(action); }, command.action);
  }

  [[nodiscard]] Player& player() const { return players.seats[result.player]; }
  [[nodiscard]] Seats seats() const { return {setup, progress, players, structures, bodies}; }

  void report(StructureChange::Kind kind, const Structure& structure) const {
    if (changes != nullptr) changes->list.push_back({kind, structure});
  }

  // To a script, the structures that go with a player who leaves count as sold.
  template <class Change>
  void change_seats(Change change) const {
    const auto before = setup.is_scripted() ? structures.list : std::vector<Structure>();
    change();
    for (const Structure& each : before) {
      if (!std::ranges::binary_search(structures.list, each.id, {}, &Structure::id))
        report(StructureChange::Kind::sold, each);
    }
  }

  Refusal carry_out(Join join) {
    change_seats([&] { seats().join(result.player, join.participant); });
    return Refusal::none;
  }

  Refusal carry_out(Start /*start*/) {
    if (progress.phase != Phase::preparing) return Refusal::already_started;
    change_seats([&] { seats().close_lobby(); });
    progress.phase = Phase::running;
    return Refusal::none;
  }

  Refusal carry_out(const Build& build) {
    const Level& level = *setup.level;
    if (build.kind >= setup.rules->structures.size()) return Refusal::unknown_kind;
    const StructureKind& kind = setup.rules->structures[build.kind];
    if (kind.level > 0) return Refusal::unknown_kind;
    const Vec2 centre = centre_of(build.cell);
    const Vec2 size = level.terrain->size_m;
    if (centre.x < 0 || centre.z < 0 || centre.x >= size.x || centre.z >= size.z)
      return Refusal::off_the_map;
    if (const Refusal why = check_reserved(level, centre); why != Refusal::none) return why;
    const std::optional<float> y = footing(level, build);
    if (!y) return Refusal::bad_ground;

    Structure structure{ids.last + 1, build.kind,  result.player, build.cell,
                        *y,           kind.health, progress.tick, kind.priority};
    const Box box = bounds_of(structure, *setup.rules);
    if (is_occupied(build.cell, box)) return Refusal::occupied;
    if (player().credits < kind.cost) return Refusal::too_few_credits;
    if (!leaves_lanes_open({structure.id, box})) return Refusal::would_seal_base;

    player().pay(kind.cost);
    ++player().built;
    result.structure = structure.id = ids.take();
    structures.list.push_back(structure);
    report(StructureChange::Kind::built, structure);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      if (is_in(box, Role::wreck, i)) bodies.actors[i].health = 0;
    }
    return Refusal::none;
  }

  // Does `change` to a structure that is this player's, or abandoned.
  template <class Change>
  Refusal with_own(EntityId id, Change change) {
    const auto found = std::ranges::find(structures.list, id, &Structure::id);
    if (found == structures.list.end()) return Refusal::no_such_structure;
    if (found->owner != result.player && !found->is_abandoned()) return Refusal::not_the_owner;
    result.structure = id;
    return change(found, setup.rules->structures[found->kind]);
  }

  Refusal carry_out(Sell sell) {
    return with_own(sell.structure, [&](auto structure, const StructureKind& /*kind*/) {
      if (wave_overdue) return Refusal::wave_overdue;
      player().pay(-refund_for(*structure, *setup.rules, progress.phase));
      report(StructureChange::Kind::sold, *structure);
      structures.list.erase(structure);
      return Refusal::none;
    });
  }

  // It also repairs.
  Refusal carry_out(Upgrade upgrade) {
    return with_own(upgrade.structure, [&](auto structure, const StructureKind& kind) {
      if (kind.upgrades.empty()) return Refusal::fully_upgraded;
      const KindId chosen = upgrade.kind == kNoKind ? kind.upgrades.front() : upgrade.kind;
      if (std::ranges::count(kind.upgrades, chosen) == 0) return Refusal::unknown_kind;
      const StructureKind& next = setup.rules->structures[chosen];
      if (player().credits < next.cost) return Refusal::too_few_credits;
      // Upgrading an abandoned structure is a gift to its owner.
      if (structure->is_abandoned()) {
        if (player().giftable() < next.cost) return Refusal::starting_credits;
        give(players, result.player, structure->owner, next.cost, /*in_lobby=*/false);
      }
      players.owner(structure->owner).pay(next.cost);
      structure->kind = chosen;
      structure->health = next.health;
      report(StructureChange::Kind::upgraded, *structure);
      return Refusal::none;
    });
  }

  Refusal carry_out(SetPriority order) {
    return with_own(order.structure, [&](auto structure, const StructureKind& /*kind*/) {
      structure->priority = std::min(order.priority, Priority::weakest);
      return Refusal::none;
    });
  }

  Refusal carry_out(Give gift) {
    if (gift.to >= players.seats.size() || !players.seats[gift.to].seated ||
        gift.to == result.player)
      return Refusal::no_such_player;
    if (gift.participant != kNobody && gift.participant != players.seats[gift.to].holder.id)
      return Refusal::no_such_player;
    if (gift.credits <= 0 || gift.credits > player().credits) return Refusal::too_few_credits;
    if (gift.credits > player().giftable()) return Refusal::starting_credits;
    give(players, result.player, gift.to, gift.credits, seats().in_lobby());
    return Refusal::none;
  }

  Refusal carry_out(CallWave /*call*/) {
    const std::optional<std::int32_t> bonus = call_bonus(*setup.rules, progress);
    if (!bonus || setup.load) return Refusal::no_wave_to_call;
    players.all_earn(*bonus);
    progress.elapsed = wave_number(*setup.rules, progress.wave).value().start;
    return Refusal::none;
  }

  Refusal carry_out(Choose choose) {
    const auto choice = std::ranges::find(choices, choose.choice, &Choice::id);
    if (choice == choices.end() || choice->player != result.player ||
        choice->picked != Choice::kUndecided || choose.option >= choice->options.size())
      return Refusal::no_such_choice;
    choice->picked = choose.option;
    return Refusal::none;
  }

  Refusal carry_out(Leave /*leave*/) {
    player().seated = false;
    return Refusal::none;
  }

  Refusal carry_out(Vacate /*vacate*/) {
    change_seats([&] { seats().vacate(result.player); });
    return Refusal::none;
  }

  Refusal carry_out(Retract retract) {
    const std::optional<PlayerId> owner =
        retract.participant == kNobody ? result.player : players.find(retract.participant);
    if (!owner) return Refusal::no_such_player;
    std::erase_if(structures.list, [&](const Structure& structure) {
      if (structure.owner != *owner) return false;
      players.owner(*owner).pay(-setup.rules->structures[structure.kind].worth());
      report(StructureChange::Kind::sold, structure);
      return true;
    });
    return Refusal::none;
  }

  [[nodiscard]] bool is_in(const Box& box, Role role, std::size_t body) const {
    return bodies.actors[body].role == role && intersect(bodies.actors[body].rest_box, box);
  }

  [[nodiscard]] bool is_occupied(Cell cell, const Box& box) const {
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      if (is_in(box, Role::vehicle, i)) return true;
    }
    return std::ranges::any_of(structures.list, [&](const Structure& other) {
      return other.cell == cell && intersect(bounds_of(other, *setup.rules), box);
    });
  }

  bool leaves_lanes_open(const nav::Obstacle& added) {
    lanes.proposal.clear();
    for (const Structure& structure : structures.list) {
      lanes.proposal.push_back({structure.id, bounds_of(structure, *setup.rules)});
    }
    lanes.proposal.push_back(added);
    return lanes.vehicle.admit(lanes.proposal) && lanes.foot.admit(lanes.proposal);
  }
};

}  // namespace

CommandResult apply_command(const CommandContext& context, const Command& command) {
  CommandResult result{command.player, command.sequence};
  result.refusal = CommandHandler{context, result}.handle(command);
  if (result.refusal != Refusal::none) result.structure = kNoEntity;
  return result;
}

Lanes make_lanes(const Setup& setup) {
  const Level& level = *setup.level;
  const bool has_vehicles =
      std::ranges::count(setup.rules->enemies, Gait::vehicle, &EnemyKind::gait) > 0;
  BySize<std::vector<Vec3>> starts;
  for (const Spawn& spawn : level.spawns) {
    starts.foot.push_back(spawn.at);
    if (has_vehicles && spawn.vehicles_at) starts.vehicle.push_back(*spawn.vehicles_at);
  }
  return {{nav::Lanes(level.foot_nav, level.base, starts.foot),
           nav::Lanes(level.vehicle_nav, level.vehicle_goal, starts.vehicle)}};
}

}  // namespace redoubt::defense
