// Tower defense, as the load tester sees it.
#pragma once

#include <memory>

#include "loadtest/bots/bot.hpp"

namespace redoubt::loadtest::defense {

[[nodiscard]] std::unique_ptr<Game> make_game();

}  // namespace redoubt::loadtest::defense
