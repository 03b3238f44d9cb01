// The simulation's version notices a change only to what its battles use. These check that they use
// each part.
#include "server/games/defense/reference_battles.hpp"

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "server/games/defense/wave_schedule.hpp"

namespace redoubt::defense {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsSupersetOf;
using testing::SizeIs;

// What happened in one battle.
class Observed final : public Publisher {
 public:
  explicit Observed(const ReferenceBattle& battle) : battle_(battle) {
    play(battle, [this](const Game& game) { after_tick(game); }, this);
  }

  void capture(const Scene& scene, Fork& /*fork*/) override {
    bool vehicle_fired = false;
    for (const Event& event : scene.events.list) {
      events.insert(event.kind);
      if (event.kind != EventKind::shot && event.kind != EventKind::launch) continue;
      const auto tower = structures_.find(event.source);
      if (tower == structures_.end()) {
        vehicle_fired = true;
        seen.insert("a vehicle fires");
      } else {
        weapons.insert(rules().structures[tower->second.kind].weapon);
        priorities.insert(tower->second.priority);
      }
    }
    for (const Structure& now : scene.structures.list) {
      Structure& before = structures_[now.id];
      if (now.health < before.health && !vehicle_fired) seen.insert("a soldier strikes");
      before = now;
    }
  }
  void publish(Fork& /*fork*/) override {}

  std::set<std::string> seen;
  std::set<EventKind> events;
  std::set<Weapon> weapons;
  std::set<Priority> priorities;
  std::set<Gait> gaits;
  std::set<Role> roles;
  std::set<std::size_t> accepted;  // by index in Command::action
  std::set<Refusal> refusals;
  State last;

 private:
  [[nodiscard]] const Rules& rules() const { return *battle_.setup.rules; }

  void after_tick(const Game& game) {
    last = game.state();
    for (const CommandResult& result : game.results()) {
      refusals.insert(result.refusal);
      if (result.refusal == Refusal::none)
        accepted.insert(battle_.script.at(result.sequence).command.action.index());
    }
    if (!last.progress.backlog.is_empty()) seen.insert("a wave waits");
    for (const nav::Obstacle& obstacle : game.routes().foot.obstacles) {
      seen.insert(structures_.contains(obstacle.id) ? "routes avoid a structure"
                                                    : "routes avoid a wreck");
    }
    for (std::uint32_t id = 0; id < last.horde.partitions.size(); ++id) {
      const PartitionSoldiers& soldiers = last.horde.partitions[id];
      for (std::size_t row = 0; row < soldiers.size(); ++row) note_soldier(soldiers.row(row), id);
    }
    for (std::size_t row = 0; row < last.bodies.size(); ++row)
      note_body(last.bodies.rigid[row], last.bodies.actors[row]);
  }

  void note_soldier(const Soldier& soldier, std::uint32_t partition) {
    gaits.insert(Gait::foot);
    if (moved(partitions_, soldier.id, partition)) seen.insert("a soldier changes partition");
    if (worlds_.contains(soldier.id)) seen.insert("a thrown soldier lands");
    seen.insert(soldier.position.y > 0.7F ? "a soldier on the mesh" : "a soldier on the grid");
    for (const Structure& tower : last.structures.list) {
      const StructureKind& kind = rules().structures[tower.kind];
      if (kind.weapon == Weapon::frost &&
          distance(centre_of(tower.cell), flat(soldier.position)) < kind.range_m)
        weapons.insert(kind.weapon);
    }
  }

  void note_body(const physics::Body& body, const Actor& actor) {
    roles.insert(actor.role);
    if (body.world == physics::kNoWorld) return;
    if (moved(worlds_, body.id, body.world)) seen.insert("a body changes world");
    if (body.asleep) seen.insert("a body sleeps");
    if (actor.role != Role::vehicle) return;
    const Gait gait = rules().enemies[actor.kind].gait;
    gaits.insert(gait);
    const bool on_the_ridge = std::abs(body.position.x - 59) < 1 && body.position.z < 11;
    if (gait == Gait::vehicle && body.touching)
      seen.insert(on_the_ridge ? "a vehicle on the mesh" : "a vehicle on the grid");
  }

  static bool moved(std::map<EntityId, std::uint32_t>& places, EntityId id, std::uint32_t place) {
    return std::exchange(places.try_emplace(id, place).first->second, place) != place;
  }

  const ReferenceBattle& battle_;
  std::map<EntityId, Structure> structures_;
  std::map<EntityId, std::uint32_t> partitions_;
  std::map<EntityId, std::uint32_t> worlds_;
};

class ReferenceBattles : public testing::Test {
 protected:
  std::vector<ReferenceBattle> battles = reference_battles();
  Observed main{battles.at(0)};
};

TEST_F(ReferenceBattles, UseEveryCommandAndHaveSomeRefused) {
  main.accepted.merge(Observed(battles.back()).accepted);
  EXPECT_THAT(main.accepted, SizeIs(std::variant_size_v<decltype(Command::action)>));
  EXPECT_THAT(main.refusals, IsSupersetOf({Refusal::near_the_base, Refusal::starting_credits,
                                           Refusal::wave_overdue}));
}

TEST_F(ReferenceBattles, UseEveryGaitWeaponPriorityAndBody) {
  EXPECT_THAT(main.gaits, ElementsAre(Gait::foot, Gait::vehicle, Gait::flyer));
  EXPECT_THAT(main.weapons, ElementsAre(Weapon::gun, Weapon::cannon, Weapon::flame, Weapon::frost));
  EXPECT_THAT(main.priorities, ElementsAre(Priority::nearest, Priority::first, Priority::strongest,
                                           Priority::weakest));
  EXPECT_THAT(main.roles,
              ElementsAre(Role::vehicle, Role::wreck, Role::shell, Role::thrown_soldier));
  EXPECT_THAT(Observed(battles.at(1)).roles, IsSupersetOf({Role::crate, Role::ball}));
}

TEST_F(ReferenceBattles, HaveSiegesRouteChangesAndMovesAcrossBorders) {
  for (const char* thing :
       {"a vehicle fires", "a soldier strikes", "routes avoid a structure", "routes avoid a wreck",
        "a soldier changes partition", "a body changes world", "a body sleeps",
        "a thrown soldier lands", "a soldier on the mesh", "a soldier on the grid",
        "a vehicle on the mesh", "a vehicle on the grid", "a wave waits"}) {
    EXPECT_THAT(main.seen, Contains(thing));
  }
  EXPECT_THAT(main.events,
              ElementsAre(EventKind::shot, EventKind::launch, EventKind::blast, EventKind::death,
                          EventKind::arrival, EventKind::demolition));
}

TEST_F(ReferenceBattles, ReachARepeatedWaveAndWinByEachOtherGoal) {
  EXPECT_GT(main.last.progress.wave, battles[0].setup.rules->waves.size());
  std::set<Goal> won;
  for (const ReferenceBattle& battle : battles) {
    if (Observed(battle).last.progress.phase == Phase::won) won.insert(battle.setup.rules->goal);
  }
  EXPECT_THAT(won, ElementsAre(Goal::survive, Goal::clear, Goal::script));
}

TEST_F(ReferenceBattles, HaveAScriptThatSeesDeathsAndSplitting) {
  const Observed scripted(battles.back());
  EXPECT_EQ(scripted.last.mode.display.failure.message, "");
  EXPECT_GT(scripted.last.totals.spawned, 7 + 3);
  EXPECT_GT(scripted.last.mode.display.areas.at(0).enemies, 0);
}

}  // namespace
}  // namespace redoubt::defense
