// A whole load test: opens the matches, connects the clients, runs them and disconnects them.
#pragma once

#include "loadtest/bots/options.hpp"
#include "loadtest/report/report.hpp"

namespace redoubt::loadtest {

// From now on SIGINT and SIGTERM cut a run short, and it still reports and cleans up.
void catch_interruptions();
[[nodiscard]] bool was_interrupted();

// Fails only if the run cannot begin. Whatever goes wrong later is in the report. If the options
// name no server, it has a local one of its own.
[[nodiscard]] Result<Report> run(Options options);

}  // namespace redoubt::loadtest
