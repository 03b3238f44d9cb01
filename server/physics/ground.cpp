#include "server/physics/ground.hpp"

namespace redoubt::physics {
namespace {

// The solver may tip a box onto a corner that was not heading for the ground.
constexpr float kNearGroundM = 4 * kSkinM;
// A corner that travels further than this may land on another slope than the one below it.
constexpr float kShortTravelM = 0.25F;

inline Contact contact_over(const Vec3& point, const Vec3& normal, float gap_m) {
  return {point, point - (normal * gap_m), normal, gap_m};
}

}  // namespace

Ground::Ground(const terrain::HeightGrid& grid)
    : grid_(&grid),
      cells_per_m_(1 / grid.spacing_m),
      cells_{static_cast<float>(grid.columns - 1), static_cast<float>(grid.rows - 1)} {
  if (empty()) return;
  Vec2 rise;
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      const float y = grid.corner(column, row).y;
      highest_m_ = std::max(highest_m_, y);
      if (column > 0) rise.x = std::max(rise.x, std::abs(y - grid.corner(column - 1, row).y));
      if (row > 0) rise.z = std::max(rise.z, std::abs(y - grid.corner(column, row - 1).y));
    }
  }
  steepest_ = length(rise) * cells_per_m_;
}

inline void Ground::collide_corner(const Vec3& corner, const Vec3& travel,
                                   Contacts& contacts) const {
  Slope slope = slope_at(flat(corner));
  float over_m = corner.y - slope.height_m;
  float end_over_m = over_m + slope.lift_m(travel);
  if (glm::dot(travel, travel) > square(kShortTravelM)) {
    const Slope ahead = slope_at(flat(corner + travel));
    const float over_ahead_m = corner.y + travel.y - ahead.height_m;
    if (over_ahead_m < std::min(end_over_m, 0.0F)) {
      slope = ahead;
      over_m = std::max(over_ahead_m - ahead.lift_m(travel), std::min(over_m, 0.0F));
      end_over_m = over_ahead_m;
    }
  }
  if (std::min(over_m, end_over_m) > kNearGroundM) return;
  const Vec3 normal = slope.normal();
  contacts.push_back(contact_over(corner, normal, over_m * normal.y));
}

void Ground::collide_box(const Solid& box, Vec3 travel, Vec3 turn, Contacts& contacts) const {
  if (empty()) return;
  std::array arms{box.axes[0] * box.half_m.x, box.axes[1] * box.half_m.y,
                  box.axes[2] * box.half_m.z};
  std::swap(arms[0], *std::ranges::max_element(arms, {}, [](Vec3 v) { return std::abs(v.y); }));
  const Vec3 up = arms[0].y < 0 ? -arms[0] : arms[0];
  const float swing_m = glm::length(turn) * sum_of(box.half_m);
  const float lowest_m = box.centre.y - up.y - std::abs(arms[1].y) - std::abs(arms[2].y);
  if (lowest_m + std::min(travel.y, 0.0F) - swing_m > highest_m_ + kNearGroundM) return;

  const auto collide_face = [&](const Vec3& middle) {
    for (const Vec3& arm : {middle - arms[1] - arms[2], middle - arms[1] + arms[2],
                            middle + arms[1] + arms[2], middle + arms[1] - arms[2]}) {
      collide_corner(box.centre + arm, travel + glm::cross(turn, arm), contacts);
    }
  };
  collide_face(-up);
  // Mostly no slope on the map is steep enough to meet the top face before the bottom one.
  if (up.y - swing_m < steepest_ * (length(flat(up)) + swing_m)) collide_face(up);
}

// The plane under the centre stands for all the triangles that do not rise out of it, provided that
// the sphere's foot is on that plane too, and not over the far side of a crest.
void Ground::collide_sphere(const Solid& sphere, Vec3 travel, Contacts& contacts) const {
  const Box near = swept(sphere.bounds(), travel, kSkinM);
  if (empty() || near.min.y > highest_m_) return;
  const Slope slope = slope_at(flat(sphere.centre));
  const Vec3 normal = slope.normal();
  const float gap_m = ((sphere.centre.y - slope.height_m) * normal.y) - sphere.half_m.x;
  const Contact contact = contact_over(sphere.centre - (normal * sphere.half_m.x), normal, gap_m);
  const Vec3 foot = contact.on_other;
  const bool on_plane = gap_m <= kSkinM && foot.y - slope_at(flat(foot)).height_m < kFlushM;
  if (on_plane) contacts.push_back(contact);

  const auto rises = [&](const Vec3& corner) { return slope.lift_m(corner - foot) > kFlushM; };
  for_each_half_cell(near, [&](const Vec3& a, const Vec3& b, const Vec3& c) {
    if (on_plane && !rises(a) && !rises(b) && !rises(c)) return;
    if (const auto triangle = triangle_of(a, b, c)) collide(sphere, travel, *triangle, contacts);
  });
}

}  // namespace redoubt::physics
