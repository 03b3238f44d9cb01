// Serves the load tester's own figures to Prometheus, from a thread of its own.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "loadtest/metrics/stats.hpp"
#include "shared/core/result.hpp"

namespace redoubt::loadtest {

class Exporter {
 public:
  explicit Exporter(std::span<const GameCounter> game_counters);
  Exporter(const Exporter&) = delete;
  Exporter& operator=(const Exporter&) = delete;
  ~Exporter();

  // On HOST:PORT, where port 0 picks a free one. Returns the URL of the metrics.
  [[nodiscard]] Result<std::string> listen(const std::string& address);
  void add(const Stats& second, int clients);

 private:
  struct Series;
  std::unique_ptr<Series> series_;
};

}  // namespace redoubt::loadtest
