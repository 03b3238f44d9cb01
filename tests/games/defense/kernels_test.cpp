#include "server/games/defense/crowd/kernels.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "server/games/defense/crowd/search.hpp"
#include "server/games/defense/crowd/steering.hpp"
#include "shared/core/random.hpp"
#include "tests/games/defense/test_game.hpp"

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
    for (const EntityId size : {1, 3, 16, 21, 90, 500, 3000}) {
      PartitionSoldiers& soldiers = all.emplace_back();
      for (EntityId id = 1; id <= size; ++id) {
        const float side_m = id % 2 == 0 ? 32 : 9;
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
    crowd.has_floors = !crowd.has_floors;
    const Vec3 axes{1, crowd.has_floors ? 1 : 0, 1};
    crowd.sort(kCorner, soldiers, halo_soldiers);
    for (int strip = crowd.grid.strips.count; strip-- > 0;) jostle(crowd, strip);
    const SoldierBlock block = soldiers.block(soldiers.block_count() - 1);
    look_up_jostles(block, crowd, strides);
    for (std::size_t row = 0; row < block.size(); ++row) {
      Jostle plain;
      for (const Vec3& other : halo_soldiers) plain.add((block.position(row) - other) * axes);
      for (std::size_t other = 0; other < soldiers.size(); ++other) {
        if (other != block.first_row + row)
          plain.add((block.position(row) - soldiers.position(other)) * axes);
      }
      ASSERT_NEAR(strides.crowding[row], plain.crowding, 1e-5);
      ASSERT_NEAR(distance({strides.push_x[row], strides.push_z[row]}, plain.push), 0, 1e-5);
    }
  }
}

TEST_P(Kernels, AStepIsTakenOnlyInsideThePolygonWhetherOrNotAllShareIt) {
  const nav::Mesh& mesh = open_field()->foot_nav->mesh;
  const nav::Place middle = mesh.locate({48, 0, 16}).value();
  const nav::Tile& tile = mesh.tile(middle.ref.tile);
  Random random(3);
  for (const bool has_lost : {false, true}) {
    PartitionSoldiers soldiers;
    Strides strides;
    std::vector<std::uint32_t> outside;
    for (std::uint32_t row = 0; row < 203; ++row) {
      const bool is_lost = has_lost && row == 100;
      soldiers.add(
          {.position = at_height(middle.at, 0), .polygon = is_lost ? kLost : middle.ref.polygon});
      const Vec2 to = middle.at + Vec2{random.between(-20, 20), random.between(-20, 20)};
      std::tie(strides.to_x[row], strides.to_z[row]) = std::tie(to.x, to.z);
      if (is_lost || !tile.outlines[middle.ref.polygon].contains(to)) outside.push_back(row);
    }
    EXPECT_TRUE(
        std::ranges::equal(step_within_polygons(soldiers.block(0), tile, strides), outside));
    for (std::uint32_t row = 0; row < soldiers.size(); ++row) {
      const bool stays = std::ranges::binary_search(outside, row);
      ASSERT_EQ(soldiers.x[row], stays ? middle.at.x : strides.to_x[row]);
    }
  }
}

TEST_P(Kernels, SteeringEqualsThePlainVersionBitForBit) {
  Random random(2);
  for (PartitionSoldiers& soldiers : partitions()) {
    Strides strides;
    const SoldierBlock block = soldiers.block(0);
    const auto point = [&] { return kCorner + Vec2{random.unit(), random.unit()} * 32; };
    std::vector<nav::Heading> headings;
    for (std::size_t row = 0; row < block.size(); ++row) {
      strides.set_heading(
          row, headings.emplace_back(nav::Heading{
                   .exit = {point(), point()}, .anchor = point(), .is_in_the_open = row % 3 == 0}));
    }
    for (auto* column : {&strides.push_x, &strides.push_z})
      std::ranges::generate(*column, [&] { return random.between(-0.2F, 0.2F); });
    for (auto* column : {&strides.crowding, &strides.kind_speed_mps})
      std::ranges::generate(*column, [&] { return random.between(0, 3); });
    const PartitionSoldiers before = soldiers;
    strides.speed_share.fill(1);
    choose_ways(block, strides);
    accelerate(block, 77, strides);
    for (std::size_t row = 0; row < block.size(); ++row) {
      const Soldier soldier = before.row(row);
      const Vec2 at = flat(soldier.position);
      const Vec2 way = way_through(
          headings[row], at, corner_radius_m(headings[row], soldier.id, strides.crowding[row]));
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
    EXPECT_TRUE(std::ranges::equal(find_rows(soldiers.points(), Area::inside, centre, 8), inside));
    EXPECT_TRUE(
        std::ranges::equal(find_rows(soldiers.points(), Area::outside, centre, 8), outside));
  }
}

INSTANTIATE_TEST_SUITE_P(, Kernels, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& test) { return hwy::TargetName(test.param); });

}  // namespace
}  // namespace redoubt::defense
