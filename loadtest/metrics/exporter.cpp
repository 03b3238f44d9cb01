#include "loadtest/metrics/exporter.hpp"

#include <prometheus/counter.h>
#include <prometheus/exposer.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <vector>

#include "shared/core/text.hpp"
#include "shared/core/url.hpp"

namespace redoubt::loadtest {
namespace {

template <class Value>
struct Exported {
  const char* name;
  const char* help;
  Value Stats::* member;
};

constexpr auto kCounters = std::to_array<Exported<std::uint64_t>>({
    {"commands_total", "Commands that bots sent.", &Stats::commands},
    {"snapshots_total", "Snapshots that bots decoded.", &Stats::snapshots},
    {"received_bytes_total", "WebSocket payload that bots received.", &Stats::bytes_received},
    {"errors_total", "Failed joins, unreadable messages and stray answers.", &Stats::errors},
    {"disconnects_total", "Connections that ended before the bot left.", &Stats::disconnects},
    {"desyncs_total", "Records that were malformed or failed their checksum.", &Stats::desyncs},
});

constexpr auto kHistograms = std::to_array<Exported<LatencyHistogram>>({
    {"command_latency_seconds", "From a command's due time to its answer.",
     &Stats::command_latency},
    {"snapshot_gap_seconds", "Between one client's snapshots.", &Stats::snapshot_gap},
    {"generator_lag_seconds", "How late the load tester itself ran.", &Stats::generator_lag},
});

// Dense round one tick of 33 ms, and round the 67 ms between snapshots.
constexpr std::array kBoundsS{0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.04, 0.05, 0.06, 0.065,
                              0.07,  0.08,  0.1,   0.15, 0.25, 0.5,  1.0,  2.0,  5.0,  10.0};

void observe(prometheus::Histogram& histogram, const LatencyHistogram& samples) {
  std::vector<double> counts(kBoundsS.size() + 1);
  for (std::size_t bucket = 0; bucket < LatencyHistogram::kBuckets; ++bucket) {
    if (samples.buckets[bucket] == 0) continue;
    const double edge_s = LatencyHistogram::upper_edge_ms(bucket) / 1000;
    counts[std::ranges::lower_bound(kBoundsS, edge_s) - kBoundsS.begin()] +=
        static_cast<double>(samples.buckets[bucket]);
  }
  histogram.ObserveMultiple(counts, samples.sum_ms / 1000);
}

}  // namespace

struct Exporter::Series {
  template <class Builder>
  auto& family(Builder builder, const std::string& name, const char* help) {
    return builder.Name("redoubt_loadtest_" + name).Help(help).Register(*registry);
  }

  std::shared_ptr<prometheus::Registry> registry = std::make_shared<prometheus::Registry>();
  prometheus::Gauge* clients = nullptr;
  std::vector<prometheus::Counter*> counters;
  std::map<std::string, prometheus::Counter*> game_counters;  // by key
  std::vector<prometheus::Histogram*> histograms;
  std::optional<prometheus::Exposer> exposer;
};

Exporter::Exporter(std::span<const GameCounter> game_counters)
    : series_(std::make_unique<Series>()) {
  Series& series = *series_;
  series.clients =
      &series.family(prometheus::BuildGauge(), "clients", "Bots that are in a match.").Add({});
  for (const auto& [name, help, member] : kCounters)
    series.counters.push_back(&series.family(prometheus::BuildCounter(), name, help).Add({}));
  for (const auto& [key, help] : game_counters) {
    if (help == nullptr) continue;
    series.game_counters[key] =
        &series.family(prometheus::BuildCounter(), std::string(key) + "_total", help).Add({});
  }
  const prometheus::Histogram::BucketBoundaries bounds(kBoundsS.begin(), kBoundsS.end());
  for (const auto& [name, help, member] : kHistograms) {
    series.histograms.push_back(
        &series.family(prometheus::BuildHistogram(), name, help).Add({}, bounds));
  }
}

Exporter::~Exporter() = default;

Result<std::string> Exporter::listen(const std::string& address) {
  constexpr const char* kFlag = "--metrics-listen";
  Authority endpoint = parse_authority(address).value_or(Authority{});
  if (endpoint.host == "localhost") endpoint.host = "127.0.0.1";
  const bool is_number = endpoint.host.find_first_not_of("0123456789abcdef.:") == std::string::npos;
  if (!endpoint.port || !is_number)
    return fail(kFlag, quote(address) + " is not an address", "write it as in 127.0.0.1:7779");
  try {
    series_->exposer.emplace(endpoint.text(), /*num_threads=*/1);
  } catch (const std::exception&) {
    return fail(kFlag, "cannot listen on " + address,
                "check that the address is this machine's, and that the port is free");
  }
  series_->exposer->RegisterCollectable(series_->registry);
  endpoint.port = static_cast<std::uint16_t>(series_->exposer->GetListeningPorts().at(0));
  return "http://" + endpoint.text() + "/metrics";
}

void Exporter::add(const Stats& second, int clients) {
  series_->clients->Set(clients);
  for (std::size_t i = 0; i < kCounters.size(); ++i)
    series_->counters[i]->Increment(static_cast<double>(second.*kCounters[i].member));
  for (const auto& [key, count] : second.game_counts) {
    const auto counter = series_->game_counters.find(key);
    if (counter != series_->game_counters.end())
      counter->second->Increment(static_cast<double>(count));
  }
  for (std::size_t i = 0; i < kHistograms.size(); ++i)
    observe(*series_->histograms[i], second.*kHistograms[i].member);
}

}  // namespace redoubt::loadtest
