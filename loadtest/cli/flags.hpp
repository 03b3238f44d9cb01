// The groups of flags, and the checks that they share.
#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "loadtest/cli/command_line.hpp"
#include "shared/core/text.hpp"

namespace redoubt::loadtest {

void declare_servers(CLI::App& command, Arguments& arguments);
void declare_tickets(CLI::App& command, TicketIssuer& tickets);
void declare_scenario(CLI::App& command, Arguments& arguments);

// Turns a parser's error into a usage error.
template <class Value>
Value or_usage_error(const std::string& flag, Result<Value> value) {
  if (!value) throw CLI::ValidationError(flag, value.error().message());
  return *value;
}

// Unlike CLI::Range, it refuses NaN.
inline CLI::Validator within(double min, double max) {
  return {[=](const std::string& word) {
            const std::optional<double> number = parse_number(word);
            if (number && *number >= min && *number <= max) return std::string();
            return fmt::format("{} is not a number from {} to {}", quote(word), min, max);
          },
          ""};
}

}  // namespace redoubt::loadtest
