// When each wave comes and how strong it is, endless ones included.
//
// The enemies of each gait form a queue, ordered by the tick in which they fall due, then by wave,
// then by kind. They enter in that order, so the count in the Backlog says which ones wait.
#pragma once

#include <cstdint>
#include <optional>

#include "server/games/defense/rules.hpp"
#include "server/games/defense/setup.hpp"
#include "server/games/defense/state.hpp"

namespace redoubt::defense {

// Its ticks are on the clock of Progress::elapsed.
struct WaveTiming {
  const Wave* wave = nullptr;
  Tick start = 0;

  [[nodiscard]] Tick spread() const { return std::max<Tick>(1, to_ticks(wave->spread_s)); }
  // How many of the group fall due before this tick, which is not before the start.
  [[nodiscard]] std::uint64_t due_before(const WaveGroup& group, Tick tick) const;
};

struct DueWave : WaveTiming {
  float health_scale = 1;
};

// Waves are numbered from 0, so Progress::wave names the next. Nothing, after the last.
[[nodiscard]] std::optional<DueWave> wave_number(const Rules& rules, std::uint32_t number);
// The two parts of wave_number(). health_scale_of() is slower, and its wave must exist.
[[nodiscard]] std::optional<WaveTiming> timing_of(const Rules& rules, std::uint32_t number);
[[nodiscard]] float health_scale_of(const Rules& rules, std::uint32_t number);

// False for vehicles on a map with no lane for them. They are left out of the queue.
[[nodiscard]] bool takes_part(const Setup& setup, KindId kind);

// The first enemy of a queue.
struct QueueFront {
  Tick tick = 0;              // in which it fell due
  std::uint64_t entered = 0;  // how many others of that tick and gait came before it
};

// Of the enemies of this gait that fell due before `now`, the last `waiting` have not entered.
[[nodiscard]] QueueFront queue_front(const Setup& setup, Gait gait, Tick now,
                                     std::uint64_t waiting);

// Whether every wave that has begun has all its enemies on the field.
[[nodiscard]] bool all_have_entered(const Rules& rules, const Progress& progress);

// Whether, besides, all of those are gone, and all that the script has sent.
[[nodiscard]] bool is_field_clear(const Rules& rules, const Progress& progress,
                                  const Totals& totals, const Mode& mode);

// The bonus each player would get for calling the next wave now, or nullopt if it cannot be called.
[[nodiscard]] std::optional<std::int32_t> call_bonus(const Rules& rules, const Progress& progress);

}  // namespace redoubt::defense
