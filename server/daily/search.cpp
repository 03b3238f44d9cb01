#include "server/daily/search.hpp"

#include <utility>

#include "server/daily/candidate.hpp"
#include "server/map_images/preview.hpp"
#include "server/terrain/map_file.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::daily {

Result<std::optional<admin::StoredChallenge>> find_challenge(
    const game::GameType& game, const std::vector<game::RulesText>& rules, admin::Day day,
    int max_attempts, const std::stop_token& stop) {
  const std::string name = admin::daily_map_name(day);
  for (int attempt = 0; attempt < max_attempts; ++attempt) {
    Candidate candidate = candidate_for(day, attempt);
    admin::StoredChallenge challenge{day, candidate.seed, std::move(candidate.map_toml), rules};
    const Result<game::Status> end =
        load_challenge(game, challenge).and_then([&](const LoadedChallenge& loaded) {
          return loaded.playable.map.level->play_with_bots({rules, challenge.seed}, 1, stop);
        });
    if (stop.stop_requested()) return fail(name, "the search was stopped");
    if (end && end->phase == wire::Phase::Won) {
      log::info("{}: a bot has won candidate {}", name, attempt + 1);
      return challenge;
    }
    if (!end) log::warn("{}: candidate {}: {}", name, attempt + 1, end.error().message());
  }
  return std::nullopt;
}

Result<LoadedChallenge> load_challenge(const game::GameType& game,
                                       const admin::StoredChallenge& stored) {
  const std::string name = admin::daily_map_name(stored.day);
  const Result<terrain::Map> map = terrain::parse_map(stored.map_toml, name, name, {});
  if (!map) return fail(map.error());
  SerialFork fork;
  const Result<host::LoadedMap> baked = host::load_for(game, *map, fork);
  if (!baked) return fail(baked.error());
  return map_images::draw_preview(*map).map([&](std::string png) {
    return LoadedChallenge{stored.day,
                           {name, *baked, stored.rules, stored.seed},
                           map->dressing.description,
                           std::move(png)};
  });
}

}  // namespace redoubt::daily
