#include "server/bench/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <utility>

#include "shared/core/text.hpp"
#include "shared/platform/cpu.hpp"

namespace redoubt::bench {
namespace {

constexpr const char* kFlag = "--sweep";

using Words = std::vector<std::string_view>;

Words split_at_commas(std::string_view text) {
  Words words;
  for (std::size_t start = 0; start <= text.size(); start += words.back().size() + 1) {
    words.push_back(text.substr(start, text.find(',', start) - start));
  }
  return words;
}

// The number, and up to three halvings of it.
std::set<std::uint32_t> halvings(std::uint32_t top) {
  std::set<std::uint32_t> numbers;
  for (const std::uint32_t divisor : {1, 2, 4, 8}) numbers.insert(std::max(1U, top / divisor));
  return numbers;
}

Result<> set_numbers(std::vector<std::uint32_t>& axis, const Words& words, std::uint32_t base,
                     std::uint32_t most) {
  std::set<std::uint32_t> numbers;
  for (const std::string_view word : words) {
    const std::optional<std::int64_t> number = parse_integer(word);
    if (!number || *number < 1 || *number > most) {
      return fail(kFlag, fmt::format("{} is not a whole number from 1 to {}", quote(word), most));
    }
    numbers.insert(static_cast<std::uint32_t>(*number));
  }
  if (words.empty()) numbers = halvings(base);
  axis.assign(numbers.begin(), numbers.end());
  return {};
}

Result<> set_schedules(std::vector<engine::Schedule>& axis, const Words& words) {
  std::vector<std::string> names;
  for (const engine::Schedule& schedule : engine::kSchedules) {
    names.emplace_back(schedule.name);
    const bool wanted = words.empty() || std::ranges::count(words, schedule.name) > 0;
    if (wanted || schedule.name == engine::kSerial.name) axis.push_back(schedule);
  }
  for (const std::string_view word : words) {
    if (!engine::find_schedule(word))
      return fail(kFlag, quote(word) + " is not a schedule", suggest(word, names));
  }
  return {};
}

template <class Value>
std::vector<Value> or_only(const std::vector<Value>& axis, Value base) {
  return axis.empty() ? std::vector<Value>{base} : axis;
}

std::vector<SweepPoint> list_points(const Sweep& sweep) {
  std::vector<SweepPoint> points;
  for (const std::uint32_t enemies : or_only(sweep.enemies, sweep.base.scene.enemies)) {
    for (const std::uint32_t threads : or_only<std::uint32_t>(sweep.threads, sweep.base.threads)) {
      for (const engine::Schedule& schedule : or_only(sweep.schedules, sweep.base.schedule)) {
        BenchRun& run = points.emplace_back(SweepPoint{sweep.base}).run;
        run.scene.enemies = enemies;
        run.threads = static_cast<int>(threads);
        run.schedule = schedule;
      }
    }
  }
  return points;
}

int threads_at_work(const BenchRun& run, int cores) {
  const engine::Schedule& schedule = run.schedule;
  const int publishers = schedule.publishing == engine::Publishing::own_thread ? 1 : 0;
  return std::min(cores, (schedule.overlap || schedule.split ? run.threads : 1) + publishers);
}

}  // namespace

double SweepPoint::spread() const {
  const auto [least, most] = std::ranges::minmax(mean_ms_by_round);
  return (most - least) / report.tick_ms.mean;
}

void compare(SweepPoint& point, const SweepPoint& baseline, int cores) {
  point.speed_up = baseline.report.tick_ms.mean / point.report.tick_ms.mean;
  if (&point == &baseline) return;
  // More cores bring more cache, so a true speed-up can be a little over linear.
  constexpr double kOverLinear = 1.05;
  const auto [least, most] = std::ranges::minmax(point.mean_ms_by_round);
  const auto [their_least, their_most] = std::ranges::minmax(baseline.mean_ms_by_round);
  if (point.speed_up * threads_at_work(baseline.run, cores) >
          kOverLinear * threads_at_work(point.run, cores) &&
      point.speed_up > 1) {
    point.is_within_noise = true;
  } else if (point.mean_ms_by_round.size() > 1) {
    point.is_within_noise = least <= their_most && their_least <= most;
  }
}

Result<> add_axis(Sweep& sweep, std::string_view text) {
  static const std::array<std::string, 3> kAxes{"enemies", "threads", "schedules"};
  const std::array swept{!sweep.enemies.empty(), !sweep.threads.empty(), !sweep.schedules.empty()};
  const std::size_t equals = text.find('=');
  const std::string_view name = text.substr(0, equals);
  const Words words =
      equals == std::string_view::npos ? Words() : split_at_commas(text.substr(equals + 1));

  const auto axis = std::ranges::find(kAxes, name);
  if (axis == kAxes.end())
    return fail(kFlag, quote(name) + " cannot be swept", suggest(name, kAxes));
  if (swept[axis - kAxes.begin()]) return fail(kFlag, quote(name) + " is swept twice");
  if (std::ranges::count(swept, true) == kMaxSweepAxes) {
    return fail(kFlag, fmt::format("at most {} things can be swept at once", kMaxSweepAxes));
  }
  if (words.size() > kMaxSweepValues) {
    return fail(kFlag, fmt::format("{} has more than {} values", quote(name), kMaxSweepValues));
  }
  if (name == "schedules") return set_schedules(sweep.schedules, words);
  if (name == "threads")
    return set_numbers(sweep.threads, words, sweep.base.threads, kMaxBenchThreads);
  return set_numbers(sweep.enemies, words, sweep.base.scene.enemies, game::kMaxEnemies);
}

Result<std::vector<SweepPoint>> run_sweep(const Sweep& sweep, int rounds,
                                          const SweepProgress& progress) {
  std::vector<SweepPoint> points = list_points(sweep);
  std::vector<std::vector<BenchReport>> reports(points.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (progress) progress(points[i].run);
      Result<BenchReport> report = measure(points[i].run);
      if (!report) return fail(report.error());
      points[i].mean_ms_by_round.push_back(report->tick_ms.mean);
      reports[i].push_back(std::move(*report));
    }
  }

  // Points that are compared with each other are adjacent, with the baseline first.
  const std::size_t rivals = !sweep.schedules.empty()
                                 ? sweep.schedules.size()
                                 : std::max<std::size_t>(1, sweep.threads.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    std::ranges::sort(reports[i], {},
                      [](const BenchReport& report) { return report.tick_ms.mean; });
    points[i].report = reports[i][reports[i].size() / 2];
    compare(points[i], points[i - (i % rivals)], platform::usable_cpus());
  }
  return points;
}

Result<> check_hashes(const std::vector<SweepPoint>& points) {
  const auto odd = std::ranges::adjacent_find(points, [](const SweepPoint& a, const SweepPoint& b) {
    return a.run.scene.enemies == b.run.scene.enemies && a.report.state_hash != b.report.state_hash;
  });
  if (odd == points.end()) return {};
  return fail(kFlag, fmt::format("{} on {} threads and {} on {} threads ended in different states",
                                 odd[0].run.schedule.name, odd[0].run.threads,
                                 odd[1].run.schedule.name, odd[1].run.threads));
}

}  // namespace redoubt::bench
