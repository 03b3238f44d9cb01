#include "server/games/defense/level/floor_rules.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace redoubt::defense {
namespace {

constexpr float kStepM = 0.7F;
constexpr float kSameLevelM = 1.5F;
constexpr float kWavesM = 4;
constexpr float kMinCloudHeightM = 20;
// Anything smaller is more likely a platform, or the top of a building, than the level.
constexpr float kMinFloatingLevelM2 = 1200;
constexpr float kMinIslandM2 = 2500;

float relief_m(const Floor& floor) { return floor.bounds.max.y - floor.bounds.min.y; }
bool is_level(const Floor& floor) { return relief_m(floor) < kSameLevelM; }
bool has_walls(const Floor& floor) { return !floor.walls.empty(); }

// These two compare bounds, seen from above.
bool is_within(Vec2 point, const Floor& floor, float margin_m = 0) {
  const Vec3 at = at_height(point, floor.bounds.min.y);
  return glm::distance(at, glm::clamp(at, floor.bounds.min, floor.bounds.max)) <= margin_m;
}
bool spans(const Floor& outer, const Floor& inner) {
  return is_within(flat(inner.bounds.min), outer) && is_within(flat(inner.bounds.max), outer);
}

bool is_much_wider(const Floor& outer, const Floor& inner) {
  const auto footprint_m2 = [](const Floor& floor) {
    const Vec3 size = floor.bounds.max - floor.bounds.min;
    return size.x * size.z;
  };
  return spans(outer, inner) && footprint_m2(outer) > 1.5F * footprint_m2(inner);
}

// Whether most of one floor is directly over the other.
bool is_stacked_on(const Floor& upper, const Floor& lower) {
  return upper.area_over_m2[lower.index] > upper.area_m2 / 2 ||
         lower.area_under_m2[upper.index] > lower.area_m2 / 2;
}

// Also true of a roof and the ground around its building.
bool is_above(const Floor& upper, const Floor& lower) {
  const Vec2 middle = flat(upper.bounds.min + upper.bounds.max) * 0.5F;
  return is_stacked_on(upper, lower) || (upper.mean_y > lower.mean_y + kStepM &&
                                         (is_within(middle, lower) || spans(upper, lower)));
}

// The lower floor's walls that are under the upper one, or near enough to be a cliff that leans to
// it.
std::vector<Wall> walls_under(const Floor& upper, const Floor& lower) {
  const float reach_m = 5 + std::clamp(upper.bounds.min.y - lower.mean_y, 0.0F, 10.0F);
  std::vector<Wall> walls;
  std::ranges::copy_if(lower.walls, std::back_inserter(walls),
                       [&](const Wall& wall) { return is_within(wall.at, upper, reach_m); });
  return walls;
}

}  // namespace

bool is_sea_under(const Floor& floor, const Floor& level) {
  const bool is_landscape = relief_m(floor) > kWavesM && has_walls(floor);
  if (is_landscape || !is_above(level, floor)) return false;
  const std::vector<Wall> supports = walls_under(level, floor);
  if (supports.empty()) {
    const bool is_plane = is_level(floor) && !has_walls(floor);
    return level.area_m2 >= kMinFloatingLevelM2 &&
           (has_walls(level) || (is_plane && (!is_level(level) || is_much_wider(floor, level))));
  }
  // Ground has other things on it, and the walls of a building begin there.
  const bool rises_through = std::ranges::all_of(
      supports, [&](const Wall& wall) { return wall.bottom_y < floor.mean_y - kStepM; });
  return level.area_m2 >= kMinIslandM2 && is_much_wider(floor, level) &&
         supports.size() == floor.walls.size() &&
         (rises_through || (has_walls(level) && !is_stacked_on(level, floor)));
}

bool is_roof_over(const Floor& floor, const Floor& level) {
  if (has_walls(floor) || !is_above(floor, level)) return false;
  const std::vector<Wall> walls = walls_under(floor, level);
  if (is_level(floor)) {
    return !walls.empty() && level.area_m2 > std::min(floor.area_m2 / 4, kMinFloatingLevelM2);
  }
  // A pitched roof rests on the walls, and hills over a cellar do not.
  return level.area_m2 > 0.8F * floor.area_m2 && std::ranges::any_of(walls, [&](const Wall& wall) {
           return wall.top_y > floor.bounds.min.y - kSameLevelM;
         });
}

bool is_cloud_over(const Floor& floor, const Floor& level) {
  return is_level(floor) && !has_walls(floor) && !is_level(level) && is_much_wider(floor, level) &&
         level.area_m2 >= kMinFloatingLevelM2 &&
         floor.mean_y > level.bounds.max.y + kMinCloudHeightM;
}

bool is_sealed_in(const Floor& floor, const Floor& level) {
  return &floor != &level && floor.has_ceiling && has_walls(floor) && spans(level, floor) &&
         std::abs(floor.mean_y - level.mean_y) < kSameLevelM;
}

// A rival is at least half the size, or has buildings and may be the level above a sea.
bool is_rival_of(const Floor& floor, const Floor& larger) {
  const bool is_over = is_stacked_on(floor, larger);
  if (floor.area_m2 > larger.area_m2 / 2) return is_over || is_stacked_on(larger, floor);
  const std::size_t supports = walls_under(floor, larger).size();
  return is_over && has_walls(floor) && (supports == 0 || supports == larger.walls.size());
}

}  // namespace redoubt::defense
