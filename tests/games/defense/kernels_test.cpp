#include "server/games/defense/crowd/kernels.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "server/games/defense/crowd/steering.hpp"
#include "shared/core/random.hpp"

namespace redoubt::defense {
namespace {

constexpr Vec2 kCorner{64, 96};

// Runs each test for every instruction set of this processor, on partitions of awkward sizes.
class Kernels : public testing::TestWithParam<std::int64_t> {
 protected:
  Kernels() { hwy::SetSupportedTargetsForTest(GetParam()); }
  ~Kernels() override { hwy::SetSupportedTargetsForTest(0); }

  // Half of them in one knot, and on two floors.
  static std::vector<PartitionSoldiers> partitions() {
    Random random(1);
    std::vector<PartitionSoldiers> all;
    for (const EntityId size : {1, 3, 16, 21, 700}) {
      PartitionSoldiers& soldiers = all.emplace_back();
      for (EntityId id = 1; id <= size; ++id) {
        const float side_m = id % 2 == 0 ? 32 : 3;
        const Vec2 at = kCorner + Vec2{random.unit(), random.unit()} * side_m;
        soldiers.add({id,
                      0,
                      at_height(at, id % 3 == 0 ? 4 : random.unit() / 4),
                      {random.unit(), -random.unit()}});
      }
    }
    return all;
  }
};

TEST_P(Kernels, JostleFindsEveryNeighbourThatComparingAllPairsDoes) {
  const std::vector<Vec3> halo_soldiers{{63.9F, 0, 97}, {65, 0, 95.8F}, {96.5F, 0, 100}};
  Crowd crowd;
  Strides strides;
  for (PartitionSoldiers& soldiers : partitions()) {
    strides.make_room(soldiers.size());
    crowd.line_up(kCorner, soldiers, halo_soldiers);
    jostle(soldiers, crowd, strides);
    for (std::size_t row = 0; row < soldiers.size(); ++row) {
      Jostle plain;
      for (const Vec3& stranger : halo_soldiers) plain.add(soldiers.position(row) - stranger);
      for (std::size_t other = 0; other < soldiers.size(); ++other) {
        if (other != row) plain.add(soldiers.position(row) - soldiers.position(other));
      }
      ASSERT_NEAR(strides.crowding[row], plain.crowding, 1e-5);
      ASSERT_NEAR(distance({strides.push_x[row], strides.push_z[row]}, plain.push), 0, 1e-5);
    }
  }
}

TEST_P(Kernels, SteeringEqualsThePlainVersionBitForBit) {
  Random random(2);
  for (PartitionSoldiers& soldiers : partitions()) {
    Strides strides;
    strides.make_room(soldiers.size());
    const auto point = [&] { return kCorner + Vec2{random.unit(), random.unit()} * 32; };
    std::vector<nav::Heading> headings;
    for (std::size_t row = 0; row < soldiers.size(); ++row) {
      strides.set_heading(row, headings.emplace_back(nav::Heading{{point(), point()}, point()}));
    }
    for (std::vector<float>* column : {&strides.push_x, &strides.push_z})
      std::ranges::generate(*column, [&] { return random.between(-0.2F, 0.2F); });
    for (std::vector<float>* column : {&strides.crowding, &strides.kind_speed_mps})
      std::ranges::generate(*column, [&] { return random.between(0, 2); });
    const PartitionSoldiers before = soldiers;
    choose_ways(soldiers, strides);
    accelerate(soldiers, 77, strides);
    for (std::size_t row = 0; row < soldiers.size(); ++row) {
      const Soldier soldier = before.row(row);
      const Vec2 at = flat(soldier.position);
      const Vec2 way =
          way_through(headings[row], at, corner_radius_m(soldier.id, strides.crowding[row]));
      const Vec2 plain = next_velocity(
          soldier.velocity, way, own_speed_mps(strides.kind_speed_mps[row], soldier.id),
          sidle_of(soldier.id, 77),
          {{strides.push_x[row], strides.push_z[row]}, strides.crowding[row]});
      ASSERT_EQ(soldiers.row(row).velocity, plain);
    }
  }
}

TEST_P(Kernels, FindRowsSplitsAPartitionAtTheSidesOfASquare) {
  const Vec2 centre = kCorner + Vec2{9, 10};
  for (const PartitionSoldiers& soldiers : partitions()) {
    std::vector<std::uint32_t> inside;
    std::vector<std::uint32_t> outside;
    for (std::uint32_t row = 0; row < soldiers.size(); ++row) {
      const Vec2 offset = flat(soldiers.position(row)) - centre;
      (std::max(std::abs(offset.x), std::abs(offset.z)) < 8 ? inside : outside).push_back(row);
    }
    EXPECT_TRUE(std::ranges::equal(find_rows(soldiers, Side::inside, centre, 8), inside));
    EXPECT_TRUE(std::ranges::equal(find_rows(soldiers, Side::outside, centre, 8), outside));
  }
}

INSTANTIATE_TEST_SUITE_P(, Kernels, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& test) { return hwy::TargetName(test.param); });

}  // namespace
}  // namespace redoubt::defense
