#include "server/serve/fill_catalog.hpp"

#include <tuple>

#include "shared/core/text.hpp"

namespace redoubt::serve {
namespace {

// Otherwise the first match of each game that this server takes over would hold up all the rest.
void prepare_for_handovers(host::Catalog& catalog, const host::LobbyOptions& options, Fork& fork) {
  for (const game::GameType* game : catalog.games().all()) {
    std::ignore = game->simulation_version();
    const auto own = options.own_maps.find(game->name());
    if (own != options.own_maps.end()) std::ignore = catalog.map(*game, own->second, fork);
  }
}

}  // namespace

Result<host::LobbyOptions> fill_catalog(host::Catalog& catalog, reload::ContentWatcher& watcher,
                                        const config::Settings& settings, Fork& fork) {
  const Result<reload::Defaults> defaults = watcher.load(fork);
  if (!defaults) return fail(defaults.error());
  host::LobbyOptions options{defaults->map, defaults->rules, settings.max_matches,
                             settings.max_matches_per_address};
  for (const game::GameType* game : catalog.games().all()) {
    if (game->own_maps().empty()) continue;
    // A map that belongs to another game becomes that game's default.
    options.own_maps[game->name()] = game == defaults->map_owner
                                         ? lower_case(settings.map)
                                         : content::default_map(game->own_maps());
  }
  if (!settings.database_url.empty()) prepare_for_handovers(catalog, options, fork);
  return options;
}

}  // namespace redoubt::serve
