// The fallback for a game that has no bots of its own.
#pragma once

#include <memory>

#include "loadtest/bots/bot.hpp"

namespace redoubt::loadtest {

// Views follow the entities in them. Players send only Ready, which every game answers and which
// changes nothing once the match has started, so command latency is still measured.
[[nodiscard]] std::unique_ptr<Game> make_watch_only_game();

}  // namespace redoubt::loadtest
