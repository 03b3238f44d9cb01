// What a game adds to scenarios and reports.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "loadtest/metrics/game_counters.hpp"
#include "shared/core/toml_table.hpp"

namespace redoubt::loadtest {

// An optional number in a scenario's [match] table.
struct GameSetting {
  const char* key;
  Range range;
  float default_value = 0;
};

// The spans refer to constants.
struct GameSchema {
  std::span<const GameSetting> settings;
  std::span<const GameCounter> counters;
  bool has_steady_load = false;        // the server accepts `enemies` for this game
  int seats = 0;                       // 0 if only the server knows
  bool camera_follows_player = false;  // so a browser's view moves all the time
};

using SchemaLookup = std::function<GameSchema(std::string_view game)>;

}  // namespace redoubt::loadtest
