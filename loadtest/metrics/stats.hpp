// The counters and latencies that clients measure. They can be summed: seconds into a run, and runs
// into a merged report.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "loadtest/metrics/game_counters.hpp"
#include "loadtest/metrics/latency_histogram.hpp"

namespace redoubt::loadtest {

struct Stats {
  // Not an aggregate, because g++ 12 gives a false warning when an initialiser list omits one.
  Stats();

  std::uint64_t clients = 0;  // that joined a match, each counted once
  std::uint64_t matches = 0;  // opened, with those that replaced another
  std::uint64_t errors = 0;
  std::uint64_t disconnects = 0;
  std::uint64_t desyncs = 0;
  std::uint64_t commands = 0;
  std::uint64_t chats_accepted = 0;
  std::uint64_t reconnects = 0;
  std::uint64_t snapshots = 0;
  std::uint64_t bytes_received = 0;
  std::uint64_t enemy_updates = 0;
  std::uint64_t outages = 0;  // of one client, whether or not they were expected
  std::uint64_t previews = 0;
  std::uint64_t fetches = 0;
  std::uint64_t fetch_errors = 0;
  std::uint64_t bytes_fetched = 0;
  GameCounts game_counts;
  LatencyHistogram command_latency;
  LatencyHistogram snapshot_gap;
  LatencyHistogram join_latency;
  LatencyHistogram outage;
  LatencyHistogram preview_latency;
  LatencyHistogram fetch_latency;
  LatencyHistogram generator_lag;                 // how late the load tester's polls ran
  std::map<std::string, std::uint64_t> problems;  // how often each error or disconnect came

  void add_error(const std::string& what);
  void add_disconnect(const std::string& why);
  void add(const Stats& other);
  // Adds only what counts during a warm-up: clients, matches and faults.
  void add_warm_up(const Stats& other);

  [[nodiscard]] bool has_faults() const { return errors + disconnects + desyncs > 0; }
};

template <class Value>
struct StatsField {
  const char* key;
  Value Stats::* member;
  bool counts_in_warm_up = false;
  unsigned since_version = 0;  // of the report, if older ones lack it
};

// The sums, the summary, the thresholds and the JSON are all driven by these two tables.
inline constexpr auto kCounts = std::to_array<StatsField<std::uint64_t>>({
    {"clients", &Stats::clients, true},
    {"matches", &Stats::matches, true},
    {"errors", &Stats::errors, true},
    {"disconnects", &Stats::disconnects, true},
    {"desyncs", &Stats::desyncs, true},
    {"commands", &Stats::commands},
    {"chats_accepted", &Stats::chats_accepted},
    {"reconnects", &Stats::reconnects},
    {"snapshots", &Stats::snapshots},
    {"bytes_received", &Stats::bytes_received},
    {"enemy_updates", &Stats::enemy_updates},
    {.key = "outages", .member = &Stats::outages, .since_version = 3},
    {.key = "previews", .member = &Stats::previews, .since_version = 3},
    {.key = "fetches", .member = &Stats::fetches, .since_version = 3},
    {.key = "fetch_errors", .member = &Stats::fetch_errors, .since_version = 3},
    {.key = "bytes_fetched", .member = &Stats::bytes_fetched, .since_version = 3},
});

inline constexpr auto kLatencies = std::to_array<StatsField<LatencyHistogram>>({
    {"command_latency_ms", &Stats::command_latency},
    {"snapshot_gap_ms", &Stats::snapshot_gap},
    {"join_latency_ms", &Stats::join_latency},
    {.key = "outage_ms", .member = &Stats::outage, .since_version = 3},
    {.key = "preview_latency_ms", .member = &Stats::preview_latency, .since_version = 3},
    {.key = "fetch_latency_ms", .member = &Stats::fetch_latency, .since_version = 3},
    {"generator_lag_ms", &Stats::generator_lag},
});

}  // namespace redoubt::loadtest
