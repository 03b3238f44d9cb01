#include "server/bench/metrics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "server/engine/pool.hpp"
#include "server/telemetry/metrics.hpp"

namespace redoubt::bench {
namespace {

using engine::Clock;

double microseconds(engine::Duration duration) {
  return std::chrono::duration<double, std::micro>(duration).count();
}

double time_us(const auto& job) {
  const Clock::time_point start = Clock::now();
  job();
  return microseconds(Clock::now() - start);
}

double median(std::vector<double> values) {
  const auto middle = values.begin() + (std::ssize(values) / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

double median_time_us(const auto& job) {
  std::vector<double> times(21);
  std::ranges::generate(times, [&] { return time_us(job); });
  return median(times);
}

double clock_reading_us() {
  constexpr int kReadings = 1000;
  const auto read = [] {
    for (int i = 0; i < kReadings; ++i) std::ignore = Clock::now();
  };
  return median_time_us(read) / kReadings;
}

// Each distinct timestamp cost one clock read, and the tick's own timing costs two.
double clock_readings_in(const engine::TickTiming& timing) {
  std::vector<Clock::time_point> times;
  for (const engine::StageTiming& stage : timing.stages) {
    for (const engine::TaskTiming& task : stage.tasks) {
      times.insert(times.end(), {task.start, task.end});
    }
  }
  std::ranges::sort(times);
  return static_cast<double>(std::ranges::unique(times).begin() - times.begin() + 2);
}

// Each tick is recorded as it ends, so the counters are as cold in the cache as in a server.
MetricsCost time_with_metrics(Scene& scene, const BenchRun& run) {
  const bool small = scene.game().is_small();
  const telemetry::TickNotes notes{.threads = small ? 1 : run.threads, .match = "k3v9wq2mhx7d"};
  telemetry::Metrics metrics({{"defense", defense::Game::stage_names()}}, run.threads);
  std::vector<double> ticks_us(run.ticks);
  std::vector<double> records_us(run.ticks);
  std::vector<double> readings(run.ticks);
  for (Tick tick = 0; tick < run.ticks; ++tick) {
    const engine::TickTiming& timing = scene.tick(small ? engine::kSerial : run.schedule);
    records_us[tick] = time_us([&] { metrics.ticks().record(timing, notes); });
    ticks_us[tick] = microseconds(timing.wall);
    readings[tick] = clock_readings_in(timing);
  }
  return {median(ticks_us), median(readings) * clock_reading_us(), median(records_us),
          median_time_us([&] { std::ignore = metrics.scrape({}); })};
}

}  // namespace

Result<MetricsCost> measure_metrics_cost(const BenchRun& run) {
  Result<MetricsCost> cost;
  engine::Pool(run.threads).run([&] {
    cost = Scene::make(run.scene).map(
        [&](const auto& scene) { return time_with_metrics(*scene, run); });
  });
  return cost;
}

std::string describe(const MetricsCost& cost, bool as_json) {
  const auto [tick, stopwatch, record, scrape] = cost;
  if (as_json) {
    return fmt::format(R"({{"tick_us":{},"stopwatch_us":{},"record_us":{},"scrape_us":{}}})", tick,
                       stopwatch, record, scrape);
  }
  return fmt::format(
      "median tick     {:10.2f} µs\n"
      "timing it       {:10.2f} µs  {:.2f}%\n"
      "recording it    {:10.2f} µs  {:.2f}%\n"
      "one scrape      {:10.2f} µs",
      tick, stopwatch, 100 * stopwatch / tick, record, 100 * record / tick, scrape);
}

}  // namespace redoubt::bench
