// What a load test counted, and the ways it is written out.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "loadtest/distribution.hpp"

namespace redoubt::loadtest {

struct Report {
  std::uint64_t clients = 0;  // who got into a match; one that moves on to the next counts once
  std::uint64_t matches = 0;  // opened, with those that replaced one that ended
  std::uint64_t errors = 0;
  std::uint64_t disconnects = 0;
  std::uint64_t desyncs = 0;
  std::uint64_t commands = 0;
  std::uint64_t builds_accepted = 0;  // and sales
  std::uint64_t snapshots = 0;
  std::uint64_t bytes_received = 0;
  std::uint64_t enemy_updates = 0;
  double duration_s = 0;
  Distribution command_latency;
  Distribution snapshot_gap;
  Distribution generator_lag;                     // how late the load tester's own timers ran
  std::map<std::string, std::uint64_t> problems;  // how often each error or disconnect came

  void add_error(const std::string& what);
  void add_disconnect(const std::string& why);

  [[nodiscard]] bool clients_erred() const { return errors + disconnects + desyncs > 0; }
  // If not, the figures describe the load tester as much as the server.
  [[nodiscard]] bool generator_kept_up() const;
};

struct Figure {
  std::string key;  // its path in the JSON: "command_latency_ms.p99"
  double value = 0;
  bool measured = true;  // false for a percentile of no samples
};

// The one list behind the JSON, the table and the thresholds.
[[nodiscard]] std::vector<Figure> figures_of(const Report& report);
[[nodiscard]] std::string to_json(const Report& report);
[[nodiscard]] std::string to_table(const Report& report);

}  // namespace redoubt::loadtest
