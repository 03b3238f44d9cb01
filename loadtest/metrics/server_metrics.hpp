// Turns a series of scrapes of one server's metrics into its figures and its timeline. It does no
// I/O.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shared/core/chart.hpp"

namespace redoubt::loadtest {

// Series by name. A point's x is the end of its interval, in seconds since the warm-up began.
using Timeline = std::map<std::string, std::vector<ChartPoint>>;

// One of a server's Prometheus histograms.
struct ServerHistogram {
  std::map<double, double> up_to;  // by finite bound in seconds, the samples that do not exceed it
  double count = 0;

  // As Prometheus does it: by interpolation, and never above the last finite bound.
  [[nodiscard]] double quantile_ms(double share) const;
};

// The figures derived from one server's metrics.
struct ServerReport {
  std::string address;  // of its ops listener
  std::string version;
  std::map<std::string, double> figures;  // "memory_mb", "stage_ms.ai.mean"
  Timeline timeline;
  std::map<std::string, ServerHistogram> histograms;  // "tick_ms", "stage_ms.ai"
};

// By series, as it is written: `redoubt_entities{kind="enemy"}`.
using Samples = std::map<std::string, double, std::less<>>;

// Prometheus' text format. A line that is no finite sample is skipped.
[[nodiscard]] Samples parse_metrics(std::string_view text);
// Empty unless they are a Redoubt server's.
[[nodiscard]] std::vector<std::string> stages_in(const Samples& samples);

class ServerMetrics {
 public:
  // Only what happens from `warm_up_s` on is in the figures.
  ServerMetrics(std::string address, double warm_up_s);

  // In order of time.
  void add(double at_s, Samples samples);
  [[nodiscard]] ServerReport report() const;

 private:
  void plot(double at_s, double span_s, const Samples& increase);

  ServerReport report_;  // without its figures
  double warm_up_s_;
  std::optional<double> latest_s_;
  Samples latest_;
  Samples increase_;  // of each series, since the warm-up
  double measured_s_ = 0;
};

}  // namespace redoubt::loadtest
