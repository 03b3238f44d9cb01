#include "server/games/defense/bots/team.hpp"

#include <algorithm>
#include <cmath>

namespace redoubt::defense {
namespace {

constexpr Tick kThinkingTicks = kTicksPerSecond;
constexpr Tick kMazeTicks = 10 * kThinkingTicks;  // how often to repair walls and recheck routes
constexpr std::array kRingRadiiCells{5, 9};
constexpr float kHomeReachM = 45;

// A typical player's relative spending on each type of tower.
float usual_spending_share(const StructureKind& kind) {
  if (kind.weapon == Weapon::none) return kind.has_aura() ? 0.3F : 0;
  if (kind.weapon == Weapon::frost) return 0.35F;
  if (kind.targets == Targets::air) return 0.5F;
  if (kind.weapon == Weapon::gun) return kind.reload_s > 1 ? 1.5F : 0.6F;
  return 1;
}

// The cells of a square ring, with those nearest the gate last.
std::vector<Cell> ring(Cell centre, int radius, Vec2 gate) {
  std::vector<Cell> cells;
  for (int i = -radius; i < radius; ++i) {
    for (const Cell offset :
         {Cell{i, -radius}, Cell{radius, i}, Cell{-i, radius}, Cell{-radius, -i}}) {
      cells.push_back({centre.x + offset.x, centre.z + offset.z});
    }
  }
  std::ranges::stable_sort(cells, {}, [&](Cell cell) {
    return dot(direction(centre_of(cell) - centre_of(centre)), gate);
  });
  return cells;
}

}  // namespace

Team::Team(const Setup& setup, Style style, int players)
    : setup_(setup),
      players_(players),
      random_(setup.seed, static_cast<std::uint64_t>(style)),
      preview_(setup) {
  choose_spending_shares(style);
  if (style == Style::mixed) plan_maze();
  const Vec2 base = flat(setup.level->base);
  for (const Spawn& spawn : setup.level->spawns) {
    for (const float out_m : {4.0F, 10.0F, 16.0F, 22.0F, 28.0F})
      air_route_.push_back(base + direction(flat(spawn.at) - base) * out_m);
  }
}

void Team::choose_spending_shares(Style style) {
  sites_compared_ = 4 + static_cast<int>(random_.below(28));
  towers_before_upgrades_ = 2 + random_.below(3);
  std::vector<std::size_t> killers;
  for (const StructureKind& kind : setup_.rules->structures) {
    if (kind.level > 0) break;
    if (kind.shoots() && kind.targets != Targets::air) killers.push_back(spending_shares_.size());
    spending_shares_.push_back(
        style == Style::mixed ? usual_spending_share(kind) * random_.between(0.4F, 1.6F) : 0);
  }
  if (style == Style::spam && !killers.empty())
    spending_shares_[killers[setup_.seed % killers.size()]] = 1;
}

// The server refuses the walls that would close a ring, which leaves its gate. The outer gate faces
// away from the enemy, and the inner one away from that.
void Team::plan_maze() {
  const Level& level = *setup_.level;
  Vec2 threat = direction(flat(level.spawns.front().at - level.base));
  for (const Spawn& spawn : level.spawns) threat += direction(flat(spawn.at - level.base));
  for (const int radius : kRingRadiiCells) {
    std::ranges::copy(ring(cell_at(flat(level.base)), radius, threat), std::back_inserter(maze_));
    threat = threat * -1;
  }
}

std::span<const Command> Team::next_commands(const Game& game) {
  const State& state = game.state();
  const Tick tick = state.progress.tick;
  commands_.clear();
  if (tick == 0) {
    for (int player = 0; player < players_; ++player) order(static_cast<PlayerId>(player), Join{});
    return commands_;
  }
  if (std::ranges::max(spending_shares_) > 0) {
    if (tick % kMazeTicks == 1) build_maze(state);
    if (tick % kMazeTicks == 2) {
      ground_route_.clear();
      for (const Route& route : preview_.as_it_is(BuildState(state)).routes) {
        for (const Vec3& point : route.points) {
          if (distance(flat(point), flat(setup_.level->base)) < kHomeReachM)
            ground_route_.push_back(flat(point));
        }
      }
    }
    const auto turn = static_cast<int>(tick % kThinkingTicks) - 3;
    if (turn >= 0 && turn < players_) {
      choose(state, static_cast<PlayerId>(turn));
      if (!ground_route_.empty()) spend(state, static_cast<PlayerId>(turn));
    }
  }
  if (tick == kMazeTicks) order(0, Start{});
  return commands_;
}

// One ring at first, so that there is something left for towers. Players take stretches in order,
// since that is the order in which their commands are judged.
void Team::build_maze(const State& state) {
  const auto& kinds = setup_.rules->structures;
  const auto is_wall = [](const StructureKind& kind) {
    return kind.weapon == Weapon::none && !kind.has_aura();
  };
  const auto wall = static_cast<KindId>(std::ranges::find_if(kinds, is_wall) - kinds.begin());
  if (wall == kinds.size()) return;
  const std::size_t inner_ring = std::size_t{8} * kRingRadiiCells[0];
  const std::size_t wanted =
      state.progress.wave < 3 ? std::min(inner_ring, maze_.size()) : maze_.size();
  for (std::size_t i = 0; i < wanted; ++i) {
    if (std::ranges::count(state.structures.list, maze_[i], &Structure::cell) > 0) continue;
    order(static_cast<PlayerId>(i * players_ / wanted),
          Build{wall, maze_[i], setup_.level->base.y});
  }
}

// The tower type furthest below its share of the spending.
KindId Team::most_wanted(const State& state) const {
  const auto& kinds = setup_.rules->structures;
  KindId best = 0;
  float best_fill = nav::kNoRoute;
  for (std::size_t first = 0; first < spending_shares_.size(); ++first) {
    if (spending_shares_[first] == 0) continue;
    std::int64_t worth = kinds[first].cost;
    for (const Structure& structure : state.structures.list) {
      if (setup_.rules->built_as(structure.kind) == first) worth += kinds[structure.kind].worth();
    }
    const float fill = static_cast<float>(worth) / spending_shares_[first];
    if (fill >= best_fill) continue;
    best_fill = fill;
    best = static_cast<KindId>(first);
  }
  return best;
}

void Team::spend(const State& state, PlayerId player) {
  const auto& kinds = setup_.rules->structures;
  const KindId wanted = most_wanted(state);
  std::size_t owned = 0;
  const Structure* lowest = nullptr;
  for (const Structure& structure : state.structures.list) {
    const StructureKind& kind = kinds[structure.kind];
    if (structure.owner != player || setup_.rules->built_as(structure.kind) != wanted) continue;
    ++owned;
    if (!kind.upgrades.empty() && (lowest == nullptr || kind.level < kinds[lowest->kind].level))
      lowest = &structure;
  }
  const WatchedArea* area = kinds[wanted].shoots() ? area_to_hold(state) : nullptr;
  // A little is kept for mending walls.
  const std::int32_t purse = state.players.seats[player].credits - (maze_.empty() ? 0 : 30);
  if (lowest != nullptr && owned >= towers_before_upgrades_ && area == nullptr) {
    const std::vector<KindId>& branches = kinds[lowest->kind].upgrades;
    const KindId branch = branches[(setup_.seed + lowest->id) % branches.size()];
    if (purse >= kinds[branch].cost) order(player, Upgrade{lowest->id, branch});
  } else if (purse >= kinds[wanted].cost) {
    const Cell cell = area != nullptr ? site_in(*area)
                      : kinds[wanted].shoots() || !kinds[wanted].has_aura()
                          ? choose_site(kinds[wanted])
                          : site_among_towers(state, kinds[wanted]);
    order(player, Build{wanted, cell, area != nullptr ? area->centre.y : setup_.level->base.y});
  }
}

// Bots take every area that players are shown as a place to hold, with more towers as waves go by.
const WatchedArea* Team::area_to_hold(const State& state) const {
  const WatchedArea* weakest = nullptr;
  for (const WatchedArea& area : state.mode.display.areas) {
    if (area.label.empty() || area.towers >= 2 + (state.progress.wave / 2)) continue;
    if (weakest == nullptr || area.towers < weakest->towers) weakest = &area;
  }
  return weakest;
}

Cell Team::site_in(const WatchedArea& area) {
  const Vec2 offset{random_.between(-1, 1), random_.between(-1, 1)};
  return cell_at(flat(area.centre) + offset * (area.radius_m * 0.6F));
}

// Picks, from a few cells beside towers, the one with the most worth under its aura.
Cell Team::site_among_towers(const State& state, const StructureKind& kind) {
  const auto& kinds = setup_.rules->structures;
  std::vector<const Structure*> towers;
  for (const Structure& each : state.structures.list) {
    if (kinds[each.kind].shoots()) towers.push_back(&each);
  }
  if (towers.empty()) return choose_site(kind);
  Cell best;
  std::int64_t best_worth = -1;
  for (int i = 0; i < sites_compared_; ++i) {
    const Vec2 offset{random_.between(-1, 1), random_.between(-1, 1)};
    const Structure& beside = *towers[random_.below(static_cast<std::uint32_t>(towers.size()))];
    const Cell cell = cell_at(centre_of(beside.cell) + offset * (kind.aura_radius_m * 0.6F));
    std::int64_t worth = 0;
    for (const Structure* tower : towers) {
      if (distance(centre_of(tower->cell), centre_of(cell)) <= kind.aura_radius_m)
        worth += kinds[tower->kind].worth();
    }
    if (worth <= best_worth) continue;
    best_worth = worth;
    best = cell;
  }
  return best;
}

// They cannot read, so they pick by chance.
void Team::choose(const State& state, PlayerId player) {
  const std::vector<Choice>& choices = state.mode.display.choices;
  const auto choice = std::ranges::find(choices, player, &Choice::player);
  if (choice == choices.end()) return;
  const auto option = random_.below(static_cast<std::uint32_t>(choice->options.size()));
  order(player, Choose{choice->id, static_cast<std::uint8_t>(option)});
}

// Picks, from a few cells beside the route, the one with the most route in range.
Cell Team::choose_site(const StructureKind& kind) {
  const std::vector<Vec2>& route = kind.targets == Targets::air ? air_route_ : ground_route_;
  Cell best;
  std::ptrdiff_t best_cover = -1;
  for (int i = 0; i < sites_compared_; ++i) {
    const Vec2 offset{random_.between(-1, 1), random_.between(-1, 1)};
    const Cell cell = cell_at(route[random_.below(static_cast<std::uint32_t>(route.size()))] +
                              offset * (kind.range_m * 0.7F));
    const auto points_within = [cell](const std::vector<Vec2>& points, float reach_m) {
      return std::ranges::count_if(points, [&](Vec2 point) {
        return length_squared(point - centre_of(cell)) < square(reach_m);
      });
    };
    const std::ptrdiff_t cover =
        points_within(ground_route_, 1.5F * kCellM) > 0
            ? 0
            : points_within(route, kind.range_m) - points_within(route, kind.min_range_m);
    if (cover <= best_cover) continue;
    best_cover = cover;
    best = cell;
  }
  return best;
}

void Team::order(PlayerId player, decltype(Command::action) action) {
  commands_.push_back({player, ++sequence_, action});
}

}  // namespace redoubt::defense
