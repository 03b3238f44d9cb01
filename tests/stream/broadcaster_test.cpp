// What viewers are sent, and what it costs them.
#include <limits>
#include <thread>

#include "tests/stream/field.hpp"

namespace redoubt::stream {
namespace {

using replication::Rate;

void march_for(Field& field, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) {
    field.march();
    field.publish();
  }
}

int regions_followed(const Field& field, const Watcher& watcher) {
  int count = 0;
  for (PartitionId id = 0; id < field.level.grid.count(); ++id) {
    count += watcher.world.rate_of(id) != Rate::none ? 1 : 0;
  }
  return count;
}

std::size_t enemies_counted(const Watcher& watcher) {
  std::size_t count = 0;
  for (const replication::DensityCell& cell : watcher.world.density()) count += cell.enemies;
  return count;
}

TEST(Broadcaster, AMovingHordeCostsUnderOneAndAHalfBytesAnEnemy) {
  for (const float side_m : {160.0F, 512.0F}) {
    Field field({.side_m = side_m, .soldiers = 10'000});
    const Watcher watcher(field);
    march_for(field, 120);
    EXPECT_EQ(watcher.world.counts().snapshots, 60U);
    EXPECT_EQ(watcher.world.counts().enemy_updates, 60U * 10'000);
    EXPECT_LT(watcher.bytes, 60U * 15'000);
    EXPECT_EQ(field.broadcaster->bytes_published(), watcher.bytes);
  }
}

TEST(Broadcaster, AViewerOfAVastHordeKeepsToItsBudgetAndSeesTheMiddleBest) {
  constexpr std::size_t kBytesPerSecond = 40'000;
  Field field({.side_m = 352, .soldiers = 50'000});
  const Watcher watcher(field, kBytesPerSecond);
  march_for(field, 300);
  EXPECT_LT(watcher.bytes, kBytesPerSecond * 106 / 10);  // ten seconds, and its savings
  EXPECT_GT(watcher.bytes, kBytesPerSecond * 5);
  EXPECT_EQ(regions_followed(field, watcher), 121);
  EXPECT_EQ(watcher.world.rate_of(field.level.grid.id(5, 5)), Rate::fast);
  EXPECT_EQ(watcher.world.rate_of(0), Rate::density);
}

TEST(Broadcaster, AnOverviewCountsTheEnemiesOutsideTheViewForThoseWhoAsk) {
  Field field({});
  const Watcher plain(field);
  const Watcher asker(field);
  const Watcher off_the_map(field);
  field.broadcaster->set_view(plain.id, {{1, 1}, {60, 60}});
  field.broadcaster->set_view(asker.id, {{1, 1}, {60, 60}, true});
  field.broadcaster->set_view(off_the_map.id, {{90, 90}, {10, 10}, true});
  march_for(field, 2);
  EXPECT_EQ(regions_followed(field, plain), 4);
  EXPECT_EQ(enemies_counted(plain), 0U);
  EXPECT_EQ(asker.world.enemies().size(), plain.world.enemies().size());
  EXPECT_EQ(asker.world.enemies().size() + enemies_counted(asker), 1500U);
  EXPECT_EQ(enemies_counted(off_the_map), 1500U);

  // A region that empties is left, and so is one whose viewer stops asking.
  const PartitionId corner = field.level.grid.id(4, 4);
  march_for(field, 3);
  field.state.horde.partitions[corner] = {};
  field.publish();
  EXPECT_EQ(asker.world.rate_of(corner), Rate::none);
  field.broadcaster->set_view(asker.id, {{1, 1}, {60, 60}});
  march_for(field, 6);
  EXPECT_EQ(regions_followed(field, asker), 4);
  EXPECT_EQ(asker.world.counts().desyncs, 0U);
}

TEST(Broadcaster, AnOverviewOfAVastHordeKeepsToTheBudgetWhileTheViewMoves) {
  constexpr std::size_t kBytesPerSecond = 40'000;
  Field field({.side_m = 352, .soldiers = 50'000});
  const Watcher watcher(field, kBytesPerSecond);
  for (int second = 0; second < 10; ++second) {
    const Vec2 corner{20.0F * static_cast<float>(second), 0};
    field.broadcaster->set_view(watcher.id, {corner, corner + Vec2{150, 150}, true});
    march_for(field, 30);
    EXPECT_EQ(regions_followed(field, watcher), 121);
    EXPECT_FALSE(watcher.world.enemies().empty());
  }
  EXPECT_LT(watcher.bytes, kBytesPerSecond * 106 / 10);
  EXPECT_EQ(watcher.world.rate_of(field.level.grid.id(0, 0)), Rate::density);
  EXPECT_EQ(watcher.world.counts().desyncs, 0U);
}

TEST(Broadcaster, AViewThatNeverRestsKeepsToTheBudgetToo) {
  constexpr std::size_t kBytesPerSecond = 20'000;
  Field field({.soldiers = 10'000});
  const Watcher watcher(field, kBytesPerSecond);
  for (int beat = 0; beat < 50; ++beat) {
    const Vec2 corner{beat % 2 == 0 ? 0.0F : 100.0F, 0};
    field.broadcaster->set_view(watcher.id, {corner, corner + Vec2{50, 160}});
    march_for(field, 6);
  }
  EXPECT_LT(watcher.bytes, kBytesPerSecond * 106 / 10);
}

TEST(Broadcaster, TheStatusArrivesWithNoBudgetAtAll) {
  Field field({});
  const Watcher watcher(field, 0);
  march_for(field, 12);
  EXPECT_EQ(watcher.world.status().tick, 12U);
  EXPECT_EQ(watcher.world.status().enemies_alive, 1500U);
  EXPECT_TRUE(watcher.world.enemies().empty());
}

TEST(Broadcaster, ViewersOfTheSameRegionsShareOneMessage) {
  Field field({});
  const Watcher early(field);
  const Watcher elsewhere(field);
  field.broadcaster->set_view(early.id, {{1, 1}, {60, 60}});
  march_for(field, 7);
  const Watcher late(field);
  field.broadcaster->set_view(late.id, {{9, 5}, {50, 40}});
  march_for(field, 7);
  EXPECT_EQ(early.last_message, late.last_message);
  EXPECT_NE(early.last_message, elsewhere.last_message);
  EXPECT_EQ(field.broadcaster->bytes_published(), early.bytes + elsewhere.bytes + late.bytes);
}

TEST(Broadcaster, ACongestedViewerIsSkippedAndResumesOnABeat) {
  Field field({});
  Watcher watcher(field);
  march_for(field, 6);
  watcher.is_congested = true;
  march_for(field, 7);
  watcher.is_congested = false;
  march_for(field, 4);
  EXPECT_EQ(watcher.world.status().tick, 6U);
  march_for(field, 1);
  EXPECT_EQ(watcher.world.status().tick, 18U);
  EXPECT_EQ(watcher.world.enemies().size(), 1500U);
  EXPECT_EQ(watcher.world.counts().desyncs, 0U);
}

TEST(Broadcaster, AnotherThreadMayPublishWhileTicksCaptureAndViewersComeAndGo) {
  Field field({});
  Watcher stayer(field);
  SerialFork fork;
  {
    const std::jthread publisher([&](const std::stop_token& stop) {
      SerialFork own_fork;
      while (!stop.stop_requested()) field.broadcaster->publish(own_fork);
    });
    for (int visit = 0; visit < 30; ++visit) {
      Watcher client(field);
      for (int tick = 0; tick < 7; ++tick) {
        field.march();
        defense::State& state = field.state;
        ++state.progress.tick;
        field.publisher->capture({state.progress,
                                  state.players,
                                  state.structures,
                                  state.horde,
                                  state.bodies,
                                  field.events,
                                  state.mode,
                                  {}},
                                 fork);
      }
      field.broadcaster->remove_viewer(client.id);
      EXPECT_EQ(client.world.counts().desyncs, 0U);
    }
  }
  EXPECT_GT(stayer.world.status().tick, 200U);
  EXPECT_EQ(stayer.world.enemies().size(), 1500U);
  EXPECT_EQ(stayer.world.counts().desyncs, 0U);
}

TEST(Broadcaster, SleepingBodiesCostNothing) {
  const auto steady_bytes = [](EntityId crates) {
    Field field({.soldiers = 0});
    for (EntityId id = 1; id <= crates; ++id) {
      field.state.bodies.rigid.push_back({.id = id, .position = Vec3(static_cast<float>(id))});
      field.state.bodies.actors.emplace_back();
    }
    const Watcher watcher(field);
    march_for(field, 4);
    EXPECT_EQ(watcher.world.bodies().size(), crates);
    return watcher.last_message->size();
  };
  EXPECT_EQ(steady_bytes(150), steady_bytes(0));
}

TEST(Broadcaster, AnyViewIsSafe) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  constexpr float kEndless = std::numeric_limits<float>::infinity();
  const std::vector<std::pair<View, int>> cases{
      {{{kNan, 0}, {50, 50}}, 0},
      {{{0, 0}, {50, kNan}}, 0},
      {{{-kEndless, -kEndless}, {kEndless, kEndless}}, 25},
      {{{90, 90}, {10, 10}}, 0},
      {{{-3e38F, -3e38F}, {3e38F, 3e38F}}, 25},
      {{{500, 500}, {600, 600}}, 0},
      {{{40, 40}, {40, 40}}, 1},
  };
  Field field({});
  const Watcher watcher(field);
  for (const auto& [view, regions] : cases) {
    field.broadcaster->set_view(watcher.id, view);
    march_for(field, 6);
    EXPECT_EQ(regions_followed(field, watcher), regions);
  }
}

TEST(Welcome, CarriesTheSeatTheMapAndTheRules) {
  Field field({.mesh = true});
  field.level.spawns = {{.at = {1, 2, 3}}};
  field.rules.enemies = {{.name = "tank", .gait = defense::Gait::vehicle}};
  field.rules.structures.push_back(
      {.name = "cannon", .cost = 90, .weapon = defense::Weapon::cannon});
  client::World world;
  ASSERT_TRUE(world.apply(*welcome_to(field.level, field.rules, {"m1", 3, "http://x/"})->joined()));

  const wire::Welcome& welcome = *world.welcome();
  EXPECT_EQ(welcome.match_id()->str(), "m1");
  EXPECT_EQ(welcome.game()->str(), "defense");
  EXPECT_EQ(welcome.player(), 3);
  EXPECT_EQ(welcome.invite_url()->str(), "http://x/");
  EXPECT_EQ(welcome.map()->ground()->heights_m()->Get(7), field.level.terrain->ground.heights_m[7]);
  EXPECT_EQ(welcome.map()->mesh_indices()->size(), 3U);
  EXPECT_EQ(welcome.map()->spawns()->Get(0)->z(), 3);
  EXPECT_EQ(welcome.rules()->enemies()->Get(0)->gait(), wire::Gait::Vehicle);
  EXPECT_EQ(welcome.rules()->structures()->Get(1)->weapon(), wire::Weapon::Cannon);
  EXPECT_EQ(welcome.rules()->structures()->Get(1)->cost(), 90);
}

TEST(Welcome, TheLargestMapFitsAndOneTooDetailedIsRefusedByName) {
  const auto welcome_with = [](int cells) {
    terrain::Terrain terrain{.size_m = {terrain::kMaxSideM, terrain::kMaxSideM}};
    terrain.ground = {cells + 1, cells + 1, terrain::kMaxSideM / static_cast<float>(cells), {}};
    terrain.ground.heights_m.resize(static_cast<std::size_t>(cells + 1) * (cells + 1));
    return welcome_to(
        {.name = "alps", .terrain = std::make_shared<const terrain::Terrain>(std::move(terrain))},
        {}, {});
  };
  EXPECT_TRUE(client::World().apply(*welcome_with(2048)->joined()));
  const auto refused = welcome_with(4096);
  ASSERT_FALSE(refused);
  EXPECT_EQ(refused.error().place, "alps");
}

}  // namespace
}  // namespace redoubt::stream
