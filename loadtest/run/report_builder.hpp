// Adds a run's seconds up into its report and its timeline, and shows the progress.
#pragma once

#include "loadtest/bots/options.hpp"
#include "loadtest/report/report.hpp"
#include "shared/platform/usage.hpp"

namespace redoubt::loadtest {

class Recorder {
 public:
  // The run's clock starts now. `before` is what was counted while the first bots joined.
  Recorder(const Options& options, const Tally& before);

  // Takes what was counted since the last call, which is a second unless `ends_stretch` says that
  // the warm-up or the run ends here. True if the timeline got a point.
  bool add_second(const Tally& second, Clock::duration at, int clients, bool ends_stretch);
  // `after` is what was counted while the bots left.
  [[nodiscard]] Report finish(const Tally& after);

 private:
  void plot(double at_s, int clients);
  void show_progress(const Tally& second, double at_s, int clients);

  const Options& options_;
  Report report_;
  bool warming_up_;
  double step_s_;  // between the timeline's points
  Tally window_;   // since the last of them
  double window_start_s_ = 0;
  double measured_from_s_ = 0;
  double cpu_from_s_ = platform::current_usage().cpu_s;
  double cpu_until_s_ = cpu_from_s_;
  double next_progress_s_ = 0;
};

}  // namespace redoubt::loadtest
