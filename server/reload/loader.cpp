#include "server/reload/loader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <utility>

#include "server/content/content.hpp"
#include "server/map_images/ground_bake.hpp"
#include "server/map_images/preview.hpp"
#include "server/pack/extracted_pack.hpp"
#include "server/terrain/ground_image.hpp"
#include "server/terrain/map_file.hpp"
#include "server/texture/image_file.hpp"
#include "shared/core/secret.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/clock.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::reload {
namespace {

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
                                     Fork& fork, host::OfferedMap::Refusals& refusals) {
  std::optional<Error> first;
  for (const game::GameType* game : games.all()) {
    Result<host::LoadedMap> ground = bake(*game, map, fork);
    if (ground) return ground;
    refusals[game->name()] = ground.error().message();
    if (!first) first = ground.error();
  }
  return fail(first.value_or(Error{}));
}

// It is the same wherever the files are.
std::string digest_of_map(const std::string& name_or_path) {
  if (!content::is_path(name_or_path)) return name_or_path;
  std::string digests;
  for (const std::filesystem::path& file : terrain::files_of_map(name_or_path)) {
    digests += digest_of(file.filename().string());
    digests += digest_of(read_file(file, texture::kMaxImageFileBytes).value_or(""));
  }
  return digests;
}

// A pack must work on any server, whatever else that one offers.
Result<> check_fits_pack(const host::OfferedMap& map, const Content& pack, Fork& fork) {
  if (const Result<host::LoadedMap>& loaded = map.load(*pack.game, fork); !loaded) {
    return fail({}, fmt::format("the map {} cannot be played in {}: {}", quote(map.name()),
                                pack.game->name(), loaded.error().message()));
  }
  const std::string& named = map.card().rules;
  std::vector<std::string> known = pack.game->bundled_rules();
  known.push_back(pack.rules->texts.front().name);
  if (named.empty() || std::ranges::count(known, lower_case(named), lower_case) > 0) return {};
  return fail({},
              fmt::format("the map {} names the rules {}, which are neither the pack's nor bundled",
                          quote(map.name()), quote(named)),
              suggest(named, known));
}

}  // namespace

Result<host::MapCard> card_of(const terrain::Map& map) {
  return map_images::draw_preview(map).map([&](std::string png) {
    return host::MapCard{map.dressing.description, std::move(png), map.rules};
  });
}

Result<host::MapCard> card_of(const stream::MapInfo& info) {
  terrain::Map map{.name = info.name, .terrain = *info.terrain, .dressing = info.dressing};
  map.base = terrain::Marker{flat(info.base), info.base.y};
  for (const Vec3 spawn : info.spawns) map.spawns.push_back({flat(spawn), spawn.y});
  return card_of(map);
}

Result<Content> load_rules(const game::GameType& game, const std::string& name_or_path) {
  return game.load_rules(name_or_path).map([&](game::Rules rules) {
    return Content{&game, std::make_shared<const game::Rules>(std::move(rules))};
  });
}

Result<Content> Loader::load_map(const std::string& name_or_path, Fork& fork) {
  return find_or_bake(name_or_path, std::identity(), fork).map([](SharedMap map) {
    return Content{.maps = {std::move(map)}};
  });
}

Result<Content> Loader::load_pack(std::string_view bytes, const std::string& place, Fork& fork) {
  const Result<pack::ModePack> mode = pack::decode(bytes, place);
  if (!mode) return fail(mode.error());
  const Result<const game::GameType*> game = games_.find(mode->game);
  if (!game) return fail(place, game.error().cause);
  const Result<pack::ExtractedPack> files = pack::ExtractedPack::extract(*mode, place);
  if (!files) return fail(files.error());
  const Relabel relabel = [&](std::string text) { return files->relabel(std::move(text)); };

  Result<game::Rules> rules = (*game)->load_rules(files->path_of(mode->rules));
  if (!rules) return fail(files->relabel(rules.error()));
  std::ranges::transform(rules->warnings, rules->warnings.begin(), relabel);
  Content content{*game, std::make_shared<const game::Rules>(std::move(*rules))};
  for (const std::string& file : mode->maps) {
    const Result<SharedMap> map = find_or_bake(files->path_of(file), relabel, fork);
    if (!map) return fail(files->relabel(map.error()));
    if (const Result<> fits = check_fits_pack(**map, content, fork); !fits) {
      return fail(place, fits.error().cause, fits.error().remedy);
    }
    content.maps.push_back(*map);
  }
  content.pack_digest = digest_of(bytes);
  return content;
}

Result<Loader::SharedMap> Loader::find_or_bake(const std::string& name_or_path,
                                               const Relabel& relabel, Fork& fork) {
  std::erase_if(baked_, [](const auto& entry) { return entry.second.expired(); });
  const std::string digest = digest_of_map(name_or_path);
  if (SharedMap same = baked_[digest].lock()) return same;

  Result<terrain::Map> map = content::load_map(name_or_path);
  if (!map) return fail(map.error());
  auto image = map_images::read_ground_image(terrain::ground_image_of(name_or_path));
  const bool is_as_digested = digest == digest_of_map(name_or_path);
  map->source = relabel(map->source);
  host::OfferedMap::Refusals refusals;
  const Result<host::LoadedMap> ground = bake_for_any(games_, *map, fork, refusals);
  if (!ground) return fail(ground.error());
  for (auto& refusal : refusals) refusal.second = relabel(refusal.second);
  Result<host::MapCard> card = card_of(ground->level->map());
  if (!card) return fail(card.error());
  card->rules = map->rules;
  card->ground_image = std::move(image);
  auto offered =
      std::make_shared<const host::OfferedMap>(*ground, std::move(*card), std::move(refusals));
  if (is_as_digested) baked_[digest] = offered;
  return offered;
}

}  // namespace redoubt::reload
