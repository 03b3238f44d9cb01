#include <algorithm>
#include <cmath>

#include "server/games/defense/crowd/search.hpp"
#include "server/games/defense/shapes.hpp"
#include "server/games/defense/stages/stages.hpp"
#include "server/games/defense/targeting.hpp"

namespace redoubt::defense {
namespace {

// A body costs as much as a hundred soldiers. Past these, a blast hurts soldiers where they stand.
constexpr std::uint32_t kMaxThrowsPerBlast = 16;
constexpr std::uint32_t kMaxThrownAtOnce = 256;
// A body this heavy leaves a blast as fast as a soldier does.
constexpr float kBlastMassKg = 200;
constexpr std::size_t kHitNs = 300;
constexpr std::size_t kBodyNs = 30;

float through_armour(float damage, const EnemyKind& kind) {
  return std::max(damage - kind.armour, damage / 10);
}

struct BlastEffect {
  float damage = 0;
  Vec3 velocity{};
};

// Full strength at the centre and half at the edge. It throws outwards and up.
std::optional<BlastEffect> blast_effect(const Blast& blast, const StructureKind& cannon, Vec3 point,
                                        float size_m) {
  const Vec3 offset = point - blast.at;
  const float reach_m = cannon.blast_radius_m + size_m;
  if (glm::dot(offset, offset) >= square(reach_m)) return std::nullopt;
  const float strength = 1 - (glm::length(offset) / reach_m / 2);
  return BlastEffect{
      cannon.damage * blast.damage_boost * strength,
      at_height(direction(flat(offset)) * 0.6F, 0.8F) * (cannon.blast_speed_mps * strength)};
}

// Applies damage to one partition. A soldier with no health has already been killed or moved.
// An attack is a TowerShot or a Blast.
struct SoldierCombat {
  const Rules& rules;
  PartitionId partition;
  PartitionSoldiers& soldiers;
  Departures& departures;
  Casualties& casualties;
  Throws& throws;

  void wound(std::uint32_t row, float damage, const auto& attack) {
    if (soldiers.health[row] <= 0) return;
    soldiers.health[row] -= through_armour(damage, rules.enemies[soldiers.kind[row]]);
    if (soldiers.health[row] > 0) return;
    casualties.add(
        partition,
        {soldiers.id[row], soldiers.kind[row], Fate::killed, attack.owner, soldiers.position(row),
         attack.kind, soldiers.max_health[row] / rules.enemies[soldiers.kind[row]].health});
    departures.add(partition, {row});
  }

  void suffer(const Blast& blast) {
    const StructureKind& cannon = rules.structures[blast.kind];
    std::uint32_t thrown = 0;
    for (const std::uint32_t row :
         find_rows(soldiers.points(), Area::inside, flat(blast.at), cannon.blast_radius_m)) {
      const std::optional<BlastEffect> effect =
          blast_effect(blast, cannon, soldiers.position(row), 0);
      if (!effect || soldiers.health[row] <= 0) continue;
      wound(row, effect->damage, blast);
      if (thrown++ >= blast.throws) continue;
      throws.add(partition, {soldiers.row(row), effect->velocity});
      soldiers.health[row] = 0;
      departures.add(partition, {row});
    }
  }
};

struct BodyCombat {
  const Setup& setup;
  Bodies& bodies;
  Casualties& casualties;

  void wound(std::uint32_t row, float damage, const auto& attack) {
    Actor& actor = bodies.actors[row];
    if (actor.role != Role::vehicle || actor.health <= 0) return;
    actor.health -= through_armour(damage, setup.rules->enemies[actor.kind]);
    if (actor.health > 0) return;
    const physics::Body& body = bodies.rigid[row];
    casualties.add(setup.level->grid.count(),
                   {body.id, actor.kind, Fate::killed, attack.owner, body.position, attack.kind,
                    actor.max_health / setup.rules->enemies[actor.kind].health});
  }

  void suffer(const Shove& shove) {
    physics::Body& body = bodies.rigid[shove.body_row];
    body.velocity += at_height(shove.impulse_ns, 0) / kShapes[body.shape].mass_kg;
    bodies.actors[shove.body_row].health -= shove.damage;
  }

