// `redoubt map check` and `redoubt map routes`: tools for map authors.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

#include "server/app/subcommands.hpp"
#include "server/content/content.hpp"
#include "server/engine/pool.hpp"
#include "server/games/defense/bundled_rules.hpp"
#include "server/games/defense/level/floor_choice.hpp"
#include "server/map_images/preview.hpp"
#include "server/maps/picture.hpp"
#include "server/maps/routes.hpp"
#include "server/nav/bake.hpp"
#include "server/nav/survey.hpp"
#include "server/pack/content_finder.hpp"
#include "shared/core/file.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/cpu.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::app {
namespace {

struct MapOptions {
  std::string game;
  std::string map;
  std::string png;
  std::string preview;
  std::string scenario;
  std::string data_dir;
  bool json = false;
};

float soldier_speed_mps() {
  const defense::Rules rules = defense::load_rules(defense::kDefaultRules).value();
  return std::ranges::find(rules.enemies, defense::Gait::foot, &defense::EnemyKind::gait)
      ->speed_mps;
}

// At the altitude that the map's file gives it, to the navmesh's precision. Zero has no sign.
double reported_y(Vec3 point, const terrain::Placement& placement) {
  const double y = point.y + (placement.origin.y * placement.scale);
  return (std::round(y * 10) / 10) + 0.0;
}

// A last member for the JSON, or a last line for the text.
std::string rules_note(const terrain::Map& map, bool json) {
  if (map.rules.empty()) return "";
  if (!json) return fmt::format("rules: {}\n", escape_for_terminal(map.rules));
  return R"(,"rules":)" + escape_json_for_terminal(nlohmann::json(map.rules).dump());
}

void print_check(const defense::Level& level, const terrain::Map& map,
                 std::span<const defense::Walk> walks, bool json) {
  const terrain::Placement& placement = map.placement;
  const nav::Mesh& mesh = level.foot_nav->mesh;
  const float area_m2 = nav::area_m2(mesh, nav::all_polygons(mesh));
  const auto place = [&](Vec3 point) {
    const double y = reported_y(point, placement);
    return json ? fmt::format(R"("x":{},"y":{},"z":{})", point.x, y, point.z)
                : fmt::format("x {:.1f}, y {:.1f}, z {:.1f}", point.x, y, point.z);
  };
  std::vector<std::string> spawns;
  for (std::size_t i = 0; i < walks.size(); ++i) {
    const defense::Spawn& spawn = level.spawns[i];
    const bool vehicles = spawn.vehicles_at.has_value();
    spawns.push_back(json ? fmt::format(R"({{{},"route_m":{},"vehicles":{}}})", place(spawn.at),
                                        walks[i].length_m, vehicles)
                          : fmt::format("spawn at {}: {:.0f} m to the base{}", place(spawn.at),
                                        walks[i].length_m,
                                        vehicles ? "" : ", with no lane wide enough for vehicles"));
  }
  if (json) {
    fmt::print(R"({{"polygons":{},"walkable_area_m2":{},"base":{{{}}},"spawns":[{}]{}}})"
               "\n",
               mesh.polygon_count(), area_m2, place(level.base), fmt::join(spawns, ","),
               rules_note(map, json));
    return;
  }
  fmt::print("{}: {:.0f} x {:.0f} m, {:.0f} square metres walkable, {} polygons\nbase at {}\n{}\n",
             escape_for_terminal(level.name), level.terrain->size_m.x, level.terrain->size_m.z,
             area_m2, mesh.polygon_count(), place(level.base), fmt::join(spawns, "\n"));
  if (const glm::dvec3 origin = placement.origin + 0.0; origin.x != 0 || origin.z != 0) {
    fmt::print("x and z count from the mesh's point [{:.7g}, {:.7g}]\n", origin.x, origin.z);
  }
  fmt::print("{}", rules_note(map, json));
}

Result<> write_preview(const MapOptions& options, const terrain::Map& map) {
  if (options.preview.empty()) return {};
  return map_images::draw_preview(map).and_then(
      [&](const std::string& png) { return write_file(options.preview, png); });
}

Result<> draw(const MapOptions& options, const terrain::Map& map, const nav::Mesh& foot,
              std::span<const defense::Walk> walks, std::span<const maps::Finding> findings) {
  if (Result<> drawn = write_preview(options, map); !drawn) return drawn;
  if (options.png.empty()) return {};
  return maps::draw_map(map, foot, walks, findings).and_then([&](const std::string& png) {
    return write_file(options.png, png);
  });
}

// A bake stops at its first error. A map author wants all of them, and the picture above all.
Error explain(const MapOptions& options, terrain::Map map, const Error& first, Fork& fork) {
  const auto foot = nav::bake(map.terrain, nav::kOnFoot, fork);
  if (!foot) return first;
  const std::vector<maps::Finding> faults = defense::choose_marker_heights(map, (*foot)->mesh)
                                                ? maps::find_faults(map, (*foot)->mesh)
                                                : std::vector<maps::Finding>();
  if (const Result<> drawn = draw(options, map, (*foot)->mesh, {}, faults); !drawn) {
    fmt::print(stderr, "error: {}\n", drawn.error().message());
  }
  if (faults.empty()) return first;
  for (const maps::Finding& fault : std::span(faults).first(faults.size() - 1)) {
    fmt::print(stderr, "error: {}\n", fault.error.message());
  }
  return faults.back().error;
}

Result<> check(const MapOptions& options, terrain::Map map, Fork& fork) {
  const auto level = defense::bake_level(map, fork);
  if (!level) return fail(explain(options, std::move(map), level.error(), fork));
  map.base = (*level)->base_marker;
  map.spawns = (*level)->spawn_markers;
  const std::vector<defense::Walk> walks = maps::walk_from_spawns(**level, soldier_speed_mps());
  print_check(**level, map, walks, options.json);
  const std::vector<maps::Finding> weaknesses = maps::find_weaknesses(map, **level, walks);
  for (const maps::Finding& weakness : weaknesses) {
    fmt::print(stderr, "warning: {}\n", weakness.error.message());
  }
  if (auto drawn = draw(options, map, (*level)->foot_nav->mesh, walks, weaknesses); !drawn) {
    return drawn;
  }
  const auto stopped = std::ranges::find(walks, false, &defense::Walk::arrived);
  if (stopped == walks.end()) return {};
  return fail(options.map, fmt::format("a soldier stopped at x {:.1f}, z {:.1f}",
                                       stopped->points.back().x, stopped->points.back().z));
}

// Of any game but tower defense, only its verdict is known.
Result<> check_for(const game::GameType& game, const MapOptions& options, terrain::Map map,
                   Fork& fork) {
  if (!options.png.empty())
    return fail("--png", "it draws only for tower defense", "use --preview");
  const auto level = game.load_level(map, fork, {});
  if (!level) return fail(level.error());
  const Vec2 size_m = map.terrain.size_m;
  if (options.json) {
    fmt::print(R"({{"game":"{}","size_m":[{},{}]{}}})"
               "\n",
               game.name(), size_m.x, size_m.z, rules_note(map, true));
  } else {
    fmt::print("{}: {:.0f} x {:.0f} m, and can be played in {}\n{}", escape_for_terminal(map.name),
               size_m.x, size_m.z, game.name(), rules_note(map, false));
  }
  return write_preview(options, map);
}

Result<> routes(const MapOptions& options, const terrain::Map& map, Fork& fork) {
  const auto scenario = terrain::load_scenario(options.scenario);
  if (!scenario) return fail(scenario.error());
  const Cell size = cell_at(map.terrain.size_m);
  for (const terrain::ScenarioRoute& route : *scenario) {
    if (std::max(route.start.x, route.goal.x) < size.x &&
        std::max(route.start.z, route.goal.z) < size.z)
      continue;
    return fail(fmt::format("{}:{}", options.scenario, route.line),
                fmt::format("the route leaves the map, which has {} x {} cells", size.x, size.z),
                "use the map that the scenario was made for");
  }
  const auto misfit = std::ranges::find_if(*scenario, [size](const terrain::ScenarioRoute& route) {
    return Cell{route.columns, route.rows} != size;
  });
  if (misfit != scenario->end()) {
    log::warn("{}:{}: the route was made for a map of {} x {} cells, and this one has {} x {}",
              options.scenario, misfit->line, misfit->columns, misfit->rows, size.x, size.z);
  }
  const auto bake = nav::bake(map.terrain, nav::kOnFoot, fork);
  if (!bake) return fail(map.source, bake.error().cause, bake.error().remedy);
  const std::vector<defense::Walk> walks =
      maps::walk_scenario((*bake)->mesh, *scenario, soldier_speed_mps(), fork);
  (options.json ? maps::print_routes_json : maps::print_routes_summary)(*scenario, walks);
  return {};
}

// With no data folder to look in, the rules may yet be on the server that the map is for.
Result<terrain::Map> load_and_check_rules(const game::Registry& games, const game::GameType& game,
                                          const MapOptions& options) {
  Result<pack::ContentFinder> finder =
      pack::ContentFinder::for_command(options.data_dir, options.map);
  if (!finder) return fail(finder.error());
  Result<terrain::Map> map =
      finder->find_map(game, options.map).and_then([&](const std::string& found) {
        return content::load_map(found, game.own_maps());
      });
  if (!map) return fail(finder->relabel(map.error()));
  map->source = finder->relabel(map->source);
  if (const Result<std::string> rules = finder->rules_of(*map, game, games); !rules) {
    if (finder->has_folder()) return fail(rules.error());
    fmt::print(stderr, "warning: {}\n", escape_for_terminal(rules.error().message()));
  }
  return map;
}

}  // namespace

