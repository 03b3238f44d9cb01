#include "server/bench/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>
#include <utility>

#include "shared/replication/format.hpp"

namespace redoubt::bench {
namespace {

using Json = nlohmann::ordered_json;

template <class Pick>
Quantiles quantiles(std::span<const engine::TickTiming> ticks, Pick pick) {
  std::vector<double> ms;
  ms.reserve(ticks.size());
  for (const engine::TickTiming& tick : ticks) ms.push_back(to_ms(pick(tick)));
  return quantiles_of(std::move(ms));
}

// The work of making one snapshot for all viewers.
double encode_ms(const BenchReport& report) {
  double ms_per_tick = 0;
  for (const StageReport& stage : report.stages) {
    if (stage.name == "capture" || stage.name == "publish") ms_per_tick += stage.work_ms.mean;
  }
  return ms_per_tick * replication::kTicksPerSnapshot;
}

double mbit_per_s(const Reception& reception) {
  return static_cast<double>(reception.bytes) * 8e-6 * kTicksPerSecond /
         std::max<Tick>(reception.ticks, 1);
}

std::optional<double> bytes_per_enemy(const Reception& reception) {
  if (reception.enemy_updates == 0) return std::nullopt;
  return static_cast<double>(reception.bytes) / static_cast<double>(reception.enemy_updates);
}

Json or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

Json to_json(const Reception& reception) {
  return {{"snapshots", reception.snapshots},
          {"bytes", reception.bytes},
          {"enemy_updates", reception.enemy_updates},
          {"desyncs", reception.desyncs},
          {"bytes_per_enemy", or_null(bytes_per_enemy(reception))},
          {"mbit_per_s", mbit_per_s(reception)},
          {"worst_error_m", or_null(reception.worst_error_m)}};
}

Json totals_of(const BenchReport& report) {
  if (const std::optional<RallyTotals>& rally = report.rally) {
    return {{"cars", rally->cars},
            {"captures", rally->captures},
            {"car_contacts", rally->car_contacts},
            {"speed_mps", rally->speed_mps}};
  }
  Json json{{"enemies_min", report.enemies_min},  {"kills", report.totals.kills},
            {"arrivals", report.totals.arrivals}, {"shots", report.totals.shots},
            {"blasts", report.totals.blasts},     {"tiles_rebuilt", report.totals.tiles_rebuilt}};
  if (const std::optional<AssaultTotals>& assault = report.assault) {
    json.update({{"density_per_m2",
                  {{"mean", assault->density.mean_per_m2}, {"max", assault->density.most_per_m2}}},
                 {"towers", assault->towers},
                 {"structures", assault->structures},
                 {"vehicles", assault->vehicles},
                 {"checkpoints", assault->checkpoints}});
  }
  return json;
}

std::string describe_totals(const BenchReport& report) {
  if (const std::optional<RallyTotals>& rally = report.rally) {
    return fmt::format("{} cars at {:.1f} m/s; {} captures, {} contacts between cars\n",
                       rally->cars, rally->speed_mps, rally->captures, rally->car_contacts);
  }
  return fmt::format(
      "at least {} enemies and {} awake bodies; {} shots, {} blasts, {} kills, {} tiles rebuilt\n",
      report.enemies_min, report.bodies_awake_min, report.totals.shots, report.totals.blasts,
      report.totals.kills, report.totals.tiles_rebuilt);
}

std::string describe(const Reception& reception) {
  std::string text =
      fmt::format("the first viewer got {} snapshots with {} desyncs, at {:.2f} Mbit/s",
                  reception.snapshots, reception.desyncs, mbit_per_s(reception));
  if (const auto bytes = bytes_per_enemy(reception))
    text += fmt::format("; {:.2f} bytes an enemy", *bytes);
  if (reception.worst_error_m) text += fmt::format(", within {:.3f} m", *reception.worst_error_m);
  return text + "\n";
}

}  // namespace

double to_ms(engine::Duration duration) {
  return std::chrono::duration<double, std::milli>(duration).count();
}

Quantiles quantiles_of(std::vector<double> values) {
  std::ranges::sort(values);
  const double total = std::accumulate(values.begin(), values.end(), 0.0);
  return {total / static_cast<double>(values.size()), values[values.size() / 2],
          values[values.size() * 99 / 100], values.back()};
}

BenchReport summarise(std::span<const engine::TickTiming> ticks, int threads) {
  BenchReport report{.threads = threads,
                     .tick_ms = quantiles(ticks, [](const auto& tick) { return tick.wall; })};
  const engine::TickTiming& median = *std::ranges::find(
      ticks, report.tick_ms.p50, [](const auto& tick) { return to_ms(tick.wall); });
  std::vector<double> ratios;
  ratios.reserve(ticks.size());
  for (const engine::TickTiming& tick : ticks)
    ratios.push_back(to_ms(tick.work) / to_ms(tick.span));
  report.work_over_span = quantiles_of(std::move(ratios)).p50;
  report.work_ms = to_ms(median.work);
  report.span_ms = to_ms(median.span);
  report.wait_ms = std::max(0.0, to_ms((median.wall * threads) - median.work));
  for (std::size_t i = 0; i < median.stages.size(); ++i) {
    report.stages.push_back(
        {median.stages[i].name,
         quantiles(ticks, [i](const auto& tick) { return tick.stages[i].wall; }),
         quantiles(ticks, [i](const auto& tick) { return tick.stages[i].work; }),
         quantiles(ticks, [i](const auto& tick) { return tick.stages[i].span; })});
  }
  return report;
}

Json to_json(const BenchReport& report) {
  Json stages = Json::object();
  for (const StageReport& stage : report.stages) {
    stages[std::string(stage.name)] = {{"p50", stage.wall_ms.p50},
                                       {"p99", stage.wall_ms.p99},
                                       {"mean", stage.wall_ms.mean},
                                       {"work_ms", stage.work_ms.p50},
                                       {"span_ms", stage.span_ms.p50}};
  }
  const Quantiles& tick = report.tick_ms;
  Json json{
      {"tick_ms", {{"mean", tick.mean}, {"p50", tick.p50}, {"p99", tick.p99}, {"max", tick.max}}},
      {"stages", stages},
      {"threads", report.threads},
      {"ticks_per_minute", report.ticks_per_minute()},
      {"work_ms", report.work_ms},
      {"span_ms", report.span_ms},
      {"work_over_span", report.work_over_span},
      {"wait_ms", report.wait_ms},
      {"bodies_awake_min", report.bodies_awake_min},
      {"bytes_published", report.bytes_published},
      {"encode_ms", encode_ms(report)},
      {"state_hash", fmt::format("{:016x}", report.state_hash)},
      {"peak_rss_mb", report.peak_rss_mb}};
  json.update(totals_of(report));
  if (report.reception) json["viewer"] = to_json(*report.reception);
  return json;
}

std::string to_table(const BenchReport& report) {
  std::string text =
      fmt::format("{:<10}{:>9}{:>9}{:>9}{:>9}{:>9}\n", "ms", "mean", "p50", "p99", "work", "span");
  const auto add_row = [&](std::string_view name, const Quantiles& wall, double work, double span) {
    text += fmt::format("{:<10}{:>9.3f}{:>9.3f}{:>9.3f}{:>9.3f}{:>9.3f}\n", name, wall.mean,
                        wall.p50, wall.p99, work, span);
  };
  for (const StageReport& stage : report.stages) {
    add_row(stage.name, stage.wall_ms, stage.work_ms.p50, stage.span_ms.p50);
  }
  add_row("tick", report.tick_ms, report.work_ms, report.span_ms);
  text += fmt::format(
      "\nworst tick {:.3f} ms; barrier wait {:.3f} ms over {} threads; work over span {:.1f}\n",
      report.tick_ms.max, report.wait_ms, report.threads, report.work_over_span);
  text += describe_totals(report);
  if (const std::optional<AssaultTotals>& assault = report.assault) {
    text += fmt::format(
        "{:.1f} soldiers a square metre, and at most {:.1f}; {} vehicles; {} towers among {} "
        "structures; {} checkpoints\n",
        assault->density.mean_per_m2, assault->density.most_per_m2, assault->vehicles,
        assault->towers, assault->structures, assault->checkpoints);
  }
  text += fmt::format("{} bytes published, with {:.3f} ms of work a snapshot\n",
                      report.bytes_published, encode_ms(report));
  if (report.reception) text += describe(*report.reception);
  return text + fmt::format("peak memory {:.0f} MB; state hash {:016x}\n", report.peak_rss_mb,
                            report.state_hash);
}

}  // namespace redoubt::bench
