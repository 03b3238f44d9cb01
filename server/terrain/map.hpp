// A map as its file describes it, before any navmesh is baked.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/terrain/model.hpp"

namespace redoubt::terrain {

// A place that a map names.
struct Marker {
  Vec2 at;
  std::optional<float> y;  // picks a floor; without it, the bake does
  std::string place;       // where the file says so, for errors: "ford.toml:7"
};

// Scenery that nothing collides with.
struct Prop {
  std::string model;
  Vec3 at{};
  float turn_degrees = 0;
  float scale = 1;
};

// What a map says beyond its geometry.
struct Dressing {
  std::string description;
  std::string theme = "grass";
  std::vector<Box> no_build;  // seen from above
  std::vector<Prop> props;
  float enemy_health = 1;  // a scale, to even out maps that are easier or harder to hold
};

struct Map {
  std::string name;    // "ford"
  std::string source;  // the file, or the name of a bundled map, for errors
  Terrain terrain;
  // A bare terrain file has neither of these: they are chosen once the navmesh is known.
  std::optional<Marker> base;
  std::vector<Marker> spawns;
  Dressing dressing;
  Placement placement;  // from the coordinates that its file uses
  // Whether the bake works out which floor is meant. Otherwise a marker with no y is on the lowest,
  // and missing markers go on the largest.
  bool infers_floor = true;
  std::string rules;  // the name of the rules that it is meant for, if any
};

}  // namespace redoubt::terrain
