// A whole load test: opens the matches, seats the bots, has them play, and sees them out.
#pragma once

#include "loadtest/options.hpp"
#include "loadtest/report.hpp"

namespace redoubt::loadtest {

// Fails only if the matches cannot be opened. Whatever goes wrong later is in the report.
// SIGINT and SIGTERM cut the run short.
[[nodiscard]] Result<Report> run(const Options& options);

}  // namespace redoubt::loadtest
