// What a TOML map builds on its terrain: earthworks, decks and blocks.
#pragma once

#include <vector>

#include "server/terrain/written_point.hpp"

namespace redoubt::terrain {

struct WrittenEarthwork {
  WrittenPair ends;
  float width_m = 0;
  float bank_m = 0;
};

struct WrittenDeck {
  WrittenPair ends;
  float width_m = 0;
  float arch_m = 0;
  float parapet_m = 0;
};

struct WrittenBlock {
  WrittenPair corners;
  float height_m = 0;
};

struct Works {
  std::vector<WrittenEarthwork> earthworks;
  std::vector<WrittenDeck> decks;
  std::vector<WrittenBlock> blocks;
};

[[nodiscard]] Works read_works(TomlTable file);
// Earthworks come first, so that the rest stands on the ground as they leave it.
[[nodiscard]] Result<> build_works(const Works& works, PlacedTerrain& on);

}  // namespace redoubt::terrain
