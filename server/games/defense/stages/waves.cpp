#include <algorithm>
#include <utility>

#include "server/games/defense/seats.hpp"
#include "server/games/defense/spawner.hpp"
#include "server/games/defense/stages/stages.hpp"
#include "server/games/defense/wave_schedule.hpp"

namespace redoubt::defense {
namespace {

// Delayed enemies catch up by at most this many scheduled ticks per tick.
constexpr int kMaxCatchUpTicks = 8;
constexpr std::uint64_t kMaxReinforcementsPerTick = 4096;

void top_up(const SteadyLoad& load, const Horde& horde, const Bodies& bodies, Spawner& spawner) {
  std::size_t soldiers = horde.size();
  std::size_t vehicles = 0;
  std::size_t props = 0;
  for (const Actor& actor : bodies.actors) {
    soldiers += static_cast<std::size_t>(actor.role == Role::thrown_soldier && actor.health > 0);
    vehicles += static_cast<std::size_t>(actor.role == Role::vehicle);
    props += static_cast<std::size_t>(actor.role == Role::crate || actor.role == Role::ball);
  }
  for (; soldiers < load.enemies; ++soldiers) spawner.scatter(Gait::foot);
  for (; vehicles < load.vehicles; ++vehicles) spawner.scatter(Gait::vehicle);
  for (; props < load.props; ++props) spawner.scatter_prop(props % 2 == 0);
}

float match_health_scale(const Setup& setup, const Players& players, const Structures& structures) {
  const float extra_players =
      std::max(0.0F, starting_credit_shares(*setup.rules, players, structures) - 1);
  return (1 + (setup.rules->health_per_extra_player * extra_players)) *
         setup.rules->difficulty_scales[static_cast<std::size_t>(setup.difficulty)] *
         setup.level->dressing.enemy_health;
}

// The enemies of one group that fall due in one tick, by their turns within the group.
struct Arrivals {
  KindId kind = 0;
  Gait gait = Gait::foot;
  float health_scale = 1;
  std::uint64_t first = 0;
  std::uint64_t end = 0;
  std::uint8_t spawn = kEverySpawn;
};

// Visits them in the order of the queues.
template <class Visit>
void for_each_due(const Setup& setup, Tick tick, float health_scale, Visit visit) {
  for (std::uint32_t number = 0;; ++number) {
    const std::optional<WaveTiming> timing = timing_of(*setup.rules, number);
    if (!timing || timing->start > tick) return;
    if (tick >= timing->start + timing->spread()) continue;
    const float scale = health_scale * health_scale_of(*setup.rules, number);
    for (const WaveGroup& group : timing->wave->groups) {
      if (!takes_part(setup, group.kind)) continue;
      visit(Arrivals{group.kind, setup.rules->enemies[group.kind].gait, scale,
                     timing->due_before(group, tick), timing->due_before(group, tick + 1),
                     timing->wave->spawn});
    }
  }
}

// Returns how many entered before the rest had to wait.
std::uint64_t send(const Arrivals& due, Spawner& spawner, Fork& fork) {
  return spawner.enter(due.kind, due.health_scale, due.first, due.end, due.spawn, fork);
}

std::uint64_t& waiting_in(Backlog& backlog, Gait gait) {
  if (gait == Gait::foot) return backlog.foot;
  return gait == Gait::vehicle ? backlog.vehicle : backlog.flyer;
}

// Spawns as many of one queue's waiting enemies as there is room for.
void catch_up(const Setup& setup, Gait gait, Tick now, float health_scale, std::uint64_t& waiting,
              Spawner& spawner, Fork& fork) {
  bool has_room = true;
  for (int step = 0; step < kMaxCatchUpTicks && waiting > 0 && has_room; ++step) {
    QueueFront front = queue_front(setup, gait, now, waiting);
    for_each_due(setup, front.tick, health_scale, [&](Arrivals due) {
      if (due.gait != gait || !has_room) return;
      const std::uint64_t entered = std::min(front.entered, due.end - due.first);
      front.entered -= entered;
      due.first += entered;
      const std::uint64_t sent = send(due, spawner, fork);
      waiting -= std::min(waiting, sent);
      has_room = sent == due.end - due.first;
    });
  }
}

// Children are as much stronger than their kind as their parent was.
void split_the_dead(const Rules& rules, const Casualties& casualties, const Splits& splits,
                    Spawner& spawner) {
  const auto splits_by_rule = [](const EnemyKind& kind) { return !kind.splits_into.empty(); };
  if (splits.list.empty() && std::ranges::none_of(rules.enemies, splits_by_rule)) return;
  casualties.for_each([&](const Casualty& dead) {
    if (dead.fate != Fate::killed) return;
    const EnemyKind& parent = rules.enemies[dead.kind];
    const float scale = dead.health_scale;
    for (const WaveGroup& children : parent.splits_into) spawner.split(children, scale, dead.at);
    for (const Split& split : splits.list) {
      if (split.parent == dead.kind)
        spawner.split(split.children, scale * split.health_scale, dead.at);
    }
  });
}

void send_reinforcements(const Setup& setup, float health_scale, Mode& mode, Spawner& spawner,
                         Fork& fork) {
  std::uint64_t room = kMaxReinforcementsPerTick;
  for (Reinforcement& each : mode.reinforcements) {
    each.age = std::min(each.age + 1, each.spread);
    const std::uint64_t due =
        ((std::uint64_t{each.count} * each.age) + each.spread - 1) / each.spread;
    const std::uint64_t end = std::min(due, each.entered + room);
    const float scale = health_scale * each.health_scale;
    if (end <= each.entered) continue;
    const std::uint64_t sent =
        each.has_point ? spawner.enter_at(each.kind, scale, end - each.entered, each.point, fork)
                       : spawner.enter(each.kind, scale, each.entered, end, each.spawn, fork);
    each.entered += static_cast<std::uint32_t>(sent);
    room -= sent;
  }
  std::erase_if(mode.reinforcements, [&](const Reinforcement& each) {
    return each.entered >= each.count || !takes_part(setup, each.kind);
  });
}

}  // namespace

void spawn_enemies(const Setup& setup, const Routes& routes, const Structures& structures,
                   const Casualties& casualties, const Splits& splits, Progress& progress,
                   Players& players, Horde& horde, Bodies& bodies, Ids& ids, Totals& totals,
                   Mode& mode, Events& events, Fork& fork) {
  Spawner spawner(setup, routes, progress.tick, horde, bodies, ids, totals);
  if (setup.load) {
    top_up(*setup.load, horde, bodies, spawner);
    return;
  }
  if (progress.phase != Phase::running) return;

  const Rules& rules = *setup.rules;
  if (progress.tick % to_ticks(rules.patience_s) == 0)
    progress.last_overdue = std::exchange(progress.next_overdue, ids.last);
  for (;; ++progress.wave) {
    const std::optional<WaveTiming> next = timing_of(rules, progress.wave);
    if (!next || next->start >= progress.elapsed) break;  // the clock has counted this tick
    players.all_earn(next->wave->credits);
    if (!next->wave->message.empty()) events.messages.push_back(next->wave->message);
  }
  const Tick now = progress.elapsed - 1;
  const float health_scale = match_health_scale(setup, players, structures);
  split_the_dead(rules, casualties, splits, spawner);
  send_reinforcements(setup, health_scale, mode, spawner, fork);
  for (const Gait gait : {Gait::foot, Gait::vehicle, Gait::flyer}) {
    catch_up(setup, gait, now, health_scale, waiting_in(progress.backlog, gait), spawner, fork);
  }
  for_each_due(setup, now, health_scale, [&](const Arrivals& due) {
    std::uint64_t& waiting = waiting_in(progress.backlog, due.gait);
    const std::uint64_t sent = waiting == 0 ? send(due, spawner, fork) : 0;
    waiting += due.end - due.first - sent;
  });
}

}  // namespace redoubt::defense
