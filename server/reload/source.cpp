#include "server/reload/source.hpp"

#include <fmt/format.h>

#include <utility>

#include "shared/platform/log.hpp"

namespace redoubt::reload {
namespace {

// Otherwise a slip that only one game minds would take the map from that game.
Result<> check_suits_the_same_games(const host::OfferedMap& map, const host::OfferedMap& before) {
  for (const auto& [game, why] : map.refusals()) {
    if (before.refusals().contains(game)) continue;
    return fail({}, fmt::format("it can no longer be played in {}: {}", game, why));
  }
  return {};
}

}  // namespace

void Source::take(Result<Content> loaded) {
  waiting.reset();
  if (loaded && !loaded->rules && good) {
    const Result<> suits = check_suits_the_same_games(*loaded->maps.front(), *good->maps.front());
    if (!suits) loaded = fail(suits.error());
  }
  if (!loaded) {
    error = loaded.error();
  } else if (loaded->rules) {
    accept(std::move(*loaded));
  } else {
    waiting = std::move(*loaded);
  }
}

void Source::check_against(const host::Offer& offer) {
  if (!waiting) return;
  if (const Result<> known = offer.check_rules_of(*waiting->maps.front()); !known) {
    error = known.error();
    return;
  }
  accept(std::move(*waiting));
  waiting.reset();
}

void Source::accept(Content content) {
  if (content.rules) log::info("loaded {:?} from {:?}", content.rules->texts.front().name, file);
  for (const auto& map : content.maps) log::info("loaded {:?} from {:?}", map->name(), file);
  good = std::move(content);
  error.reset();
}

}  // namespace redoubt::reload
