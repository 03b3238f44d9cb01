// What bots count. Tallies add up: seconds into a run, and runs into a merged report.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "loadtest/metrics/latency_histogram.hpp"

namespace redoubt::loadtest {

struct Tally {
  // Were it an aggregate, g++ 12 would warn falsely wherever a list of initialisers leaves one out.
  Tally();

  std::uint64_t clients = 0;  // who got into a match; one that moves on to the next counts once
  std::uint64_t matches = 0;  // opened, with those that replaced another
  std::uint64_t errors = 0;
  std::uint64_t disconnects = 0;
  std::uint64_t desyncs = 0;
  std::uint64_t commands = 0;
  std::uint64_t builds_accepted = 0;  // and sales
  std::uint64_t upgrades_accepted = 0;
  std::uint64_t chats_accepted = 0;
  std::uint64_t reconnects = 0;
  std::uint64_t snapshots = 0;
  std::uint64_t bytes_received = 0;
  std::uint64_t enemy_updates = 0;
  Distribution command_latency;
  Distribution snapshot_gap;
  Distribution join_latency;
  Distribution generator_lag;                     // how late the load tester's own pulses ran
  std::map<std::string, std::uint64_t> problems;  // how often each error or disconnect came

  void add_error(const std::string& what);
  void add_disconnect(const std::string& why);
  void add(const Tally& other);
  // A warm-up excuses slowness, but not faults: only those are added, and who came.
  void add_warm_up(const Tally& other);

  [[nodiscard]] bool clients_erred() const { return errors + disconnects + desyncs > 0; }
};

template <class Value>
struct TallyField {
  const char* key;
  Value Tally::* member;
  bool counts_in_warm_up = false;
};

// These two tables are behind the sums, the summary, the thresholds and the JSON.
inline constexpr auto kCounts = std::to_array<TallyField<std::uint64_t>>({
    {"clients", &Tally::clients, true},
    {"matches", &Tally::matches, true},
    {"errors", &Tally::errors, true},
    {"disconnects", &Tally::disconnects, true},
    {"desyncs", &Tally::desyncs, true},
    {"commands", &Tally::commands},
    {"builds_accepted", &Tally::builds_accepted},
    {"upgrades_accepted", &Tally::upgrades_accepted},
    {"chats_accepted", &Tally::chats_accepted},
    {"reconnects", &Tally::reconnects},
    {"snapshots", &Tally::snapshots},
    {"bytes_received", &Tally::bytes_received},
    {"enemy_updates", &Tally::enemy_updates},
});

inline constexpr auto kTimings = std::to_array<TallyField<Distribution>>({
    {"command_latency_ms", &Tally::command_latency},
    {"snapshot_gap_ms", &Tally::snapshot_gap},
    {"join_latency_ms", &Tally::join_latency},
    {"generator_lag_ms", &Tally::generator_lag},
});

}  // namespace redoubt::loadtest
