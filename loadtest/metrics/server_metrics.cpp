#include "loadtest/metrics/server_metrics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "shared/core/text.hpp"

namespace redoubt::loadtest {
namespace {

constexpr const char* kTicks = "redoubt_tick_duration_seconds_count";
constexpr const char* kCpu = "process_cpu_seconds_total";
constexpr std::size_t kMaxStages = 100;
// Rates over less than this are noise.
constexpr double kShortestPlottedS = 0.1;

std::optional<double> find(const Samples& samples, std::string_view series) {
  const auto found = samples.find(series);
  return found == samples.end() ? std::nullopt : std::optional(found->second);
}

// Visits each series that starts with the prefix, which ends in a label's opening quote.
template <class Visit>
void for_each_label(const Samples& samples, const std::string& prefix, Visit visit) {
  for (auto at = samples.lower_bound(prefix); at != samples.end() && at->first.starts_with(prefix);
       ++at) {
    const std::string_view rest = std::string_view(at->first).substr(prefix.size());
    visit(rest.substr(0, rest.find('"')), at->second);
  }
}

// One of the server's histograms: the tick's, or a stage's.
struct Timing {
  const Samples& samples;
  std::string stage;  // empty for the tick

  [[nodiscard]] std::string series(const char* part) const {
    if (stage.empty()) return std::string("redoubt_tick_duration_seconds_") + part + "{";
    return std::string("redoubt_stage_duration_seconds_") + part + "{stage=\"" + stage + "\",";
  }

  [[nodiscard]] double total(const char* part) const {
    std::string name = series(part);
    name.pop_back();
    return find(samples, stage.empty() ? name : name + "}").value_or(0);
  }

  [[nodiscard]] double mean_ms() const {
    return 1000 * total("sum") / std::max(1.0, total("count"));
  }

  [[nodiscard]] ServerHistogram histogram() const {
    ServerHistogram histogram{.count = total("count")};
    for_each_label(samples, series("bucket") + "le=\"", [&](std::string_view bound, double count) {
      if (const std::optional<double> bound_s = parse_number(bound))
        histogram.up_to[*bound_s] = count;
    });
    return histogram;
  }

