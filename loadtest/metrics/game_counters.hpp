// Counters that a game's bots add to those that every game has.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>

namespace redoubt::loadtest {

struct GameCounter {
  const char* key;             // its figure in the report: lower-case letters, digits and "_"
  const char* help = nullptr;  // if set, it is also exported to Prometheus, as KEY_total
};

// By key.
using GameCounts = std::map<std::string, std::uint64_t, std::less<>>;

[[nodiscard]] inline GameCounts zero_counts(std::span<const GameCounter> counters) {
  GameCounts counts;
  for (const GameCounter& counter : counters) counts.emplace(counter.key, 0);
  return counts;
}

}  // namespace redoubt::loadtest
