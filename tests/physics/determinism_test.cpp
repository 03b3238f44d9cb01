#include <gtest/gtest.h>

#include <array>
#include <numeric>
#include <thread>

#include "server/engine/pool.hpp"
#include "tests/physics/yard.hpp"

namespace redoubt::physics::test {
namespace {

class ShuffledFork final : public Fork {
  void run(std::size_t count, Tasks tasks) override {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    for (auto left = static_cast<std::uint32_t>(count); left > 0; --left) {
      std::swap(order[random_.below(left)], order[left - 1]);
      tasks(order[left - 1], order[left - 1] + 1);
    }
  }

  Random random_{99};
};

terrain::Terrain battlefield() {
  terrain::Terrain map = hills();
  add_floor(map.mesh, {110, 6, 110}, 30, 6);
  map.blocks.push_back({{100, -4, 140}, {108, 8, 150}});
  return map;
}

// Does what a game does: throws bodies in, takes them out, wrecks vehicles, builds and sells.
void play(Yard& yard, int from_tick, int to_tick, Fork& fork, std::uint64_t seed = 1) {
  constexpr std::array<ShapeId, 6> kKinds{kCrate, kBall, kVehicle, kSoldier, kPebble, kShell};
  for (int tick = from_tick; tick < to_tick; ++tick) {
    Random random(seed, tick);
    const auto any_place = [&] { return Vec2{random.between(50, 200), random.between(50, 200)}; };
    for (int i = 0; i < (tick == 0 ? 300 : 2); ++i) {
      const Vec2 place = any_place();
      yard.throw_in(kKinds[random.below(kKinds.size())], at_height(place, 9), random);
    }
    const auto count = static_cast<std::uint32_t>(yard.bodies.size());
    Body& chosen = yard.bodies[random.below(count)];
    if (chosen.shape == kVehicle) chosen.shape = kWreck;
    yard.bodies[random.below(count)] = yard.bodies.back();
    yard.bodies.pop_back();
    yard.fixtures.push_back(tower(yard.next_id++, any_place()));
    if (yard.fixtures.size() > 60) yard.fixtures.erase(yard.fixtures.begin());
    yard.step(fork);
  }
}

std::vector<Body> outcome(Fork& fork, std::uint64_t seed = 1) {
  Yard yard(battlefield());
  play(yard, 0, 150, fork, seed);
  return yard.bodies;
}

TEST(Determinism, TaskOrderAndThreadCountChangeNoBit) {
  SerialFork serial;
  const std::vector<Body> expected = outcome(serial);
  EXPECT_FALSE(identical(outcome(serial, 2), expected));
  ShuffledFork shuffled;
  EXPECT_TRUE(identical(outcome(shuffled), expected));
  for (const int threads : {2, 8}) {
    engine::PoolFork fork;
    engine::Pool(threads).run([&] { EXPECT_TRUE(identical(outcome(fork), expected)) << threads; });
  }
}

TEST(Determinism, SimulationsThatShareAPoolDoNotDisturbEachOther) {
  std::array<std::vector<Body>, 4> outcomes;
  engine::Pool pool(4);
  {
    std::vector<std::jthread> matches;
    matches.reserve(outcomes.size());
    for (std::size_t seed = 0; seed < outcomes.size(); ++seed) {
      matches.emplace_back([&, seed] {
        engine::PoolFork fork;
        pool.run([&] { outcomes[seed] = outcome(fork, seed); });
      });
    }
  }
  SerialFork serial;
  for (std::size_t seed = 0; seed < outcomes.size(); ++seed) {
    EXPECT_TRUE(identical(outcomes[seed], outcome(serial, seed))) << seed;
  }
}

TEST(Determinism, AfterAResetItContinuesAsANewSimulationOfTheSameData) {
  SerialFork fork;
  Yard original(battlefield(), 2);
  play(original, 0, 200, fork);
  ASSERT_TRUE(std::ranges::any_of(original.bodies, &Body::asleep));
  original.simulation.reset();

  Yard loaded(battlefield(), 2);
  loaded.bodies = original.bodies;
  loaded.fixtures = original.fixtures;
  loaded.next_id = original.next_id;
  play(original, 200, 260, fork);
  play(loaded, 200, 260, fork);
  EXPECT_TRUE(identical(original.bodies, loaded.bodies));
}

}  // namespace
}  // namespace redoubt::physics::test
