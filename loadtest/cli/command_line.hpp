// Reads the load tester's command line and variables.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "loadtest/run/subcommands.hpp"

namespace redoubt::loadtest {

using Words = std::vector<std::string>;

struct Arguments {
  Options options;
  std::string subcommand;  // empty for a plain run
  std::string scenario;
  // The flags' overrides, applied once the scenario has been read.
  std::vector<std::function<void(Scenario&)>> changes;
  Words thresholds;
  std::string ca_file;
  std::string metrics_address;
  std::string history;
  Outputs outputs;
  SearchFlags search;
  Words reports;
};

// Returns an exit status if the program should end, after help or a usage error.
[[nodiscard]] std::optional<int> parse_command_line(int argc, char** argv, Arguments& arguments);

}  // namespace redoubt::loadtest
