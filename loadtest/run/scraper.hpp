// Fetches one server's metrics during a run, without ever making the bots wait.
#pragma once

#include "loadtest/bots/simulated_client.hpp"
#include "loadtest/metrics/server_metrics.hpp"

namespace redoubt::loadtest {

// Before a run: whether each ops address is a Redoubt server's, and has the stages that the
// thresholds name.
[[nodiscard]] Result<> check_ops(const Options& options);

// It must not be destroyed while it is busy and the io_context still runs.
class Scraper {
 public:
  Scraper(Trial& trial, Url ops);
  Scraper(const Scraper&) = delete;
  Scraper& operator=(const Scraper&) = delete;

  // If a scrape is under way, one more follows it. One that fails is an error of the run, unless
  // the server was last seen draining.
  void scrape();

  [[nodiscard]] bool is_busy() const { return busy_; }
  [[nodiscard]] ServerReport report() const { return log_.report(); }

 private:
  void take(Result<Samples> samples);

  Trial& trial_;
  Url ops_;
  ServerLog log_;
  bool busy_ = false;
  bool again_ = false;
  bool was_draining_ = false;
};

}  // namespace redoubt::loadtest
