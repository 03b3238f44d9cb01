// The result of a load test, and the list of figures behind its summary, thresholds and JSON.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "loadtest/metrics/server_metrics.hpp"
#include "loadtest/metrics/stats.hpp"
#include "shared/platform/machine.hpp"

namespace redoubt::loadtest {

// One load tester.
struct Generator {
  std::string version;
  platform::Machine machine;
  double cpu_cores = 0;  // that it kept busy
  double lag_p99_ms = 0;
};

struct Report {
  std::string scenario;  // its name, if it has one
  std::string load;      // in words
  std::uint64_t seed = 0;
  double started_unix_s = 0;
  double warm_up_s = 0;
  double duration_s = 0;
  bool cut_short = false;
  Stats stats;
  Timeline timeline;
  std::vector<std::string> thresholds;
  std::vector<Generator> generators;  // more than one after a merge
  std::vector<ServerReport> servers;
  std::string game;  // possibly several: "defense, rally"

  // If not, the figures describe a load tester as much as the server.
  [[nodiscard]] bool generators_kept_up() const;
};

struct Figure {
  std::string key;  // its path in the JSON: "command_latency_ms.p99"
  double value = 0;
  // False for a percentile of no samples, or a figure that no server reported.
  bool measured = true;

  // "-" if it was not measured.
  [[nodiscard]] std::string text() const;
};

inline constexpr std::string_view kServerPrefix = "server.";
inline constexpr std::string_view kStagePrefix = "server.stage_ms.";

// Of several servers, cores and threads are summed, and each other figure is the worst. The list
// includes every percentile that a threshold names.
[[nodiscard]] std::vector<Figure> figures_of(const Report& report);
// One that is not in the list was not measured.
[[nodiscard]] Figure figure_in(const std::vector<Figure>& figures, const std::string& key);

struct StageCost {
  std::string name;
  Figure mean_ms;
  Figure p99_ms;
};

// Sorted by mean, slowest first.
[[nodiscard]] std::vector<StageCost> stage_costs(const std::vector<Figure>& figures);

[[nodiscard]] std::string to_table(const Report& report);

}  // namespace redoubt::loadtest
