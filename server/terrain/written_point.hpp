// Points and rectangles as a TOML map gives them. They can be placed only once its terrain is
// loaded.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "server/terrain/map.hpp"
#include "server/terrain/model.hpp"
#include "shared/core/toml_table.hpp"

namespace redoubt::terrain {

struct WrittenPoint {
  std::vector<double> numbers;  // [x, z] or [x, y, z]
  std::string place;

  WrittenPoint(TomlTable table, std::string_view key, std::size_t min_count = 2,
               std::size_t max_count = 3);
};

// The keys `from` and `to` of one table.
struct WrittenPair {
  WrittenPoint from;
  WrittenPoint to;
};

struct Rectangle {
  Vec2 min;
  Vec2 max;
  std::optional<float> y;  // that of `from`
};

[[nodiscard]] Result<Marker> place_point(const WrittenPoint& point, const PlacedTerrain& on);
// `what` names it in errors: "block".
[[nodiscard]] Result<Rectangle> place_rectangle(const WrittenPair& corners, const PlacedTerrain& on,
                                                std::string_view what);

}  // namespace redoubt::terrain
