#include "server/nav/field.hpp"

#include <algorithm>
#include <tuple>

namespace redoubt::nav {
namespace {

// Walkers go this far out of their way to avoid breaking through rubble.
constexpr float kRubbleDetourM = 60;
// Walkers aim a little inside an exit's ends and a little beyond it, so that a step takes them
// through.
constexpr float kExitInsetM = 0.15F;
constexpr float kExitOvershootM = 0.02F;

bool faces(Vec2 from, Vec2 to, Vec2 point) { return cross(to - from, point - from) < 0; }

// What can be seen from the anchor through both windows.
Window narrowest(Vec2 anchor, Window far, Window near) {
  return {cross(far.first - anchor, near.first - anchor) > 0 ? far.first : near.first,
          cross(far.last - anchor, near.last - anchor) < 0 ? far.last : near.last};
}

// Whether the boundary is open on both sides of the point.
bool is_between_links(std::span<const Link> links, Vec2 point) {
  return std::ranges::count(links, point, &Link::from) > 0 &&
         std::ranges::count(links, point, &Link::to) > 0;
}

// Whether no wall of this polygon, or of its neighbours, meets that point of its boundary.
bool is_clear_of_walls(const Mesh& mesh, PolygonRef ref, Vec2 point) {
  const std::span<const Link> links = mesh.links_of(ref);
  return is_between_links(links, point) && std::ranges::all_of(links, [&](const Link& link) {
           return (link.from != point && link.to != point) ||
                  is_between_links(mesh.links_of(link.neighbour), point);
         });
}

Heading heading_through(Window exit, Vec2 anchor, float anchor_to_goal_m) {
  if (exit.first == exit.last) return {exit, anchor, anchor_to_goal_m};  // the goal's own polygon
  const float width_m = distance(exit.first, exit.last);
  const Vec2 along = (exit.last - exit.first) * (1 / width_m);
  const Vec2 inset = along * std::min(kExitInsetM, width_m / 4);
  const Vec2 overshoot = Vec2{along.z, -along.x} * kExitOvershootM;
  exit = {exit.first + inset + overshoot, exit.last - inset + overshoot};
  if (!faces(exit.first, exit.last, anchor)) {
    const Vec2 corner = nearest_on_segment(anchor, exit.first, exit.last);
    return {exit, corner + overshoot * 0.5F, anchor_to_goal_m + distance(anchor, corner)};
  }
  return {exit, anchor, anchor_to_goal_m};
}

}  // namespace

bool FieldSolver::comes_later(const Candidate& a, const Candidate& b) {
  return std::tie(a.rank, a.ref.tile, a.ref.polygon) > std::tie(b.rank, b.ref.tile, b.ref.polygon);
}

void FieldSolver::start(const Mesh& mesh, std::optional<Place> goal, Field& field) {
  field.assign(mesh.polygon_count(), {});
  labels_.assign(mesh.polygon_count(), {});
  frontier_.clear();
  solved_ = 0;
  if (!goal) return;
  const Window everywhere{goal->at, goal->at};
  labels_[mesh.number_of(goal->ref)] = {goal->at, 0, 0, everywhere, everywhere};
  frontier_.push_back({0, goal->ref});
}

void FieldSolver::advance(const Mesh& mesh, std::size_t polygons, Field& field) {
  while (!frontier_.empty()) {
    const PolygonRef ref = frontier_.front().ref;
    const std::size_t number = mesh.number_of(ref);
    const bool solved = field[number].has_route();  // already, by a better candidate
    if (!solved && polygons-- == 0) return;
    std::ranges::pop_heap(frontier_, comes_later);
    frontier_.pop_back();
    if (solved) continue;

    widen_exit(mesh, ref, field);
    const Label& label = labels_[number];
    field[number] = heading_through(label.exit, label.anchor, label.anchor_to_goal_m);
    field[number].order = solved_++;
    field[number].is_in_the_open = is_clear_of_walls(mesh, ref, label.exit.first) &&
                                   is_clear_of_walls(mesh, ref, label.exit.last);
    offer_to_neighbours(mesh, ref, field);
  }
}

// With one link for an exit, a crowd crossing open ground would funnel through the corners of
// tiles. So the exit takes in the links on either side, while they lead to solved polygons with
// this anchor.
void FieldSolver::widen_exit(const Mesh& mesh, PolygonRef ref, const Field& field) {
  Label& label = labels_[mesh.number_of(ref)];
  if (label.exit.first == label.exit.last) return;
  for (bool widened = true; widened;) {
    widened = false;
    for (const Link& link : mesh.links_of(ref)) {
      const bool precedes = link.to == label.exit.first;
      if ((!precedes && link.from != label.exit.last) || !faces(link.from, link.to, label.anchor))
        continue;
      const std::size_t number = mesh.number_of(link.neighbour);
      if (!field[number].has_route() || labels_[number].anchor != label.anchor ||
          mesh.polygon(link.neighbour).rubble != mesh.polygon(ref).rubble) {
        continue;
      }
      const Window sight = narrowest(label.anchor, labels_[number].sight, {link.from, link.to});
      if (precedes) {
        label.exit.first = link.from;
        label.sight.first = sight.first;
      } else {
        label.exit.last = link.to;
        label.sight.last = sight.last;
      }
      widened = true;
    }
  }
}

void FieldSolver::offer_to_neighbours(const Mesh& mesh, PolygonRef ref, const Field& field) {
  const Label& label = labels_[mesh.number_of(ref)];
  const bool rubble = mesh.polygon(ref).rubble;
  for (const Link& link : mesh.links_of(ref)) {
    const std::size_t number = mesh.number_of(link.neighbour);
    if (field[number].has_route()) continue;
    const Label offer = extend(label, {link.to, link.from}, mesh.polygon(link.neighbour), rubble);
    if (offer.rank >= labels_[number].rank) continue;
    labels_[number] = offer;
    frontier_.push_back({offer.rank, link.neighbour});
    std::ranges::push_heap(frontier_, comes_later);
  }
}

// The label of the polygon `next`, if it were left by this exit into the polygon labelled `from`.
FieldSolver::Label FieldSolver::extend(const Label& from, Window exit, const Polygon& next,
                                       bool from_rubble) {
  Label label = from;
  const auto bend_at = [&label](Vec2 corner, Window sight) {
    if (corner == label.anchor) return;
    label.anchor_to_goal_m += distance(corner, label.anchor);
    label.anchor = corner;
    label.sight = sight;
  };
  const Vec2 middle = (exit.first + exit.last) * 0.5F;
  bend_at(from.sight.aim(middle, label.anchor), from.exit);
  bend_at(from.exit.aim(middle, label.anchor), exit);
  if (next.rubble != from_rubble) {
    bend_at(middle, exit);
    if (next.rubble) label.anchor_to_goal_m += kRubbleDetourM;
  }
  label.exit = exit;
  label.sight = narrowest(label.anchor, label.sight, exit);

  const Vec2 turn = exit.aim(next.centre, label.anchor);
  label.rank = distance(next.centre, turn) + distance(turn, label.anchor) + label.anchor_to_goal_m;
  return label;
}

Field solve_field(const Mesh& mesh, std::optional<Place> goal) {
  Field field;
  FieldSolver solver;
  solver.start(mesh, goal, field);
  solver.advance(mesh, mesh.polygon_count(), field);
  return field;
}

Place walk_onward(const Mesh& mesh, const Field& field, Place start, Vec2 to) {
  return mesh.walk(start, to, [&](PolygonRef from, PolygonRef into) {
    return field[mesh.number_of(into)].order <= field[mesh.number_of(from)].order;
  });
}

}  // namespace redoubt::nav
