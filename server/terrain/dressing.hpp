// Reads what a TOML map says beyond its geometry, and stands its props on the terrain.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "server/terrain/written_point.hpp"

namespace redoubt::terrain {

inline constexpr std::size_t kMaxProps = 4096;

// One prop, or several that are strewn round a point.
struct WrittenProp {
  std::string model;
  WrittenPoint at;
  std::optional<float> turn_degrees;
  float scale = 1;
  std::uint32_t count = 1;
  float spread_m = 0;
};

struct WrittenDressing {
  Dressing plain;  // all but these two
  std::vector<WrittenPair> no_build;
  std::vector<WrittenProp> props;
};

[[nodiscard]] WrittenDressing read_dressing(TomlTable file);
[[nodiscard]] Result<Dressing> place_dressing(const WrittenDressing& written,
                                              const PlacedTerrain& on);

}  // namespace redoubt::terrain
