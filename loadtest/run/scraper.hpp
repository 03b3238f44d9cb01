// Fetches one server's metrics during a run, without blocking the clients.
#pragma once

#include "loadtest/bots/run_context.hpp"
#include "loadtest/metrics/server_metrics.hpp"

namespace redoubt::loadtest {

// Before a run: whether each ops address is a Redoubt server's, and has the stages that the
// thresholds name.
[[nodiscard]] Result<> check_ops(const Options& options);

// It must not be destroyed while it is busy and the io_context still runs.
class Scraper {
 public:
  Scraper(RunContext& context, Url ops);
  Scraper(const Scraper&) = delete;
  Scraper& operator=(const Scraper&) = delete;

  // If a scrape is under way, one more follows it. One that fails is an error of the run, unless
  // the server was last seen draining, or outages are expected.
  void scrape();

  [[nodiscard]] bool is_busy() const { return busy_; }
  [[nodiscard]] ServerReport report() const { return metrics_.report(); }

 private:
  void on_samples(Result<Samples> samples);

  RunContext& context_;
  Url ops_;
  ServerMetrics metrics_;
  bool busy_ = false;
  bool again_ = false;
  bool was_draining_ = false;
};

}  // namespace redoubt::loadtest
