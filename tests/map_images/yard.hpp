// A small map for the tests of ground textures.
#pragma once

#include <string>

#include "server/host/catalog.hpp"
#include "server/terrain/map_file.hpp"
#include "tests/support/defense.hpp"

namespace redoubt::map_images {

// 48 m by 24, and flat. Its one route runs east along the middle, past a block at x 20 to 28.
inline std::string yard_text(const std::string& more = "") {
  return "version = 1\n" + more + R"(
    base = { at = [42, 12] }
    spawn = [{ at = [6, 12] }]
    block = [{ from = [20, 0], to = [28, 2] }]
    generator = { size_m = [48, 24], relief_m = 0 }
  )";
}

inline host::LoadedMap ground_of(const std::string& text, const std::string& name = "yard") {
  SerialFork fork;
  return host::load_for(defense::game_type(), terrain::parse_map(text, name, name, {}).value(),
                        fork)
      .value();
}

}  // namespace redoubt::map_images
