// What a match's script shows to the players. See Mode in protocol/messages.fbs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "protocol/messages_generated.h"
#include "shared/core/grid.hpp"

namespace redoubt::client {

// Its text is plain, and is not escaped.
struct Mode {
  struct Objective {
    std::string text;
    std::optional<float> progress;  // from 0 to 1
  };
  struct Area {
    std::string label;
    Vec3 at;
    float radius_m = 0;
    std::int32_t colour = 0;  // 0xRRGGBB
  };
  struct Option {
    std::string title;
    std::string text;
  };
  struct Choice {
    std::uint32_t id = 0;
    PlayerId player = 0;
    std::string prompt;
    std::vector<Option> options;
    Tick expires_tick = 0;  // when the first option is taken
  };

  std::vector<Objective> objectives;
  std::vector<Area> areas;
  std::vector<Choice> choices;  // at most one for each seat
  std::string ending;           // why the script ended the match or, if it failed, its error
  bool failed = false;
};

// The table must have been verified.
[[nodiscard]] Mode read_mode(const wire::Mode& sent);

}  // namespace redoubt::client
