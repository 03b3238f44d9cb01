// What a load test is asked to do, and the readers of the words that say so.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/cpp/http.hpp"
#include "shared/core/result.hpp"

namespace redoubt::loadtest {

using Clock = std::chrono::steady_clock;
using client::parse_url;
using client::Url;

struct Options {
  std::vector<Url> servers;  // matches are dealt out to them in turn
  int matches = 1;
  int players = 4;     // in each match
  int spectators = 0;  // in each match
  std::optional<std::uint32_t> enemies;
  std::string map;  // empty for the server's default
  std::string rules;
  float view_m = 96;
  Clock::duration duration = std::chrono::seconds(30);
  std::vector<std::pair<std::string, std::string>> headers;  // of every request
};

// "30s", "1m30s", "500ms", "1.5h", or a number of seconds. An error has no place.
[[nodiscard]] Result<Clock::duration> parse_duration(std::string_view text);

}  // namespace redoubt::loadtest