Job declare_map(const game::Registry& games, CLI::App& command) {
  auto options = std::make_shared<MapOptions>();
  command.require_subcommand(1);
  CLI::App* check_command = command.add_subcommand("check", "Validate a map and describe it");
  CLI::App* routes_command =
      command.add_subcommand("routes", "Walk a soldier along each route of a scenario file");
  for (CLI::App* each : {check_command, routes_command}) {
    each->add_option("map", options->map,
                     "A bundled name, or a .toml, .glb, .gltf, .obj, .png or .map file")
        ->required();
    each->add_flag("--json", options->json, "Print JSON");
  }
  declare_game(games, *check_command, options->game);
  declare_data_dir(*check_command, options->data_dir);
  check_command->add_option("--png", options->png,
                            "Draw navmesh, no-build areas, routes and faults into this file");
  check_command->add_option("--preview", options->preview,
                            "Draw the lobby's picture into this file");
  routes_command->add_option("--scen", options->scenario, "A Moving AI .scen file")->required();

  return [&games, options, check_command] {
    const game::GameType* owner = games.owner_of_map(options->map);
    const bool implies_game =
        owner != nullptr && check_command->parsed() && check_command->count("--game") == 0;
    const game::GameType& game = implies_game ? *owner : *games.find(options->game).value();
    Result<> result;
    engine::Pool(platform::usable_cpus()).run([&] {
      engine::PoolFork fork;
      result = load_and_check_rules(games, game, *options).and_then([&](terrain::Map map) {
        if (game.name() != game::kDefaultGame)
          return check_for(game, *options, std::move(map), fork);
        return check_command->parsed() ? check(*options, std::move(map), fork)
                                       : routes(*options, map, fork);
      });
    });
    return result;
  };
}

}  // namespace redoubt::app