  void suffer(const Blast& blast, const Traffic& traffic) {
    const PartitionGrid& grid = setup.level->grid;
    const StructureKind& cannon = setup.rules->structures[blast.kind];
    grid.for_each_near(
        flat(blast.at), cannon.blast_radius_m + kVehicleHalfM.x, [&](PartitionId id) {
          for (const Hull& hull : traffic.hulls.in(id)) {
            if (hull.body_row == Hull::kNoBody || grid.at(hull.centre) != id) continue;
            physics::Body& body = bodies.rigid[hull.body_row];
            const std::optional<BlastEffect> effect =
                blast_effect(blast, cannon, body.position, hull.half_width_m);
            if (!effect) continue;
            wound(hull.body_row, effect->damage, blast);
            const Vec3 kick = effect->velocity * std::min(1.0F, kBlastMassKg / hull.mass_kg);
            body.velocity += kick;
            body.spin += Vec3{kick.z, 0, -kick.x};  // so that it tips away from the blast
          }
        });
  }

  void suffer_all(const TowerShots& shots, const Shoves& shoves, const Harm& harm,
                  const Traffic& traffic) {
    shoves.for_each([&](const Shove& shove) { suffer(shove); });
    for (const Blast& blast : harm.all_blasts) suffer(blast, traffic);
    for (const TowerShot& shot : shots.list) {
      const StructureKind& kind = setup.rules->structures[shot.kind];
      if (kind.weapon == Weapon::gun && shot.target.soldiers == Target::kAmongBodies)
        wound(shot.target.row, kind.damage * shot.boost.damage, shot);
    }
  }
};

void add_blast(const Setup& setup, const Blast& blast, Harm& harm) {
  harm.all_blasts.push_back(blast);
  setup.level->grid.for_each_near(flat(blast.at),
                                  setup.rules->structures[blast.kind].blast_radius_m,
                                  [&](PartitionId id) { harm.blasts.add(id, blast); });
}

void burst_shells(const Setup& setup, const Progress& progress, const Traffic& traffic,
                  const Bodies& bodies, Harm& harm) {
  std::size_t thrown = traffic.thrown_soldiers;
  harm.all_blasts.clear();
  if (progress.over()) return;
  for (const std::uint32_t row : traffic.shell_rows) {
    if (!bodies.rigid[row].touching) continue;
    const Actor& shell = bodies.actors[row];
    const std::uint32_t throws = thrown < kMaxThrownAtOnce ? kMaxThrowsPerBlast : 0;
    thrown += throws;
    add_blast(setup,
              {shell.kind, shell.owner, bodies.rigid[row].position, throws, shell.damage_boost},
              harm);
  }
}

}  // namespace

void resolve_combat(const Setup& setup, const Progress& progress, const TowerShots& shots,
                    const Shoves& shoves, const Traffic& traffic, const Census& census,
                    Horde& horde, Bodies& bodies, Harm& harm, Departures& departures,
                    Casualties& casualties, Throws& throws, Fork& fork) {
  const Rules& rules = *setup.rules;
  burst_shells(setup, progress, traffic, bodies, harm);
  for (const TowerShot& shot : shots.list) {
    if (rules.structures[shot.kind].weapon != Weapon::flame) continue;
    add_blast(setup,
              {shot.kind, shot.owner, shot.target.position - Vec3{0, kChestHeightM / 2, 0}, 0,
               shot.boost.damage},
              harm);
  }
  harm.blasts.seal();

  for (const TowerShot& shot : shots.list) {
    if (rules.structures[shot.kind].weapon == Weapon::gun &&
        shot.target.soldiers != Target::kAmongBodies)
      harm.hits.add(shot.target.soldiers, shot);
  }
  harm.hits.seal();

  // The bodies are one more task, after the partitions.
  const std::size_t partitions = horde.partitions.size();
  const auto cost_ns = [&](std::size_t id) {
    if (id == partitions) return bodies.size() * kBodyNs;
    return (harm.hits.in(id).size() * kHitNs) + (harm.blasts.in(id).size() * census.soldiers[id]);
  };
  throws.clear();
  fork.each(partitions + 1, cost_ns, [&](std::size_t id) {
    if (id == partitions) {
      BodyCombat{setup, bodies, casualties}.suffer_all(shots, shoves, harm, traffic);
      return;
    }
    SoldierCombat on_partition{
        rules, static_cast<PartitionId>(id), horde.partitions[id], departures, casualties, throws};
    for (const TowerShot& hit : harm.hits.in(id))
      on_partition.wound(hit.target.row, rules.structures[hit.kind].damage * hit.boost.damage, hit);
    for (const Blast& blast : harm.blasts.in(id)) on_partition.suffer(blast);
  });
}

}  // namespace redoubt::defense
