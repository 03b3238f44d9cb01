#include "server/serve/fill_catalog.hpp"

#include <chrono>
#include <filesystem>
#include <tuple>
#include <utility>

#include "server/map_images/preview.hpp"
#include "server/terrain/ground_image.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/clock.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::serve {
namespace {

namespace fs = std::filesystem;

Result<host::MapCard> card_of(const terrain::Map& map) {
  return map_images::draw_preview(map).map(
      [&](std::string png) { return host::MapCard{map.dressing.description, std::move(png)}; });
}

// Draws the preview with the base and spawns that the bake chose, if the file named none.
Result<host::MapCard> card_of(const stream::MapInfo& info) {
  terrain::Map map{.name = info.name, .terrain = *info.terrain, .dressing = info.dressing};
  map.base = terrain::Marker{flat(info.base), info.base.y};
  for (const Vec3 spawn : info.spawns) map.spawns.push_back({flat(spawn), spawn.y});
  return card_of(map);
}

Result<host::LoadedMap> bake(const game::GameType& game, terrain::Map map, Fork& fork) {
  using namespace std::chrono_literals;
  const std::string name = map.name;
  const Clock::time_point start = Clock::now();
  Clock::time_point next_report = start;
  const auto report = [&](std::size_t tiles_done, std::size_t tiles) {
    if (Clock::now() < next_report) return;
    next_report = Clock::now() + 500ms;
    log::info("baking {}: {} of {} tiles", name, tiles_done, tiles);
  };
  Result<host::LoadedMap> ground = host::load_for(game, std::move(map), fork, report);
  if (ground) log::info("baked {} in {} ms", name, (Clock::now() - start) / 1ms);
  return ground;
}

// Bakes it for the first game that accepts it. Later games bake it on first use.
Result<host::LoadedMap> bake_for_any(const game::Registry& games, const terrain::Map& map,
                                     Fork& fork) {
  std::vector<std::pair<std::string_view, Error>> refusals;
  for (const game::GameType* game : games.all()) {
    Result<host::LoadedMap> ground = bake(*game, map, fork);
    if (!ground) {
      refusals.emplace_back(game->name(), ground.error());
      continue;
    }
    for (const auto& [name, error] : refusals) {
      log::warn("{:?} cannot be played in {}: {}", map.name, name, error.message());
    }
    return ground;
  }
  return fail(refusals.front().second);
}

// These two return the name that it is registered under.

Result<std::string> add_map(host::Catalog& catalog, const std::string& name_or_path, Fork& fork,
                            map_images::GroundImages& images) {
  const Result<host::LoadedMap> ground =
      content::load_map(name_or_path).and_then([&](const terrain::Map& map) {
        return bake_for_any(catalog.games(), map, fork);
      });
  if (!ground) return fail(ground.error());
  const stream::MapInfo& info = ground->level->map();
  return card_of(info).map([&](host::MapCard card) {
    catalog.add_loaded_map(*ground, std::move(card));
    for (const game::GameType* game : catalog.games().all()) {
      if (game == &ground->level->type()) break;
      catalog.withhold_map(info.name, *game);  // it has refused the map
    }
    images[info.name] = terrain::ground_image_of(name_or_path);
    return info.name;
  });
}

Result<std::string> add_rules(host::Catalog& catalog, const game::GameType& game,
                              const std::string& name_or_path) {
  return game.load_rules(name_or_path).map([&](const game::Rules& rules) {
    catalog.add_rules(game, rules);
    return rules.texts.front().name;
  });
}

template <class Add>
void add_folder(const fs::path& folder, content::FileKind kind, Add add) {
  std::error_code ignored;
  if (fs::status(folder, ignored).type() == fs::file_type::not_found) return;
  const Result<std::vector<fs::path>> files = content::list_folder(folder, kind);
  if (!files) {
    log::warn("skipped a folder: {}", files.error().message());
    return;
  }
  for (const fs::path& file : *files) {
    if (const Result<std::string> name = add(file.string())) {
      log::info("offering {:?} from {:?}", *name, file.string());
    } else {
      log::warn("skipped {:?}: {}", file.string(), name.error().message());
    }
  }
}

// The default game's files are in rules/, and any other's in rules/GAME/.
Result<> add_all_rules(host::Catalog& catalog, const game::GameType& game,
                       const fs::path& data_dir) {
  for (const std::string& name : game.bundled_rules()) {
    if (const auto added = add_rules(catalog, game, name); !added) return fail(added.error());
  }
  if (data_dir.empty()) return {};
  const fs::path folder = data_dir / "rules";
  add_folder(game.name() == game::kDefaultGame ? folder : folder / game.name(),
             content::FileKind::rules,
             [&](const std::string& file) { return add_rules(catalog, game, file); });
  return {};
}

// Each map is loaded now for its preview, then reloaded and baked on first use.
Result<> add_bundled_maps(host::Catalog& catalog, Fork& fork) {
  struct Bundled {
    std::string name;
    const game::GameType* owner = nullptr;  // null if it is for every game
    Result<host::MapCard> card;

    [[nodiscard]] Result<terrain::Map> read() const {
      return content::load_map(name, owner != nullptr ? owner->own_maps() : EmbeddedFiles());
    }
  };
  std::vector<Bundled> maps;
  for (const std::string& name : content::bundled_maps()) maps.push_back({name});
  for (const game::GameType* game : catalog.games().all()) {
    for (const std::string& name : content::names_of(game->own_maps()))
      maps.push_back({name, game});
  }
  std::erase_if(maps, [&](const Bundled& map) { return catalog.has_map(map.name); });
  fork.each(maps.size(), [&](std::size_t i) {
    maps[i].card = maps[i].read().and_then([](const terrain::Map& map) { return card_of(map); });
  });
  for (const auto& [name, owner, card] : maps) {
    if (!card) return fail(card.error());
    catalog.add_map(name, std::bind_front(&Bundled::read, Bundled{name, owner}), *card);
    for (const game::GameType* game : catalog.games().all()) {
      if (owner != nullptr && game != owner) catalog.withhold_map(name, *game);
    }
  }
  return {};
}

// Otherwise the first match of each game that this server takes over would hold up all the rest.
void prepare_for_handovers(host::Catalog& catalog, const host::LobbyOptions& options, Fork& fork) {
  for (const game::GameType* game : catalog.games().all()) {
    std::ignore = game->simulation_version();
    const auto own = options.own_maps.find(game->name());
    if (own != options.own_maps.end()) std::ignore = catalog.map(*game, own->second, fork);
  }
}

}  // namespace

