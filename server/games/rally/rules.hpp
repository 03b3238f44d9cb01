// The numbers that a rules file sets. See docs/rally.md.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "server/game/game.hpp"

namespace redoubt::rally {

inline constexpr std::uint32_t kMaxCars = 50'000;

enum class Strength : std::uint8_t { weak, average, strong };
inline constexpr std::array<std::string_view, 3> kStrengthNames{"weak", "average", "strong"};

[[nodiscard]] inline std::string_view name_of(Strength strength) {
  return kStrengthNames.at(static_cast<std::size_t>(strength));
}

// What rules may change about the car.
struct Tuning {
  float top_speed_mps = 27;
  float grip = 1.7F;
};

struct Rules {
  std::string name;
  std::string description;
  bool teams = false;
  std::uint32_t score_to_win = 15;  // 0 if only the clock ends the match
  float duration_s = 240;
  std::uint32_t cars = 10;  // the AI drives those that no player does
  std::uint32_t flags = 6;
  float flag_respawn_s = 3;
  std::uint32_t crates = 0;
  std::vector<Strength> ai;  // dealt to the cars in turn; if empty, the difficulty decides
  Tuning tuning;
};

// The first is the default.
[[nodiscard]] std::vector<std::string> bundled_rules();
// It opens a file if it is given a path.
[[nodiscard]] Result<game::RulesText> read_rules(std::string_view name_or_path);
// `source` names the text in errors.
[[nodiscard]] Result<Rules> parse_rules(const game::RulesText& text, std::string_view source);
[[nodiscard]] Result<Rules> load_rules(std::string_view name_or_path);
// An error has no place.
[[nodiscard]] Result<Strength> parse_strength(std::string_view name);

}  // namespace redoubt::rally
