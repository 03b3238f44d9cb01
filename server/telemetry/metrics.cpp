#include "server/telemetry/metrics.hpp"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <vector>

#include "shared/core/check.hpp"

namespace redoubt::telemetry {
namespace {

using prometheus::Counter;
using prometheus::Gauge;
using prometheus::Histogram;

// Fine enough for a stage of ten microseconds, and dense round the tick's budget of 33.3 ms.
Histogram::BucketBoundaries duration_buckets_s() {
  return {5e-6, 10e-6, 20e-6, 50e-6, 100e-6, 200e-6, 500e-6, 0.001, 0.002, 0.005, 0.01, 0.015,
          0.02, 0.025, 0.028, 0.031, 0.0333, 0.036,  0.04,   0.05,  0.067, 0.1,   0.25, 1};
}

double seconds(engine::Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

void raise_to(Counter& counter, std::uint64_t total) {
  counter.Increment(static_cast<double>(total) - counter.Value());
}

}  // namespace

struct Metrics::Series {
  template <class Builder>
  auto& family(Builder builder, const char* name, const char* help) {
    return builder.Name(name).Help(help).Register(registry);
  }
  Counter& counter(const char* name, const char* help, const prometheus::Labels& labels = {}) {
    return family(prometheus::BuildCounter(), name, help).Add(labels);
  }
  Gauge& gauge(const char* name, const char* help, const prometheus::Labels& labels = {}) {
    return family(prometheus::BuildGauge(), name, help).Add(labels);
  }
  Histogram& histogram(const char* name, const char* help, const prometheus::Labels& labels = {}) {
    return family(prometheus::BuildHistogram(), name, help).Add(labels, duration_buckets_s());
  }
  Gauge& entities(const char* kind) {
    return gauge("redoubt_entities", "Entities in all matches.", {{"kind", kind}});
  }
  Counter& recoveries(const char* outcome) {
    return counter("redoubt_recoveries_total", "Matches found at start-up, by what became of them.",
                   {{"outcome", outcome}});
  }
  Counter& limit_hits(const std::string& limit) {
    return counter("redoubt_limit_hits_total", "Times that a limit refused or dropped something.",
                   {{"limit", limit}});
  }
  Counter& denials(const std::string& reason) {
    return counter("redoubt_access_denied_total", "Callers turned away, by what was wrong.",
                   {{"reason", reason}});
  }

  prometheus::Registry registry;
  Histogram& tick = histogram("redoubt_tick_duration_seconds", "Wall time of one match's tick.");
  std::vector<Histogram*> stages;
  Counter& late = counter("redoubt_ticks_late_total",
                          "Ticks that were skipped, or ended after the next was due.");
  Counter& skipped = counter("redoubt_ticks_skipped_total",
                             "Ticks dropped because the server was more than five behind.");
  Counter& sent_bytes = counter("redoubt_sent_bytes_total", "WebSocket payload sent to clients.");
  Gauge& matches = gauge("redoubt_matches", "Matches in any state.");
  Gauge& clients = gauge("redoubt_clients", "Players and spectators who are connected.");
  Gauge& enemies = entities("enemy");
  Gauge& bodies = entities("body");
  Gauge& structures = entities("structure");
  Gauge& journal_failing =
      gauge("redoubt_journal_failing_matches", "Matches whose journal cannot be written.");
  Counter& journal_errors =
      counter("redoubt_journal_write_errors_total", "Writes to a journal that failed.");
  Gauge& journal_lag = gauge("redoubt_journal_lag_seconds",
                             "Age of the oldest journal record that is not yet on disk.");
  Counter& recovered_exactly = recoveries("exact");
  Counter& recovered_from_checkpoint = recoveries("checkpoint");
  Counter& set_aside = recoveries("set_aside");
  Gauge& draining = gauge("redoubt_draining", "1 while the server drains.");
  Gauge& replay_bytes = gauge("redoubt_replay_bytes", "Size of the replays that are kept.");
  Counter& replay_errors =
      counter("redoubt_replay_write_errors_total", "Writes of a replay that failed.");
  Counter& too_many_matches = limit_hits("matches");
  Counter& too_many_matches_per_address = limit_hits("matches_per_address");
};

Metrics::Metrics(std::span<const std::string_view> stage_names)
    : series_(std::make_unique<Series>()) {
  for (const std::string_view name : stage_names) {
    series_->stages.push_back(&series_->histogram("redoubt_stage_duration_seconds",
                                                  "Wall time of one stage of one match's tick.",
                                                  {{"stage", std::string(name)}}));
  }
}

Metrics::~Metrics() = default;

void Metrics::record_tick(const engine::TickTiming& timing, bool late) {
  REDOUBT_CHECK(timing.stages.size() == series_->stages.size());
  series_->tick.Observe(seconds(timing.wall));
  for (std::size_t i = 0; i < timing.stages.size(); ++i) {
    series_->stages[i]->Observe(seconds(timing.stages[i].wall));
  }
  if (late) series_->late.Increment();
}

void Metrics::record_skipped(std::uint64_t ticks) {
  series_->skipped.Increment(static_cast<double>(ticks));
  series_->late.Increment(static_cast<double>(ticks));
}

void Metrics::record_limit_hit(LobbyLimit limit) {
  (limit == LobbyLimit::matches ? series_->too_many_matches : series_->too_many_matches_per_address)
      .Increment();
}

std::string Metrics::scrape(const Readings& readings) {
  Series& series = *series_;
  series.matches.Set(static_cast<double>(readings.matches));
  series.clients.Set(static_cast<double>(readings.clients));
  series.enemies.Set(static_cast<double>(readings.enemies));
  series.bodies.Set(static_cast<double>(readings.bodies));
  series.structures.Set(static_cast<double>(readings.structures));
  raise_to(series.sent_bytes, readings.sent_bytes);
  series.journal_failing.Set(static_cast<double>(readings.journal_failing_matches));
  raise_to(series.journal_errors, readings.journal_write_errors);
  series.journal_lag.Set(readings.journal_lag_s);
  raise_to(series.recovered_exactly, readings.recoveries.exact);
  raise_to(series.recovered_from_checkpoint, readings.recoveries.checkpoint);
  raise_to(series.set_aside, readings.recoveries.set_aside);
  series.draining.Set(readings.draining ? 1 : 0);
  series.replay_bytes.Set(static_cast<double>(readings.replay_bytes));
  raise_to(series.replay_errors, readings.replay_write_errors);
  for (const auto& [limit, count] : readings.limit_hits) {
    raise_to(series.limit_hits(std::string(limit)), count);
  }
  for (const auto& [reason, count] : readings.denials) {
    raise_to(series.denials(std::string(reason)), count);
  }
  return prometheus::TextSerializer().Serialize(series.registry.Collect());
}

}  // namespace redoubt::telemetry
