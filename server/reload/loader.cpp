#include "server/reload/loader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <utility>

#include "server/content/content.hpp"
#include "server/map_images/ground_bake.hpp"
#include "server/map_images/preview.hpp"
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

// More than a map can have within the limits of its terrain, buffers and image.
constexpr std::size_t kMaxBytesOfMap = 800 * kMebibyte;

// It is the same wherever the files are.
Result<std::string> digest_of_map(const std::string& name_or_path) {
  if (!content::is_path(name_or_path)) return name_or_path;
  const std::vector<std::filesystem::path> files = terrain::files_of_map(name_or_path);
  std::uintmax_t bytes = 0;
  for (const std::filesystem::path& file : files) {
    std::error_code missing;
    const std::uintmax_t size = std::filesystem::file_size(file, missing);
    bytes += missing ? 0 : size;
    if (bytes <= kMaxBytesOfMap) continue;
    return fail(name_or_path,
                fmt::format("the map's files hold more than {} MiB", kMaxBytesOfMap / kMebibyte));
  }
  std::string digests;
  for (const std::filesystem::path& file : files) {
    digests += digest_of(file.filename().string());
    digests += digest_of(read_file(file, texture::kMaxImageFileBytes).value_or(""));
  }
  return digests;
}

tl::unexpected<Error> stopping() { return fail({}, "the server is stopping"); }

Result<Footprint> measure_pack(const pack::ModePack& mode, const pack::ExtractedPack& files,
                               const std::stop_token& stop) {
  Footprint total;
  for (const std::string& file : mode.maps) {
    if (stop.stop_requested()) return stopping();
    const Result<Footprint> footprint = footprint_of(files.path_of(file));
    if (!footprint) return fail(files.relabel(footprint.error()));
    total += *footprint;
    if (const Result<> fits = check_footprint(total, kMaxPackFootprint, "its maps"); !fits) {
      return fail({}, fits.error().cause, "pack fewer or smaller maps");
    }
  }
  return total;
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

LoadAttempt Loader::load_pack(std::string_view bytes, const std::string& place, Fork& fork,
                              const std::stop_token& stop) {
  const auto refuse = [&](Error error, bool may_pass = false) {
    if (error.place.empty()) error.place = place;
    return LoadAttempt{fail(std::move(error)), may_pass};
  };
  const Result<pack::ModePack> mode = pack::decode(bytes, place);
  if (!mode) return refuse(mode.error());
  const Result<const game::GameType*> game = games_.find(mode->game);
  if (!game) return refuse({place, game.error().cause});
  const Result<pack::ExtractedPack> files = pack::ExtractedPack::extract(*mode, place);
  if (!files) return refuse(files.error(), /*may_pass=*/true);
  const Result<Footprint> footprint = measure_pack(*mode, *files, stop);
  if (!footprint) return refuse(footprint.error());
  if (const Result<> room = check_has_room(*footprint, place); !room) {
    return refuse({place, room.error().cause, "remove another pack"}, /*may_pass=*/true);
  }
  Result<Content> content = load_files(**game, *mode, *files, fork, stop);
  if (!content) return refuse(files->relabel(content.error()));
  content->pack_digest = digest_of(bytes);
  packs_[place] = {content->rules, *footprint};
  return {std::move(content)};
}

Result<> Loader::check_has_room(Footprint footprint, const std::string& place) {
  std::erase_if(packs_, [](const auto& entry) { return entry.second.rules.expired(); });
  for (const auto& [other, loaded] : packs_) {
    if (other != place) footprint += loaded.footprint;
  }
  return check_footprint(footprint, limit_, "with it, the maps of all packs would");
}

Result<Content> Loader::load_files(const game::GameType& game, const pack::ModePack& mode,
                                   const pack::ExtractedPack& files, Fork& fork,
                                   const std::stop_token& stop) {
  const Relabel relabel = [&](std::string text) { return files.relabel(std::move(text)); };
  Result<game::Rules> rules = game.load_rules(files.path_of(mode.rules));
  if (!rules) return fail(rules.error());
  std::ranges::transform(rules->warnings, rules->warnings.begin(), relabel);
  Content content{&game, std::make_shared<const game::Rules>(std::move(*rules))};
  for (const std::string& file : mode.maps) {
    if (stop.stop_requested()) return stopping();
    const Result<SharedMap> map = find_or_bake(files.path_of(file), relabel, fork);
    if (!map) return fail(map.error());
    if (const Result<> fits = check_fits_pack(**map, content, fork); !fits)
      return fail(fits.error());
    content.maps.push_back(*map);
  }
  return content;
}

Result<Loader::SharedMap> Loader::find_or_bake(const std::string& name_or_path,
                                               const Relabel& relabel, Fork& fork) {
  std::erase_if(baked_, [](const auto& entry) { return entry.second.expired(); });
  const Result<std::string> digest = digest_of_map(name_or_path);
  if (!digest) return fail(digest.error());
  if (SharedMap same = baked_[*digest].lock()) return same;

  Result<terrain::Map> map = content::load_map(name_or_path);
  if (!map) return fail(map.error());
  auto image = map_images::read_ground_image(terrain::ground_image_of(name_or_path));
  const bool is_as_digested = *digest == digest_of_map(name_or_path).value_or("");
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
  if (is_as_digested) baked_[*digest] = offered;
  return offered;
}

}  // namespace redoubt::reload
