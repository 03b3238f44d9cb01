// Describes the separate floors of a mesh, so that the one meant for the match can be told from a
// roof, a sea or a sealed room.
#pragma once

#include <cstddef>
#include <vector>

#include "server/nav/mesh.hpp"
#include "server/terrain/terrain.hpp"

namespace redoubt::defense {

// Something that rises beside a point of a floor.
struct Wall {
  Vec2 at;
  float bottom_y = 0;
  float top_y = 0;
};

// One island of the soldiers' navmesh.
struct Floor {
  std::size_t index = 0;  // among those surveyed
  std::vector<nav::PolygonRef> polygons;
  float area_m2 = 0;
  float mean_y = 0;
  Box bounds;
  std::vector<Wall> walls;
  bool has_ceiling = false;
  std::vector<float> area_over_m2;  // by the index of the floor that so much of this one is over
  std::vector<float> area_under_m2;
};

[[nodiscard]] std::vector<Floor> survey_floors(std::vector<std::vector<nav::PolygonRef>> islands,
                                               const nav::Mesh& foot,
                                               const terrain::Terrain& terrain);

}  // namespace redoubt::defense
