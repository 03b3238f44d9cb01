#include "server/terrain/grid_file.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "server/terrain/scenario.hpp"
#include "tests/support/inputs.hpp"

namespace redoubt::terrain {
namespace {

constexpr std::string_view kGrid = "type octile\nheight 3\nwidth 4\nmap\n.@T.\nGOW.\nS..@\n";
constexpr std::string_view kScenario =
    "version 1\n0\tmaps/a.map\t4\t3\t0\t1\t3\t0\t5.41421356\n\n1 my map.map 4 3 3 2 0 0 0\n";

std::string grid_problem(std::string_view from, std::string_view to) {
  return problem_of(parse_grid(replaced(kGrid, from, to), "a.map"));
}

std::string scenario_problem(std::string_view from, std::string_view to) {
  return problem_of(parse_scenario(replaced(kScenario, from, to), "a.scen"));
}

TEST(Grid, BlockedCellsMergeIntoBlocksHoweverTheFileWasSaved) {
  for (const std::string& text :
       {std::string(kGrid), as_saved_on_windows(kGrid), replaced(kGrid, "..@\n", "..@"),
        replaced(kGrid, "height 3\nwidth 4", "WIDTH\t4\nHeight  3 ")}) {
    const Terrain terrain = parse_grid(text, "a.map").value();
    EXPECT_EQ(terrain.size_m, (Vec2{8, 6}));
    EXPECT_EQ(terrain.ground.height_at({7, 5}), 0);
    EXPECT_EQ(terrain.blocks, (std::vector<Box>{{{2, 0, 0}, {6, 4, 4}}, {{6, 0, 4}, {8, 4, 6}}}));
  }
}

TEST(Grid, BlocksCoverEachBlockedCellOnceAndNoOther) {
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    const int columns = 1 + static_cast<int>(random.below(12));
    const int rows = 1 + static_cast<int>(random.below(12));
    std::string text = fmt::format("type octile\nheight {}\nwidth {}\nmap", rows, columns);
    std::vector<int> blocked;
    for (int i = 0; i < columns * rows; ++i) {
      blocked.push_back(i > 0 && random.below(3) > 0 ? 1 : 0);
      text += fmt::format("{}{}", i % columns == 0 ? "\n" : "", blocked.back() == 1 ? '@' : '.');
    }
    const Terrain terrain = parse_grid(text, "a.map").value();
    std::vector<int> covered(blocked.size());
    for (const Box& block : terrain.blocks) {
      const Cell first = cell_at(flat(block.min));
      const Cell end = cell_at(flat(block.max));
      for (int z = first.z; z < end.z; ++z) {
        for (int x = first.x; x < end.x; ++x) ++covered.at((z * columns) + x);
      }
    }
    ASSERT_EQ(covered, blocked) << text;
  }
}

TEST(Grid, AFaultIsNamedWithItsLine) {
  EXPECT_EQ(grid_problem("width 4", "width 1025"),
            "a.map:3: width must be a whole number from 1 to 1024, not \"1025\"");
  EXPECT_EQ(grid_problem("width 4\n", ""),
            "a.map:3: the header must give a height and a width before \"map\"");
  EXPECT_EQ(grid_problem("GOW.", "GOW.."), "a.map:6: this row has 5 cells, and the width is 4");
  EXPECT_TRUE(grid_problem("GOW.", "G#W.").starts_with("a.map:6: unknown cell \"#\" in column 2"));
  EXPECT_EQ(grid_problem("S..@\n", ""), "a.map: the file is cut off after 2 of its 3 rows");
  EXPECT_EQ(grid_problem("height 3", "height 2"),
            "a.map:7: there are more rows than the height of 2");
  EXPECT_EQ(problem_of(parse_grid("height 1\nwidth 1\nmap\n@", "a.map")),
            "a.map: the grid has no walkable cell");
}

TEST(Grid, AFileCutOffAnywhereIsRefused) {
  for (std::size_t size = 0; size + 1 < kGrid.size(); ++size) {
    EXPECT_FALSE(parse_grid(kGrid.substr(0, size), "a.map")) << size;
  }
}

TEST(Scenario, RoutesKeepTheirOrderAndLinesInEveryWildForm) {
  for (const std::string& text : {std::string(kScenario), as_saved_on_windows(kScenario),
                                  replaced(kScenario, "version 1", "Version 1.0")}) {
    const std::vector<ScenarioRoute> routes = parse_scenario(text, "a.scen").value();
    ASSERT_EQ(routes.size(), 2);
    EXPECT_EQ(std::tuple(routes[0].line, routes[0].columns, routes[0].rows), std::tuple(2, 4, 3));
    EXPECT_EQ(std::pair(routes[0].start, routes[0].goal), std::pair(Cell{0, 1}, Cell{3, 0}));
    EXPECT_EQ(routes[0].optimal_cells, 5.41421356);
    EXPECT_EQ(std::pair(routes[1].line, routes[1].start), std::pair(4, Cell{3, 2}));
  }
}

TEST(Scenario, AFaultIsNamedWithItsLine) {
  EXPECT_EQ(scenario_problem("version 1", "version 2"),
            "a.scen:1: a scenario starts with \"version 1\", not \"version 2\"");
  EXPECT_EQ(scenario_problem("3 2 0 0", "3 3 0 0"),
            "a.scen:4: the start row must be a whole number from 0 to 2, not \"3\"");
  EXPECT_EQ(scenario_problem("5.41421356", "nan"),
            "a.scen:2: the optimal length must be a number from 0 up, not \"nan\"");
  EXPECT_EQ(scenario_problem(" 0 0 0\n", ""),
            "a.scen:4: a route has 9 fields, and this line has 7; the file is cut off");
  // Counted from the end, this would pass for a route from (2, 3) to (4, 1).
  EXPECT_EQ(problem_of(parse_scenario("version 1\n0 a.map 9 9 8 2 3 4 1 500\n", "a.scen")),
            "a.scen:2: a route has 9 fields, and this line has 10; put a tab or a space between "
            "fields, and none within a number");
  EXPECT_EQ(problem_of(parse_scenario("version 1\n", "a.scen")),
            "a.scen: the scenario has no routes");
}

}  // namespace
}  // namespace redoubt::terrain