  [[nodiscard]] double p99_ms() const { return histogram().quantile_ms(0.99); }
};

// Those that ran, and those that were skipped.
double ticks_due(const Samples& increase) {
  return find(increase, kTicks).value_or(0) +
         find(increase, "redoubt_ticks_skipped_total").value_or(0);
}

double late_percent(const Samples& increase) {
  return 100 * find(increase, "redoubt_ticks_late_total").value_or(0) / ticks_due(increase);
}

// The first quarter is left out, since caches and lingering matches are still filling then.
void add_memory_figures(std::span<const ChartPoint> memory,
                        std::map<std::string, double>& figures) {
  if (memory.empty()) return;
  figures["memory_mb"] = std::ranges::max(memory, {}, &ChartPoint::y).y;
  const std::size_t quarter = memory.size() / 4;
  const auto sum = [](std::span<const ChartPoint> points) {
    return std::accumulate(points.begin(), points.end(), 0.0,
                           [](double total, ChartPoint point) { return total + point.y; });
  };
  if (const double early = sum(memory.subspan(quarter, quarter)); early > 0)
    figures["memory_growth_percent"] = 100 * ((sum(memory.last(quarter)) / early) - 1);
}

}  // namespace

double ServerHistogram::quantile_ms(double share) const {
  const double rank = share * count;
  double floor_s = 0;
  double below = 0;
  for (const auto& [bound_s, samples] : up_to) {
    if (samples >= rank && samples > below)
      return 1000 * std::lerp(floor_s, bound_s, (rank - below) / (samples - below));
    floor_s = bound_s;
    below = samples;
  }
  return 1000 * floor_s;
}

Samples parse_metrics(std::string_view text) {
  Samples samples;
  LineReader lines(text);
  while (const std::optional<Line> line = lines.next()) {
    if (line->text.starts_with('#')) continue;
    const std::size_t labels_end = line->text.rfind('}');
    const std::size_t name_end =
        line->text.find(' ', labels_end == std::string_view::npos ? 0 : labels_end);
    if (name_end == std::string_view::npos) continue;
    std::string_view rest = line->text.substr(name_end);
    if (const std::optional<double> value = parse_number(take_word(rest)))
      samples.emplace(line->text.substr(0, name_end), *value);
  }
  return samples;
}

std::vector<std::string> stages_in(const Samples& samples) {
  std::vector<std::string> stages;
  for_each_label(samples, "redoubt_stage_duration_seconds_count{stage=\"",
                 [&](std::string_view name, double /*count*/) {
                   // The name becomes part of a figure's key.
                   const bool is_plain =
                       name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == name.npos;
                   if (is_plain && stages.size() < kMaxStages) stages.emplace_back(name);
                 });
  return stages;
}

ServerMetrics::ServerMetrics(std::string address, double warm_up_s)
    : report_{.address = std::move(address)}, warm_up_s_(warm_up_s) {}

void ServerMetrics::add(double at_s, Samples samples) {
  for_each_label(samples, "redoubt_build_info{version=\"",
                 [&](std::string_view version, double) { report_.version = printable(version); });
  if (const auto bytes = find(samples, "process_resident_memory_bytes"))
    report_.timeline["memory_mb"].push_back({at_s, std::max(0.0, *bytes / 1e6)});

  if (latest_s_) {
    // A server that has restarted counts from zero again.
    if (find(samples, kTicks) < find(latest_, kTicks)) latest_.clear();
    Samples increase = samples;
    for (auto& [series, value] : increase)
      value = std::max(0.0, value - find(latest_, series).value_or(0));
    plot(at_s, at_s - *latest_s_, increase);
    if (*latest_s_ >= warm_up_s_) {
      measured_s_ += at_s - *latest_s_;
      for (const auto& [series, value] : increase) increase_[series] += value;
    }
  }
  latest_s_ = at_s;
  latest_ = std::move(samples);
}

void ServerMetrics::plot(double at_s, double span_s, const Samples& increase) {
  if (span_s < kShortestPlottedS) return;
  const auto put = [&](const std::string& name, double value) {
    report_.timeline[name].push_back({at_s, value});
  };
  if (const auto cpu_s = find(increase, kCpu)) put("cpu_cores", *cpu_s / span_s);
  if (ticks_due(increase) == 0) return;
  put("late_ticks_percent", late_percent(increase));
  put("tick_ms.mean", Timing{increase}.mean_ms());
  put("tick_ms.p99", Timing{increase}.p99_ms());
  for (const std::string& stage : stages_in(increase))
    put("stage_ms." + stage, Timing{increase, stage}.mean_ms());
}

ServerReport ServerMetrics::report() const {
  ServerReport report = report_;
  std::map<std::string, double>& figures = report.figures;
  if (const auto threads = find(latest_, "redoubt_threads")) figures["threads"] = *threads;
  if (const auto cpu_s = find(increase_, kCpu); cpu_s && measured_s_ > 0)
    figures["cpu_cores"] = *cpu_s / measured_s_;
  if (const auto memory = report.timeline.find("memory_mb"); memory != report.timeline.end()) {
    const std::vector<ChartPoint>& points = memory->second;
    add_memory_figures(
        {std::ranges::lower_bound(points, warm_up_s_, {}, &ChartPoint::x), points.end()}, figures);
  }
  if (ticks_due(increase_) == 0) return report;

  const auto add_timing = [&](const std::string& key, const Timing& timing) {
    figures[key + ".mean"] = timing.mean_ms();
    figures[key + ".p99"] = timing.p99_ms();
    report.histograms[key] = timing.histogram();
  };
  figures["late_ticks_percent"] = late_percent(increase_);
  add_timing("tick_ms", {increase_});
  for (const std::string& stage : stages_in(increase_)) {
    // The stages of a game that nobody played have no times.
    const Timing timing{increase_, stage};
    if (timing.total("count") > 0) add_timing("stage_ms." + stage, timing);
  }
  return report;
}

}  // namespace redoubt::loadtest
