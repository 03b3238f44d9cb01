// Sums a run's per-second stats into its report and timeline, and prints the progress.
#pragma once

#include <string>

#include "loadtest/bots/options.hpp"
#include "loadtest/report/report.hpp"
#include "shared/platform/usage.hpp"

namespace redoubt::loadtest {

// describe_load(), which also says so if the clients only watch.
[[nodiscard]] std::string report_load(const Scenario& scenario);

class ReportBuilder {
 public:
  // The run's clock starts now. `before` is what was counted while the first clients joined.
  ReportBuilder(const Options& options, const Stats& before);

  // Takes what was counted since the last call, which is a second unless `ends_phase` says that
  // the warm-up or the run ends here. True if the timeline got a point.
  bool add_second(const Stats& second, Clock::duration at, int clients, bool ends_phase);
  // `after` is what was counted while the clients left.
  [[nodiscard]] Report finish(const Stats& after);

 private:
  void plot(double at_s, int clients);
  void show_progress(const Stats& second, double at_s, int clients);

  const Options& options_;
  Report report_;
  bool warming_up_;
  double step_s_;  // between the timeline's points
  Stats window_;   // since the last of them
  double window_start_s_ = 0;
  double measured_from_s_ = 0;
  double cpu_from_s_ = platform::current_usage().cpu_s;
  double cpu_until_s_ = cpu_from_s_;
  double next_progress_s_ = 0;
};

}  // namespace redoubt::loadtest
