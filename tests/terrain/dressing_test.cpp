#include <gmock/gmock.h>

#include "tests/support/inputs.hpp"
#include "tests/terrain/small_map.hpp"

namespace redoubt::terrain {
namespace {

std::vector<Vec3> places_of(const Result<Map>& map, std::string_view model) {
  std::vector<Vec3> places;
  for (const Prop& prop : map.value().dressing.props) {
    if (prop.model == model) places.push_back(prop.at);
  }
  return places;
}

TEST(Dressing, EveryKeyReachesItsField) {
  const Dressing dressing = on_a_plain(R"(
      description = "Là-bas <b>"
      theme = "Snow"
      enemy_health = 1.5
      no_build = [{ from = [20, 4], to = [10, 8] }]
      prop = [{ model = "tent", at = [5, 6], turn_degrees = 45, scale = 2 }])")
                                ->dressing;
  EXPECT_EQ(dressing.description, "Là-bas <b>");
  EXPECT_EQ(dressing.theme, "snow");
  EXPECT_EQ(dressing.enemy_health, 1.5);
  EXPECT_EQ(dressing.no_build, (std::vector<Box>{{{10, -kMaxHeightM, 4}, {20, kMaxHeightM, 8}}}));
  EXPECT_THAT(dressing.props,
              testing::ElementsAre(testing::FieldsAre("tent", Vec3{5, 0, 6}, 45, 2)));
  EXPECT_EQ(on_a_plain("")->dressing.theme, "grass");
}

TEST(Dressing, APropStandsOnTheLowestFloorOrTheOneItNamesOrABlock) {
  const Result<Map> map = on_a_mesh(R"(
      block = [{ from = [101, 0, -36], to = [104, -34], height_m = 3 }]
      prop = [{ model = "rock", at = [110, -40] }, { model = "torch", at = [110, 2, -40] },
              { model = "banner", at = [102, -35] }])");
  EXPECT_EQ(places_of(map, "rock").at(0), (Vec3{20, 0, 20}));
  EXPECT_EQ(places_of(map, "torch").at(0), (Vec3{20, 5, 20}));
  EXPECT_EQ(places_of(map, "banner").at(0), (Vec3{4, 3, 30}));
}

TEST(Dressing, StrewnPropsKeepToOpenGroundAndStayPutWhenOthersAreAdded) {
  const std::string wood = R"(
      earthwork = [{ from = [0, 5, 20], width_m = 4, bank_m = 20 }]
      block = [{ from = [0, 0], to = [64, 20] }]
      prop = [{ model = "pine", at = [2, 20], count = 200, spread_m = 10 }])";
  const Result<Map> map = on_a_plain(wood);
  const std::vector<Vec3> pines = places_of(map, "pine");
  EXPECT_NEAR(pines.size(), 62, 20);
  for (const Vec3 at : pines) {
    EXPECT_LE(distance(flat(at), {2, 20}), 10);
    EXPECT_TRUE(at.x >= 0 && at.z >= 20);
    EXPECT_EQ(at.y, map->terrain.ground.height_at(flat(at)));
  }
  const std::string more = "prop = [{ model = 'bush', at = [2, 20], count = 9, spread_m = 5 },";
  EXPECT_EQ(places_of(on_a_plain(replaced(wood, "prop = [", more)), "pine"), pines);
}

TEST(Dressing, AFaultIsNamedWithItsLine) {
  EXPECT_EQ(problem_of(on_a_plain("theme = 'dessert'")),
            "a.toml:3: unknown theme \"dessert\"; did you mean \"desert\"?");
  EXPECT_EQ(problem_of(on_a_plain("[[prop]]\nat = [1, 1]\nmodel = 'catus'")),
            "a.toml:5: unknown model \"catus\"; did you mean \"cactus\"?");
  EXPECT_EQ(problem_of(on_a_plain("prop = [{ model = 'tree', at = [1, 1], count = 2 }]")),
            "a.toml:3: several props would stand on one spot; give them a spread_m");
  EXPECT_EQ(
      problem_of(on_a_plain("prop = [{ model = 'tree', at = [1, 1], count = 4096, spread_m = 9 },\n"
                            "{ model = 'tree', at = [1, 1] }]")),
      "a.toml:4: the map has more than 4096 props");
  EXPECT_EQ(problem_of(on_a_plain("no_build = [{ from = [1, 1], to = [1, 9] }]")),
            "a.toml:3: the no_build rectangle has no area; from and to are opposite corners");
  for (const std::string& description : {std::string(201, 'a'), std::string("a\\nb")}) {
    EXPECT_EQ(problem_of(on_a_plain("description = \"" + description + "\"")),
              "a.toml:3: description must be one line of at most 200 bytes");
  }
}

}  // namespace
}  // namespace redoubt::terrain
