// What a client decodes, against what the server holds.
#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "tests/stream/field.hpp"

namespace redoubt::stream {
namespace {

using replication::Rate;

struct Truth {
  Vec3 position{};
  KindId kind = 0;
  float health = 0;
  std::optional<Quat> rotation;  // of a body
};

using EntityCounts = std::map<EntityId, Truth>;

EntityCounts counts_of(const defense::State& state) {
  EntityCounts entity_counts;
  for (const defense::PartitionSoldiers& soldiers : state.horde.partitions) {
    for (std::size_t i = 0; i < soldiers.size(); ++i) {
      entity_counts[soldiers.id[i]] = {soldiers.position(i), soldiers.kind[i],
                                       soldiers.health[i] / soldiers.max_health[i]};
    }
  }
  for (std::size_t i = 0; i < state.bodies.size(); ++i) {
    const physics::Body& body = state.bodies.rigid[i];
    const defense::Actor& actor = state.bodies.actors[i];
    entity_counts[body.id] = {body.position, actor.kind, actor.health / actor.max_health,
                              body.rotation};
  }
  return entity_counts;
}

EntityCounts counts_of(const client::World& world) {
  const auto [enemies, bodies] = world.entities();
  EntityCounts entity_counts;
  for (const auto& e : enemies) entity_counts[e.id] = {e.position, e.kind, e.health};
  for (const auto& b : bodies) entity_counts[b.id] = {b.position, b.kind, b.health, b.rotation};
  EXPECT_EQ(entity_counts.size(), enemies.size() + bodies.size()) << "an entity is doubled";
  return entity_counts;
}

bool agree(const Truth& a, const Truth& b) {
  return glm::distance(a.position, b.position) < 0.03F && a.kind == b.kind &&
         std::abs(a.health - b.health) <= 1.0F / 255 &&
         a.rotation.has_value() == b.rotation.has_value() &&
         std::abs(glm::dot(a.rotation.value_or(kUpright), b.rotation.value_or(kUpright))) > 0.9999F;
}

void expect_same_status(const defense::State& state, const client::World& world) {
  EXPECT_EQ(world.counts().desyncs, 0U);
  EXPECT_EQ(world.status().enemies_alive, state.horde.size() + state.bodies.size());
  EXPECT_EQ(world.status().scores.at(1).credits(), state.players.seats[1].credits);
  EXPECT_TRUE(std::ranges::equal(state.structures.list, world.structures(),
                                 [](const defense::Structure& a, const auto& entry) {
                                   const wire::Structure& b = entry.second;
                                   return a.id == b.id() &&
                                          a.cell == Cell{b.cell_x(), b.cell_z()} &&
                                          a.owner == b.owner() &&
                                          std::lround(a.health * 255 / 200) == b.health();
                                 }));
}

// Fast regions are right on every snapshot. On a beat slow ones are too, and there is nothing more.
void expect_same_entities(const Field& field, const EntityCounts& truth,
                          const client::World& world) {
  const bool beat = field.state.progress.tick % replication::kTicksPerBeat == 0;
  const EntityCounts seen = counts_of(world);
  std::size_t due = 0;
  for (const auto& [id, entity] : truth) {
    const Rate rate = world.rate_of(field.level.grid.at(flat(entity.position)));
    if (rate < (beat ? Rate::slow : Rate::fast)) continue;
    ++due;
    ASSERT_TRUE(seen.contains(id) && agree(seen.at(id), entity)) << "entity " << id;
  }
  EXPECT_TRUE(!beat || seen.size() == due);
}

TEST(Broadcast, AClientsWorldEqualsTheServersWithinQuantisation) {
  std::set<Rate> rates_seen;
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Field field({.soldiers = 1000, .seed = seed, .mesh = seed % 2 == 1});
    Random random(seed, 1);
    std::deque<Watcher> watchers;
    for (int tick = 1; tick <= 240 && !HasFailure(); ++tick) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", tick " << tick);
      if (random.below(10) == 0) watchers.emplace_back(field, 2000U << random.below(6));
      if (watchers.size() > 4) {
        field.broadcaster->remove_viewer(watchers.front().id);
        watchers.pop_front();
      }
      for (Watcher& watcher : watchers) {
        const Vec2 corner{random.between(-40, 100), random.between(-40, 100)};
        const View view{corner, corner + Vec2{random.between(0, 200), random.between(0, 200)}};
        if (random.below(20) == 0) field.broadcaster->set_view(watcher.id, view);
        if (random.below(watcher.is_congested ? 5 : 50) == 0) watcher.is_congested ^= true;
      }
      field.march();
      field.fight();
      field.publish();

