#include <gmock/gmock.h>

#include "tests/games/rally/test_rally.hpp"
#include "tests/support/inputs.hpp"
#include "tests/support/terrains.hpp"

namespace redoubt::rally {
namespace {

using testing::HasSubstr;

std::string problem_on(terrain::Terrain terrain) {
  SerialFork fork;
  return problem_of(Course::bake({"ford", "ford.toml", std::move(terrain)}, fork));
}

TEST(Course, AMapWithNowhereToDriveIsRefused) {
  const std::string expected =
      "ford.toml: the map has nowhere to drive: cars need 1440 square metres";
  EXPECT_THAT(problem_on(terrain::flat_ground({24, 24})), HasSubstr(expected));
  EXPECT_THAT(problem_on(test::scattered_blocks(64, 0.3F, 1)), HasSubstr(expected));
  EXPECT_THAT(problem_on(terrain::generate_terrain({{96, 96}, 1, 120, 16})), HasSubstr(expected));
  EXPECT_EQ(problem_on(terrain::flat_ground({56, 56})), "no problem");
}

TEST(Course, SitesAreOnOneConnectedAreaAndOnEveryFloorOfIt) {
  terrain::Terrain divided = terrain::flat_ground({128, 64});
  divided.blocks.push_back({{40, 0, 0}, {44, 4, 64}});
  const auto course = course_on(divided);
  for (const Vec3 site : course->sites) EXPECT_GT(site.x, 46);

  const Course& quarry = bundled("quarry");
  const auto by_the_bridge = [&](float y) {
    return quarry.site_index.distance_to_nearest({144, y, 128}, 50);
  };
  EXPECT_LT(by_the_bridge(3), 5);
  EXPECT_LT(by_the_bridge(10.5F), 5);
}

TEST(Course, RulesWithMoreCarsThanTheMapHoldsAreRefused) {
  EXPECT_THAT(problem_of(plain().create_game({{{"mob", "version = 1\ncars = 5000"}}})),
              HasSubstr("mob: 5000 cars and 6 flags do not fit on the map field"));
}

TEST(Course, EveryBundledMapCanBeDriven) {
  for (const std::string& name : content::bundled_maps()) {
    EXPECT_GT(glm::distance(bundled(name).home_of(1), bundled(name).home_of(2)), 40) << name;
  }
}

TEST(PointIndex, FindsWhatASearchOfAllWould) {
  Random random(1);
  const auto anywhere = [&] {
    return Vec3{random.between(-20, 320), random.between(0, 9), random.between(-20, 120)};
  };
  for (const std::size_t count : {0, 1, 7, 500}) {
    std::vector<Vec3> points(count);
    std::ranges::generate(points, anywhere);
    PointIndex index;
    index.build(points, {300, 100}, std::identity());
    for (int i = 0; i < 200; ++i) {
      const Vec3 place = anywhere();
      const auto best = std::ranges::min_element(
          points, {}, [&](Vec3 point) { return glm::distance(point, place); });
      ASSERT_EQ(index.nearest(place).value_or(0), best - points.begin());
    }
  }
}

}  // namespace
}  // namespace redoubt::rally
