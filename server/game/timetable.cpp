#include "server/game/timetable.hpp"

#include <algorithm>

namespace redoubt::game {
namespace {

// Keeps health finite, however long an endless match is held.
constexpr float kMaxHealthScale = 1e9F;

}  // namespace

std::optional<DueWave> wave_number(const Rules& rules, std::uint32_t number) {
  const std::vector<Wave>& waves = rules.waves;
  if (number < waves.size()) {
    return DueWave{&waves[number], to_ticks(waves[number].start_s), waves[number].health_scale};
  }
  if (rules.goal != Goal::endless) return std::nullopt;
  const auto repeat = static_cast<std::uint32_t>(number - waves.size());
  DueWave due{&waves[waves.size() - rules.repeated_waves + (repeat % rules.repeated_waves)],
              to_ticks(waves.back().start_s) + ((repeat + 1) * to_ticks(rules.repeat_gap_s)),
              waves.back().health_scale};
  for (std::uint32_t i = 0; i <= repeat && due.health_scale < kMaxHealthScale; ++i)
    due.health_scale *= rules.repeat_growth;
  return due;
}

bool all_have_entered(const Rules& rules, const Progress& progress) {
  for (std::uint32_t number = 0; number < progress.wave; ++number) {
    const std::optional<DueWave> due = wave_number(rules, number);
    if (due && progress.elapsed < due->start + due->spread()) return false;
  }
  return true;
}

std::optional<std::int32_t> call_bonus(const Rules& rules, const Progress& progress) {
  const std::optional<DueWave> next = wave_number(rules, progress.wave);
  if (progress.phase != Phase::running || !next || next->start <= progress.elapsed ||
      !all_have_entered(rules, progress))
    return std::nullopt;
  return static_cast<std::int32_t>(static_cast<float>(next->start - progress.elapsed) *
                                   kTickSeconds * rules.call_credits_per_s);
}

}  // namespace redoubt::game