Result<host::LobbyOptions> fill_catalog(host::Catalog& catalog, const config::Settings& settings,
                                        Fork& fork, map_images::GroundImages& images) {
  for (const game::GameType* game : catalog.games().all()) {
    if (const Result<> added = add_all_rules(catalog, *game, settings.data_dir); !added) {
      return fail(added.error());
    }
  }
  if (!settings.data_dir.empty()) {
    add_folder(fs::path(settings.data_dir) / "maps", content::FileKind::map,
               [&](const std::string& file) { return add_map(catalog, file, fork, images); });
  }

  const game::GameType& game = catalog.games().default_game();
  const Result<std::string> rules = catalog.rules(game, settings.rules) != nullptr
                                        ? settings.rules
                                        : add_rules(catalog, game, settings.rules);
  if (!rules) return fail(rules.error());
  // A map that belongs to another game becomes that game's default.
  const game::GameType* owner =
      catalog.has_map(settings.map) ? nullptr : catalog.games().owner_of_map(settings.map);
  const std::string wanted = owner != nullptr ? content::default_map({}) : settings.map;
  const Result<std::string> map =
      catalog.has_map(wanted) ? wanted : add_map(catalog, wanted, fork, images);
  if (!map) return fail(map.error());
  if (const auto& ground = catalog.map(game, *map, fork); !ground) return fail(ground.error());
  host::LobbyOptions options{*map, *rules, settings.max_matches, settings.max_matches_per_address};
  for (const game::GameType* each : catalog.games().all()) {
    if (each->own_maps().empty()) continue;
    options.own_maps[each->name()] =
        each == owner ? lower_case(settings.map) : content::default_map(each->own_maps());
  }
  return add_bundled_maps(catalog, fork).map([&] {
    if (!settings.database_url.empty()) prepare_for_handovers(catalog, options, fork);
    return options;
  });
}

}  // namespace redoubt::serve
