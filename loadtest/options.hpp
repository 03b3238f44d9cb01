// What a load test is asked to do, and the readers of the words that say so.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shared/core/result.hpp"

namespace redoubt::loadtest {

using Clock = std::chrono::steady_clock;

struct Url {
  std::string host;  // without brackets
  std::uint16_t port = 80;

  // "[::1]:7777"
  [[nodiscard]] std::string authority() const;
  [[nodiscard]] std::string text() const { return "http://" + authority(); }
};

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
};

// http://HOST[:PORT][/]. An error has no place.
[[nodiscard]] Result<Url> parse_url(std::string_view text);
// "30s", "1m30s", "500ms", "1.5h", or a number of seconds. An error has no place.
[[nodiscard]] Result<Clock::duration> parse_duration(std::string_view text);

}  // namespace redoubt::loadtest
