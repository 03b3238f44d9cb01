// A flow field: the route to one goal from every polygon of a navmesh, shared by all walkers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "server/nav/mesh.hpp"

namespace redoubt::nav {

inline constexpr float kNoRoute = std::numeric_limits<float>::infinity();

// A portal: a segment of a polygon's boundary, in the direction of its edges.
struct Window {
  Vec2 first;
  Vec2 last;

  // Where a walker heads to reach a target beyond: straight there, or to the end that hides it.
  [[nodiscard]] Vec2 aim(Vec2 walker, Vec2 target) const {
    if (cross(first - target, walker - target) > 0) return first;
    if (cross(last - target, walker - target) < 0) return last;
    return target;
  }
};

// How to leave one polygon. The exit always leads to a polygon solved earlier, so every walker
// arrives. The anchor is the route's next corner, however far off, and keeps the walk straight.
struct alignas(32) Heading {
  Window exit;
  Vec2 anchor;
  float anchor_to_goal_m = kNoRoute;
  std::uint32_t order : 31 = INT32_MAX;  // how many polygons were solved before this one
  std::uint32_t is_in_the_open : 1 = 0;  // no wall touches the exit

  [[nodiscard]] bool has_route() const { return anchor_to_goal_m != kNoRoute; }
  [[nodiscard]] Vec2 aim(Vec2 walker) const { return exit.aim(walker, anchor); }
};

static_assert(sizeof(Heading) == 32);

// By the mesh's polygon numbers.
using Field = std::vector<Heading>;

// Dijkstra's search outwards from the goal, carrying an any-angle anchor for each polygon as Theta*
// does. It can be paused and resumed, as long as the mesh stays the same.
class FieldSolver {
 public:
  // Without a place for the goal, nothing has a route.
  void start(const Mesh& mesh, std::optional<Place> goal, Field& field);
  // Solves up to `polygons` more polygons.
  void advance(const Mesh& mesh, std::size_t polygons, Field& field);
  [[nodiscard]] bool done() const { return frontier_.empty(); }

 private:
  // The best route found so far from a polygon.
  struct Label {
    Vec2 anchor;
    float anchor_to_goal_m = 0;
    float rank = kNoRoute;
    Window exit;
    Window sight;  // the corners that bound the view from the anchor, in this polygon or before it
  };

  struct Candidate {
    float rank;
    PolygonRef ref;
  };

  static bool comes_later(const Candidate& a, const Candidate& b);
  static Label extend(const Label& from, Window exit, const Polygon& next, bool from_rubble);
  void widen_exit(const Mesh& mesh, PolygonRef ref, const Field& field);
  void offer_to_neighbours(const Mesh& mesh, PolygonRef ref, const Field& field);

  std::uint32_t solved_ = 0;
  std::vector<Label> labels_;
  std::vector<Candidate> frontier_;  // a heap
};

[[nodiscard]] Field solve_field(const Mesh& mesh, std::optional<Place> goal);

// Mesh::walk, treating polygons solved later as walls. A step can skip a sliver or graze the wrong
// side of a corner, so without this a walker could loop.
[[nodiscard]] Place walk_onward(const Mesh& mesh, const Field& field, Place start, Vec2 to);

}  // namespace redoubt::nav
