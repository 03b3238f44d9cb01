#include <algorithm>
#include <cmath>

#include "server/games/defense/crowd/kernels.hpp"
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
  return BlastEffect{cannon.damage * strength, at_height(direction(flat(offset)) * 0.6F, 0.8F) *
                                                   (cannon.blast_speed_mps * strength)};
}

// Applies damage to one partition. A soldier with no health has already been killed or moved.
struct SoldierCombat {
  const Rules& rules;
  PartitionSoldiers& soldiers;
  std::vector<Departure>& departures;
  std::vector<Casualty>& casualties;
  std::vector<Throw>& throws;

  void wound(std::uint32_t row, float damage, PlayerId attacker) {
    if (soldiers.health[row] <= 0) return;
    soldiers.health[row] -= through_armour(damage, rules.enemies[soldiers.kind[row]]);
    if (soldiers.health[row] > 0) return;
    casualties.push_back(
        {soldiers.id[row], soldiers.kind[row], Fate::killed, attacker, soldiers.position(row)});
    departures.push_back({row});
  }

  void suffer(const Blast& blast) {
    const StructureKind& cannon = rules.structures[blast.kind];
    std::uint32_t thrown = 0;
    for (const std::uint32_t row :
         find_rows(soldiers, Side::inside, flat(blast.at), cannon.blast_radius_m)) {
      const std::optional<BlastEffect> effect =
          blast_effect(blast, cannon, soldiers.position(row), 0);
      if (!effect || soldiers.health[row] <= 0) continue;
      wound(row, effect->damage, blast.owner);
      if (thrown++ >= blast.throws) continue;
      throws.push_back({soldiers.row(row), effect->velocity});
      soldiers.health[row] = 0;
      departures.push_back({row});
    }
  }
};

struct BodyCombat {
  const Setup& setup;
  Bodies& bodies;
  Casualties& casualties;

  void wound(std::uint32_t row, float damage, PlayerId attacker) {
    Actor& actor = bodies.actors[row];
    if (actor.role != Role::vehicle || actor.health <= 0) return;
    actor.health -= through_armour(damage, setup.rules->enemies[actor.kind]);
    if (actor.health > 0) return;
    const physics::Body& body = bodies.rigid[row];
    casualties.of(setup.level->grid.at(flat(body.position)))
        .push_back({body.id, actor.kind, Fate::killed, attacker, body.position});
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
            wound(hull.body_row, effect->damage, blast.owner);
            const Vec3 kick = effect->velocity * std::min(1.0F, kBlastMassKg / hull.mass_kg);
            body.velocity += kick;
            body.spin += Vec3{kick.z, 0, -kick.x};  // so that it tips away from the blast
          }
        });
  }
};

void add_blast(const Setup& setup, const Blast& blast, Harm& harm) {
  harm.all_blasts.push_back(blast);
  setup.level->grid.for_each_near(flat(blast.at),
                                  setup.rules->structures[blast.kind].blast_radius_m,
                                  [&](PartitionId id) { harm.blasts.add(id, blast); });
}

void burst_shells(const Setup& setup, const Progress& progress, const Bodies& bodies, Harm& harm) {
  auto thrown = static_cast<std::uint32_t>(
      std::ranges::count(bodies.actors, Role::thrown_soldier, &Actor::role));
  harm.all_blasts.clear();
  for (std::size_t row = 0; row < bodies.size() && !progress.over(); ++row) {
    const Actor& shell = bodies.actors[row];
    if (shell.role != Role::shell || !bodies.rigid[row].touching) continue;
    const std::uint32_t throws = thrown < kMaxThrownAtOnce ? kMaxThrowsPerBlast : 0;
    thrown += throws;
    add_blast(setup, {shell.kind, shell.owner, bodies.rigid[row].position, throws}, harm);
  }
}

}  // namespace

void resolve_combat(const Setup& setup, const Progress& progress, const TowerShots& shots,
                    const Shoves& shoves, const Traffic& traffic, Horde& horde, Bodies& bodies,
                    Harm& harm, Departures& departures, Casualties& casualties, Throws& throws,
                    Fork& fork) {
  const Rules& rules = *setup.rules;
  burst_shells(setup, progress, bodies, harm);
  shots.for_each([&](const TowerShot& shot) {
    if (rules.structures[shot.kind].weapon != Weapon::flame) return;
    add_blast(setup, {shot.kind, shot.owner, shot.target.position - Vec3{0, kChestHeightM / 2, 0}},
              harm);
  });
  harm.blasts.seal();

  BodyCombat on_bodies{setup, bodies, casualties};
  shoves.for_each([&](const Shove& shove) { on_bodies.suffer(shove); });
  for (const Blast& blast : harm.all_blasts) on_bodies.suffer(blast, traffic);
  shots.for_each([&](const TowerShot& shot) {
    if (rules.structures[shot.kind].weapon != Weapon::gun) return;
    if (shot.target.soldiers == Target::kAmongBodies) {
      on_bodies.wound(shot.target.row, rules.structures[shot.kind].damage, shot.owner);
    } else {
      harm.hits.add(shot.target.soldiers, shot);
    }
  });
  harm.hits.seal();

  fork.each(horde.partitions.size(), [&](std::size_t id) {
    SoldierCombat on_partition{rules, horde.partitions[id], departures.of(id), casualties.of(id),
                               throws.open(id)};
    for (const TowerShot& hit : harm.hits.in(id))
      on_partition.wound(hit.target.row, rules.structures[hit.kind].damage, hit.owner);
    for (const Blast& blast : harm.blasts.in(id)) on_partition.suffer(blast);
  });
}

}  // namespace redoubt::defense
