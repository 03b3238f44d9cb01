// When each wave comes and how strong it is, endless ones included.
#pragma once

#include <cstdint>
#include <optional>

#include "server/game/rules.hpp"
#include "server/game/state.hpp"

namespace redoubt::game {

struct DueWave {
  const Wave* wave = nullptr;
  Tick start = 0;  // on the clock of Progress::elapsed
  float health_scale = 1;

  [[nodiscard]] Tick spread() const { return std::max<Tick>(1, to_ticks(wave->spread_s)); }
};

// From 0, so Progress::wave names the next. Nothing, after the last.
[[nodiscard]] std::optional<DueWave> wave_number(const Rules& rules, std::uint32_t number);

// Whether every wave that has begun has all its enemies on the field.
[[nodiscard]] bool all_have_entered(const Rules& rules, const Progress& progress);

// What each player would get for calling the next wave now. Nothing, while it cannot be called.
[[nodiscard]] std::optional<std::int32_t> call_bonus(const Rules& rules, const Progress& progress);

}  // namespace redoubt::game
