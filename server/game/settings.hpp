// A match's settings, besides its map. The same settings and commands give the same state.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace redoubt::game {

// Used for requests that name no game, and for files stored before games had names.
inline constexpr std::string_view kDefaultGame = "defense";

inline constexpr std::uint32_t kMaxEnemies = 2'000'000;

enum class Difficulty : std::uint8_t { normal, easy, hard };

// Rules are stored with a match as text, so the match outlives any change to their file.
struct RulesText {
  std::string name;
  std::string text;

  bool operator==(const RulesText&) const = default;
};

struct Settings {
  std::vector<RulesText> rules;  // the rules, any that they import, and then their script
  std::uint64_t seed = 1;
  Difficulty difficulty = Difficulty::normal;
  std::optional<std::uint32_t> enemies;  // for a load test: keep this many alive, and never end
};

}  // namespace redoubt::game