      const EntityCounts truth = counts_of(field.state);
      for (const Watcher& watcher : watchers) {
        if (watcher.world.status().tick != field.state.progress.tick) continue;
        expect_same_status(field.state, watcher.world);
        expect_same_entities(field, truth, watcher.world);
        rates_seen.insert(watcher.world.rate_of(random.below(field.level.grid.count())));
      }
    }
  }
  EXPECT_EQ(rates_seen.size(), 4U);
}

TEST(Broadcast, NoEntityIsLostOrDoubledBetweenStreamsOfDifferentRates) {
  Field field({.soldiers = 2000});
  Watcher watcher(field, 22'000);
  const auto rate_at = [&](const Truth& entity) {
    return watcher.world.rate_of(field.level.grid.at(flat(entity.position)));
  };
  EntityCounts before;
  std::map<std::pair<Rate, Rate>, int> crossings;
  for (int tick = 1; tick <= 600; ++tick) {
    field.march();
    field.fight();
    field.publish();
    if (tick < 300 || tick % 2 != 0) continue;  // until it has paid for its whole frames

    const EntityCounts truth = counts_of(field.state);
    const EntityCounts seen = counts_of(watcher.world);
    for (const auto& [id, was] : before) {
      if (!truth.contains(id)) continue;
      ASSERT_TRUE(seen.contains(id)) << "entity " << id << " is lost at tick " << tick;
      ++crossings[{rate_at(was), rate_at(truth.at(id))}];
    }
    if (tick % 6 == 0) before = truth;
  }
  EXPECT_GT((crossings[{Rate::fast, Rate::slow}]), 50);
  EXPECT_GT((crossings[{Rate::slow, Rate::fast}]), 50);
}

TEST(Broadcast, TheEventsOfEveryTickArriveOnce) {
  Field field({});
  Watcher watcher(field);
  std::map<EntityId, Tick> deaths;
  std::size_t arrived = 0;
  for (Tick tick = 1; tick <= 60; ++tick) {
    field.fight();
    for (const defense::Event& event : field.events.list) deaths[event.source] = tick;
    field.publish();
    if (tick % 2 != 0) continue;
    for (const replication::Event& event : watcher.world.events()) {
      EXPECT_EQ(event.kind, replication::EventKind::death);
      EXPECT_EQ(event.from, event.to);
      EXPECT_EQ(event.tick, deaths[event.source]);
      arrived += deaths.erase(event.source);
    }
  }
  EXPECT_GT(arrived, 30U);
  EXPECT_TRUE(deaths.empty());
}

TEST(Broadcast, DensityCountsEveryEnemyOfRegionsTooDearToFollow) {
  Field field({.soldiers = 20'000});
  Watcher watcher(field, 4000);
  for (int tick = 0; tick < 30; ++tick) {
    field.march();
    field.publish();
  }
  for (int tick = 0; tick < 30; ++tick) field.publish();

  std::map<std::pair<int, int>, std::uint32_t> expected;
  const auto square = [](Vec2 at) { return std::pair<int, int>(at.x / 8, at.z / 8); };
  for (const auto& [id, entity] : counts_of(field.state)) ++expected[square(flat(entity.position))];
  decltype(expected) seen;
  for (const auto& cell : watcher.world.density()) seen[square(cell.centre)] = cell.enemies;
  EXPECT_EQ(seen, expected);
}

TEST(Broadcast, DensityTellsWhichWayACrowdMovesToThoseWhoComeLateToo) {
  Field field({.soldiers = 20'000});
  Watcher watcher(field, 4000);
  for (const Vec2 velocity : {Vec2{3, -1}, Vec2{-5, 4}, Vec2{0, 0}}) {
    for (defense::PartitionSoldiers& soldiers : field.state.horde.partitions) {
      std::ranges::fill(soldiers.vx, velocity.x);
      std::ranges::fill(soldiers.vz, velocity.z);
    }
    for (int tick = 0; tick < 36; ++tick) field.publish();
    Watcher latecomer(field, 4000);
    for (int tick = 0; tick < 6; ++tick) field.publish();
    for (const Watcher* each : {&watcher, &latecomer}) {
      ASSERT_FALSE(each->world.density().empty());
      for (const auto& cell : each->world.density())
        ASSERT_LE(distance(cell.velocity, velocity), 0.25F * length(velocity));
    }
    field.broadcaster->remove_viewer(latecomer.id);
  }
}

}  // namespace
}  // namespace redoubt::stream
