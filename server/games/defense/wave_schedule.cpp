#include "server/games/defense/wave_schedule.hpp"

#include <algorithm>
#include <ranges>

namespace redoubt::defense {
namespace {

// Keeps health finite, however long an endless match is held.
constexpr float kMaxHealthScale = 1e9F;
// Calling waves early moves the clock on. Endless waves stop here, two years in, so it cannot wrap.
constexpr std::uint64_t kLatestStart = INT32_MAX;

// How many enemies of this gait, in all waves, fall due before this tick.
std::uint64_t due_before(const Setup& setup, Gait gait, Tick tick) {
  std::uint64_t count = 0;
  for (std::uint32_t number = 0;; ++number) {
    const std::optional<WaveTiming> timing = timing_of(*setup.rules, number);
    if (!timing || timing->start >= tick) return count;
    for (const WaveGroup& group : timing->wave->groups) {
      if (setup.rules->enemies[group.kind].gait == gait) count += timing->due_before(group, tick);
    }
  }
}

}  // namespace

std::uint64_t WaveTiming::due_before(const WaveGroup& group, Tick tick) const {
  const std::uint64_t age = tick - start;
  const std::uint64_t ticks = spread();
  return age >= ticks ? group.count : ((group.count * age) + ticks - 1) / ticks;
}

std::optional<WaveTiming> timing_of(const Rules& rules, std::uint32_t number) {
  const std::vector<Wave>& waves = rules.waves;
  if (number < waves.size()) return WaveTiming{&waves[number], to_ticks(waves[number].start_s)};
  if (rules.goal != Goal::endless) return std::nullopt;
  const std::uint64_t repeat = number - waves.size();
  const std::uint64_t start =
      to_ticks(waves.back().start_s) + ((repeat + 1) * to_ticks(rules.repeat_gap_s));
  if (start > kLatestStart) return std::nullopt;
  return WaveTiming{&waves[waves.size() - rules.repeated_waves + (repeat % rules.repeated_waves)],
                    static_cast<Tick>(start)};
}

float health_scale_of(const Rules& rules, std::uint32_t number) {
  if (number < rules.waves.size()) return rules.waves[number].health_scale;
  float scale = rules.waves.back().health_scale;
  for (std::size_t i = rules.waves.size(); i <= number && scale < kMaxHealthScale; ++i)
    scale *= rules.repeat_growth;
  return scale;
}

std::optional<DueWave> wave_number(const Rules& rules, std::uint32_t number) {
  const std::optional<WaveTiming> timing = timing_of(rules, number);
  if (!timing) return std::nullopt;
  return DueWave{*timing, health_scale_of(rules, number)};
}

bool takes_part(const Setup& setup, KindId kind) {
  return setup.rules->enemies[kind].gait != Gait::vehicle ||
         std::ranges::any_of(setup.level->spawns,
                             [](const Spawn& spawn) { return spawn.vehicles_at.has_value(); });
}

QueueFront queue_front(const Setup& setup, Gait gait, Tick now, std::uint64_t waiting) {
  const std::uint64_t due = due_before(setup, gait, now);
  const std::uint64_t entered = due - std::min(due, waiting);
  const auto has_wholly_entered = [&](Tick tick) {
    return due_before(setup, gait, tick + 1) <= entered;
  };
  const auto ticks = std::views::iota(Tick{0}, now);
  const auto tick =
      static_cast<Tick>(std::ranges::partition_point(ticks, has_wholly_entered) - ticks.begin());
  return {tick, entered - due_before(setup, gait, tick)};
}

bool all_have_entered(const Rules& rules, const Progress& progress) {
  for (std::uint32_t number = progress.wave; number-- > 0;) {
    const std::optional<WaveTiming> timing = timing_of(rules, number);
    if (timing && progress.elapsed < timing->start + timing->spread()) return false;
  }
  return progress.backlog.is_empty();
}

bool is_field_clear(const Rules& rules, const Progress& progress, const Totals& totals,
                    const Mode& mode) {
  return totals.alive() == 0 && mode.reinforcements.empty() && all_have_entered(rules, progress);
}

std::optional<std::int32_t> call_bonus(const Rules& rules, const Progress& progress) {
  const std::optional<WaveTiming> next = timing_of(rules, progress.wave);
  if (progress.phase != Phase::running || !next || next->start <= progress.elapsed ||
      !all_have_entered(rules, progress))
    return std::nullopt;
  return static_cast<std::int32_t>(static_cast<float>(next->start - progress.elapsed) *
                                   kTickSeconds * rules.call_credits_per_s);
}

}  // namespace redoubt::defense
