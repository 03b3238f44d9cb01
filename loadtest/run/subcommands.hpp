// What the program does once its command line is read. Each function returns the exit status.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "loadtest/bots/options.hpp"

namespace redoubt::loadtest {

inline constexpr int kSuccess = 0;
inline constexpr int kFailure = 1;
inline constexpr int kUsageError = 2;
inline constexpr int kGeneratorLagged = 3;

// Where a report is written besides standard output. Each may be empty.
struct Outputs {
  std::string json;
  std::string html;
};

struct SearchFlags {
  int max_matches = kMaxMatches;
  double precision_percent = 5;
  std::optional<double> cores;  // of the servers together
};

// Prints the error.
int print_error(const Error& error, int status = kFailure);

int run_command(const Options& options, const Outputs& outputs);
int search_command(Options options, const SearchFlags& flags, const Outputs& outputs);
// The thresholds are added to those in the reports.
int merge_command(const std::vector<std::string>& paths, const std::vector<std::string>& thresholds,
                  const Outputs& outputs);
int compare_command(const std::string& before, const std::string& after);

}  // namespace redoubt::loadtest
