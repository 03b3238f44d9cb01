// Reads Moving AI scenario files (.scen): routes across a grid, each with its optimal length.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "shared/core/grid.hpp"
#include "shared/core/result.hpp"

namespace redoubt::terrain {

// Start and goal lie inside the stated grid, but either may be a blocked cell.
struct ScenarioRoute {
  int line = 0;
  int columns = 0;  // of the grid that the route was made for
  int rows = 0;
  Cell start;  // x is the column and z the row
  Cell goal;
  double optimal_cells = 0;
};

// In the file's order. A file with no routes is an error.
[[nodiscard]] Result<std::vector<ScenarioRoute>> load_scenario(const std::filesystem::path& path);
[[nodiscard]] Result<std::vector<ScenarioRoute>> parse_scenario(std::string_view text,
                                                                std::string_view source);

}  // namespace redoubt::terrain
