// Maps that a test writes in a line or two. What the test gives starts at line 3.
#pragma once

#include <string>

#include "server/terrain/map_file.hpp"

namespace redoubt::terrain {

// On level ground, 64 m square.
inline Result<Map> on_a_plain(const std::string& text) {
  return parse_map("version = 1\ngenerator = { size_m = [64, 64], relief_m = 0 }\n" + text, "a",
                   "a.toml", {});
}

// On a floor from (100, -50) to (120, -30) with a deck 2.5 over (110, -40), at twice that size.
inline Result<Map> on_a_mesh(const std::string& text) {
  return parse_map("version = 1\nterrain = { file = 'bridge.obj', scale = 2 }\n" + text, "a",
                   "a.toml", "tests/terrain/fixtures");
}

}  // namespace redoubt::terrain
