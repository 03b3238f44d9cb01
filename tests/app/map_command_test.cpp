// `redoubt map`, run as its users run it.
#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/program.hpp"

namespace redoubt::app {
namespace {

using testing::HasSubstr;

constexpr std::string_view kGrid =
    "type octile\nheight 3\nwidth 5\nmap\n"
    "..@..\n"
    "..@..\n"
    ".....\n";

Ending routes(std::string_view scenario) {
  const ScratchFolder folder;
  return run("redoubt", {"map", "routes", folder.write("a.map", kGrid), "--json", "--scen",
                         folder.write("a.scen", scenario)});
}

TEST(MapRoutes, WalksEachRouteInCellsAndInTheFilesOrder) {
  const Json walks =
      json_of(routes("version 1\n0 a.map 5 3 1 0 3 0 6\n0 a.map 5 3 2 0 3 0 1\n"))["routes"];
  ASSERT_EQ(walks.size(), 2);
  EXPECT_EQ(walks[0]["arrived"], true);
  EXPECT_EQ(walks[0]["optimal"], 6);
  EXPECT_NEAR(walks[0]["length"].get<double>(), 5.2, 0.3);
  const auto points = walks[0]["points"].get<std::vector<std::array<double, 2>>>();
  EXPECT_EQ(points.front(), (std::array{1.5, 0.5}));
  EXPECT_EQ(points.back(), (std::array{3.5, 0.5}));
  for (std::size_t i = 1; i < points.size(); ++i) {
    const auto [x, y] = points[i];
    EXPECT_LE(std::hypot(x - points[i - 1][0], y - points[i - 1][1]), 0.5);
    EXPECT_FALSE(std::floor(x) == 2 && y < 2) << "inside the wall";
  }
  EXPECT_EQ(walks[1]["arrived"], false) << "it starts in a blocked cell";
}

TEST(MapRoutes, AScenarioForAnotherMapIsPointedOut) {
  EXPECT_THAT(routes("version 1\n0 b.map 9 9 1 0 3 0 6\n").log,
              HasSubstr("a.scen:2: the route was made for a map of 9 x 9 cells"));
  const Ending off = routes("version 1\n0 b.map 9 9 1 0 8 8 11\n");
  EXPECT_EQ(off.status, 1);
  EXPECT_THAT(off.log, HasSubstr("a.scen:2: the route leaves the map"));
}

TEST(MapCheck, DescribesAndDrawsABundledMap) {
  const ScratchFolder folder;
  const Json report =
      json_of(run("redoubt", {"map", "check", "meadow", "--json", "--png", folder.path("a.png")}));
  EXPECT_GT(report["polygons"], 25);
  EXPECT_NEAR(report["walkable_area_m2"].get<double>(), 23'000, 1500);
  ASSERT_EQ(report["spawns"].size(), 3);
  EXPECT_NEAR(report["spawns"][0]["route_m"].get<double>(), 80, 10);
  EXPECT_THAT(folder.read("a.png"), testing::StartsWith("\x89PNG"));
}

}  // namespace
}  // namespace redoubt::app
