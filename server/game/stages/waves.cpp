#include <algorithm>
#include <utility>

#include "server/game/spawner.hpp"
#include "server/game/stages/stages.hpp"
#include "server/game/timetable.hpp"

namespace redoubt::game {
namespace {

// Enemies that have waited catch up by at most this many ticks of the timetable in one tick.
constexpr int kMaxCatchUpTicks = 8;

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

float match_health_scale(const Setup& setup, const Players& players) {
  const auto extra_players =
      std::max<std::ptrdiff_t>(0, std::ranges::count(players.seats, true, &Player::seated) - 1);
  return (1 + (setup.rules->health_per_extra_player * static_cast<float>(extra_players))) *
         setup.rules->difficulty_scales[static_cast<std::size_t>(setup.difficulty)] *
         setup.level->dressing.enemy_health;
}

// Sends those that fell due in one tick and have not entered yet. False if one has to wait.
bool send_due(const Setup& setup, QueueFront front, float health_scale, Spawner& spawner) {
  for (std::uint32_t number = 0;; ++number) {
    const std::optional<WaveTiming> timing = timing_of(*setup.rules, number);
    if (!timing || timing->start > front.tick) return true;
    if (front.tick >= timing->start + timing->spread()) continue;
    const float scale = health_scale * health_scale_of(*setup.rules, number);
    for (const WaveGroup& group : timing->wave->groups) {
      if (!takes_part(setup, group.kind)) continue;
      const std::uint64_t first = timing->due_before(group, front.tick);
      const std::uint64_t end = timing->due_before(group, front.tick + 1);
      const std::uint64_t entered = std::min(front.entered, end - first);
      front.entered -= entered;
      for (std::uint64_t turn = first + entered; turn < end; ++turn) {
        if (!spawner.enter(group.kind, scale, turn)) return false;
      }
    }
  }
}

}  // namespace

void spawn_enemies(const Setup& setup, const Routes& routes, Progress& progress, Players& players,
                   Horde& horde, Bodies& bodies, Ids& ids, Tally& tally) {
  Spawner spawner(setup, routes, progress.tick, horde, bodies, ids, tally);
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
  }
  for (int step = 0; step < kMaxCatchUpTicks; ++step) {
    const std::optional<QueueFront> front = queue_front(setup, progress, tally);
    if (!front || !send_due(setup, *front, match_health_scale(setup, players), spawner)) break;
  }
}

}  // namespace redoubt::game
