#include <algorithm>

#include "server/games/defense/stages/stages.hpp"
#include "server/games/defense/wave_schedule.hpp"

namespace redoubt::defense {
namespace {

// A script must first hear that the field is clear, since it may send more.
bool is_all_cleared(const Setup& setup, const Progress& progress, const Totals& totals,
                    const Mode& mode) {
  return progress.wave == setup.rules->waves.size() &&
         is_field_clear(*setup.rules, progress, totals, mode) &&
         (!setup.is_scripted() || mode.reported.knows_field_is_clear(progress.wave));
}

void advance_clock(const Setup& setup, const Totals& totals, const Mode& mode, bool more_may_come,
                   Progress& progress) {
  ++progress.tick;
  if (progress.phase != Phase::running) return;
  // Before the clock moves, since this tick's enemies have yet to enter.
  const bool cleared = setup.rules->goal == Goal::clear && !more_may_come &&
                       is_all_cleared(setup, progress, totals, mode);
  ++progress.elapsed;
  if (setup.load) return;
  if (progress.base_health <= 0) {
    progress.phase = Phase::lost;
  } else if (cleared || (setup.rules->goal == Goal::survive &&
                         progress.elapsed >= to_ticks(setup.rules->duration_s))) {
    progress.phase = Phase::won;
  }
}

}  // namespace

void keep_score(const Setup& setup, const Casualties& casualties, const Harm& harm,
                const TowerShots& shots, const Mode& mode, Progress& progress, Players& players,
                Totals& totals, Events& events) {
  const Rules& rules = *setup.rules;
  for (const TowerShot& shot : shots.list) {
    const bool lobbed = rules.structures[shot.kind].weapon == Weapon::cannon;
    events.list.push_back({lobbed ? EventKind::launch : EventKind::shot, shot.tower, shot.muzzle,
                           shot.target.position});
    ++totals.shots;
  }
  for (const Blast& blast : harm.all_blasts) {
    if (rules.structures[blast.kind].weapon != Weapon::cannon) continue;
    events.list.push_back({EventKind::blast, kNoEntity, blast.at, blast.at,
                           rules.structures[blast.kind].blast_radius_m});
    ++totals.blasts;
  }

  const bool base_can_fall = !setup.load && !progress.over();
  bool more_may_come = false;  // later in this tick
  casualties.for_each([&](const Casualty& casualty) {
    const EnemyKind& kind = rules.enemies[casualty.kind];
    more_may_come = more_may_come || rules.script || !kind.splits_into.empty();
    const bool arrived = casualty.fate == Fate::arrived;
    events.list.push_back(
        {arrived ? EventKind::arrival : EventKind::death, casualty.id, casualty.at, casualty.at});
    if (arrived) {
      ++totals.arrivals;
      if (base_can_fall)
        progress.base_health = std::max(0.0F, progress.base_health - kind.base_damage);
    } else if (casualty.fate == Fate::killed) {
      ++totals.kills;
      ++players.owner(casualty.killer).kills;
      if (rules.shared_bounty) {
        players.all_earn(kind.bounty);
      } else {
        players.owner(casualty.killer).earn(kind.bounty);
      }
    } else {
      ++totals.strays;
    }
  });
  advance_clock(setup, totals, mode, more_may_come, progress);
}

}  // namespace redoubt::defense
