// Rally, as the load tester plays it.
#pragma once

#include <memory>

#include "loadtest/bots/bot.hpp"

namespace redoubt::loadtest::rally {

[[nodiscard]] std::unique_ptr<Game> make_game();

}  // namespace redoubt::loadtest::rally
