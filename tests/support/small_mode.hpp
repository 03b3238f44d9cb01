// The smallest rules and maps, for tests of the data folder and of mode packs.
#pragma once

#include <string>

namespace redoubt::test {

// A match of these is won after a second. `more` has further top-level keys.
inline std::string small_rules(const std::string& description, const std::string& more = "") {
  return "version = 1\ndescription = '" + description + "'\n" + more + R"(
    duration_s = 1
    base_health = 10
    starting_credits = 100
    enemy = [{ name = "soldier", health = 1, speed_mps = 1 }]
    structure = [
      { name = "gun", cost = 1, health = 1, weapon = "gun", damage = 1, range_m = 9, reload_s = 1 },
    ]
    wave = [{ start_s = 0, spread_s = 0.5, enemies = { soldier = 1 } }]
  )";
}

// Flat ground that is `length_m` by 24 m.
inline std::string small_map(int length_m, const std::string& more = "") {
  return "version = 1\n" + more + "\nbase = { at = [26, 12] }\nspawn = [{ at = [6, 12] }]\n" +
         "generator = { size_m = [" + std::to_string(length_m) + ", 24], relief_m = 0 }\n";
}

inline std::string map_on(const std::string& terrain_file, const std::string& more = "") {
  return "version = 1\n" + more + "\nbase = { at = [26, 12] }\nspawn = [{ at = [6, 12] }]\n" +
         "terrain = { file = '" + terrain_file + "' }\n";
}

// A terrain file that is `side_m` square.
inline std::string flat_grid(int side_m) {
  const std::string cells = std::to_string(side_m / 2);
  std::string text = "type octile\nheight " + cells + "\nwidth " + cells + "\nmap\n";
  for (int row = 0; row < side_m / 2; ++row) text += std::string(side_m / 2, '.') + "\n";
  return text;
}

}  // namespace redoubt::test
