#include "server/maps/routes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "server/nav/bake.hpp"
#include "server/nav/survey.hpp"

namespace redoubt::maps {

std::vector<defense::Walk> walk_from_spawns(const defense::Level& level, float speed_mps) {
  const nav::Mesh& mesh = level.foot_nav->mesh;
  const nav::Place base = mesh.locate(level.base).value();
  const nav::Field field = nav::solve_field(mesh, base);
  std::vector<defense::Walk> walks;
  walks.reserve(level.spawns.size());
  for (const defense::Spawn& spawn : level.spawns) {
    walks.push_back(
        defense::walk_alone(mesh, field, mesh.locate(spawn.at).value(), base, speed_mps));
  }
  return walks;
}

std::vector<defense::Walk> walk_scenario(const nav::Mesh& mesh,
                                         std::span<const terrain::ScenarioRoute> routes,
                                         float speed_mps, Fork& fork) {
  std::vector<defense::Walk> walks(routes.size());
  fork.each(routes.size(), [&](std::size_t i) {
    const std::vector<nav::Place> start = nav::floors_at(mesh, centre_of(routes[i].start));
    const std::vector<nav::Place> goal = nav::floors_at(mesh, centre_of(routes[i].goal));
    if (start.empty() || goal.empty()) return;
    walks[i] = defense::walk_alone(mesh, nav::solve_field(mesh, goal.front()), start.front(),
                                   goal.front(), speed_mps);
  });
  return walks;
}

// Printed route by route, since a large scenario has tens of millions of points.
void print_routes_json(std::span<const terrain::ScenarioRoute> routes,
                       std::span<const defense::Walk> walks) {
  fmt::print(R"({{"routes":[)");
  for (std::size_t i = 0; i < routes.size(); ++i) {
    std::string points;
    for (const Vec2 point : walks[i].points) {
      fmt::format_to(std::back_inserter(points), "{}[{:.3f},{:.3f}]", points.empty() ? "" : ",",
                     point.x / kCellM, point.z / kCellM);
    }
    fmt::print(R"({}{{"arrived":{},"length":{},"optimal":{},"points":[{}]}})",
               i == 0 ? "\n" : ",\n", walks[i].arrived, walks[i].length_m / kCellM,
               routes[i].optimal_cells, points);
  }
  fmt::print("\n]}}\n");
}

void print_routes_summary(std::span<const terrain::ScenarioRoute> routes,
                          std::span<const defense::Walk> walks) {
  std::vector<double> ratios;
  for (std::size_t i = 0; i < routes.size(); ++i) {
    if (walks[i].points.empty()) {
      fmt::print("line {}: the route starts or ends in a blocked cell\n", routes[i].line);
    } else if (!walks[i].arrived) {
      const Vec2 end = walks[i].points.back() * (1 / kCellM);
      fmt::print("line {}: the soldier stopped at column {:.1f}, row {:.1f}\n", routes[i].line,
                 end.x, end.z);
    } else if (routes[i].optimal_cells > 0) {
      ratios.push_back(walks[i].length_m / kCellM / routes[i].optimal_cells);
    }
  }
  fmt::print("{} of {} soldiers arrived\n",
             std::ranges::count(walks, true, &defense::Walk::arrived), walks.size());
  if (ratios.empty()) return;
  std::ranges::sort(ratios);
  fmt::print("walked length over the optimum: median {:.3f}, p95 {:.3f}, worst {:.3f}\n",
             ratios[ratios.size() / 2], ratios[ratios.size() * 95 / 100], ratios.back());
}

}  // namespace redoubt::maps
