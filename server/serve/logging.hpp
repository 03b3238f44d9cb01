// How the server's log is written.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "server/config/settings.hpp"

namespace redoubt::serve {

struct LogEntry {
  std::chrono::system_clock::time_point time;
  std::string_view level;
  std::string_view message;  // one that starts "match ID: " is about that match
};

// Each gives one line, with its ending, whatever bytes the message holds.
[[nodiscard]] std::string text_line(const LogEntry& entry);
[[nodiscard]] std::string json_line(const LogEntry& entry);

// Call it before any other thread starts.
void set_up_logging(const config::Settings& settings);

}  // namespace redoubt::serve
