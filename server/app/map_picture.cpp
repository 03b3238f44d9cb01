#include "server/app/map_picture.hpp"

#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "server/nav/bake.hpp"
#include "server/nav/survey.hpp"

namespace redoubt::app {
namespace {

using Colour = std::array<std::uint8_t, 3>;

constexpr Colour kUnwalkable{38, 42, 50};
constexpr Colour kPartitionLine{86, 180, 233};
constexpr Colour kRoute{213, 94, 0};
constexpr Colour kSpawn{204, 121, 167};
constexpr Colour kBase{0, 114, 178};
constexpr Vec3 kReachable{200, 222, 190};
constexpr Vec3 kCutOff{130, 130, 130};

Colour shade(Vec3 colour, float brightness) {
  colour *= brightness;
  return {static_cast<std::uint8_t>(colour.x), static_cast<std::uint8_t>(colour.y),
          static_cast<std::uint8_t>(colour.z)};
}

class Canvas {
 public:
  explicit Canvas(Vec2 size_m)
      : pixels_per_m_(std::clamp(2 * std::max(size_m.x, size_m.z), 1024.0F, 2048.0F) /
                      std::max(size_m.x, size_m.z)),
        width_(std::max(1, pixel(size_m.x))),
        height_(std::max(1, pixel(size_m.z))),
        pixels_(static_cast<std::size_t>(width_) * height_, kUnwalkable) {}

  // Calls paint(point, colour) for each pixel that the rectangle touches.
  template <class Paint>
  void paint_over(Vec2 min, Vec2 max, Paint paint) {
    for (int row = std::max(0, pixel(min.z)); row <= std::min(height_ - 1, pixel(max.z)); ++row) {
      for (int column = std::max(0, pixel(min.x)); column <= std::min(width_ - 1, pixel(max.x));
           ++column) {
        const Vec2 point =
            Vec2{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F} * pixel_m();
        paint(point, pixels_[(static_cast<std::size_t>(row) * width_) + column]);
      }
    }
  }

  void stroke(Vec2 from, Vec2 to, float radius_m, Colour colour) {
    const Vec2 margin{radius_m, radius_m};
    paint_over(Vec2{std::min(from.x, to.x), std::min(from.z, to.z)} - margin,
               Vec2{std::max(from.x, to.x), std::max(from.z, to.z)} + margin,
               [&](Vec2 point, Colour& pixel) {
                 if (distance(point, nearest_on_segment(point, from, to)) <= radius_m)
                   pixel = colour;
               });
  }

  [[nodiscard]] float pixel_m() const { return 1 / pixels_per_m_; }

  [[nodiscard]] Result<std::string> to_png() const {
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = static_cast<png_uint_32>(width_),
                    .height = static_cast<png_uint_32>(height_),
                    .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels_.data(), 0, nullptr) == 0)
      return fail("--png", image.message);
    bytes.resize(size);
    return bytes;
  }

 private:
  [[nodiscard]] int pixel(float metres) const {
    return static_cast<int>(std::floor(metres * pixels_per_m_));
  }

  float pixels_per_m_;
  int width_;
  int height_;
  std::vector<Colour> pixels_;
};

void draw_polygon(Canvas& canvas, const nav::Tile& tile, std::size_t index, Vec3 colour,
                  float base_y) {
  const nav::Polygon& polygon = tile.polygons[index];
  const std::span corners = std::span(polygon.corners).first(polygon.corner_count);
  const auto [left, right] = std::ranges::minmax(corners, {}, &Vec2::x);
  const auto [top, bottom] = std::ranges::minmax(corners, {}, &Vec2::z);
  canvas.paint_over({left.x, top.z}, {right.x, bottom.z}, [&](Vec2 point, Colour& pixel) {
    float depth_m = kPartitionM;
    for (std::size_t edge = 0; edge < corners.size(); ++edge)
      depth_m = std::min(depth_m, tile.outlines[index].depth(edge, point));
    if (depth_m < -nav::kSlackM) return;
    const float higher_is_brighter =
        0.95F + std::clamp((tile.height_at(index, point) - base_y) / 50, -0.3F, 0.15F);
    pixel = shade(colour, depth_m < canvas.pixel_m() / 2 ? 0.7F : higher_is_brighter);
  });
}

}  // namespace

Result<std::string> draw_map(const game::Level& level, std::span<const game::Walk> routes) {
  const nav::Mesh& mesh = level.foot_nav->mesh;
  Canvas canvas(level.terrain->size_m);
  nav::Flood flood;
  flood.clear(mesh);
  flood.spread(mesh, mesh.locate(level.base).value().ref);

  // What leads to the base goes over what does not, and upper floors over lower ones.
  std::vector<nav::PolygonRef> polygons = nav::all_polygons(mesh);
  std::ranges::stable_sort(polygons, {}, [&](nav::PolygonRef ref) {
    return std::pair(flood.reached(mesh, ref), mesh.position_of({ref, mesh.polygon(ref).centre}).y);
  });
  for (const nav::PolygonRef ref : polygons) {
    draw_polygon(canvas, mesh.tile(ref.tile), ref.polygon,
                 flood.reached(mesh, ref) ? kReachable : kCutOff, level.base.y);
  }
  for (PartitionId id = 0; id < level.grid.count(); ++id) {
    const Vec2 corner = level.grid.corner_of(id);
    for (const Vec2 side : {Vec2{kPartitionM, 0}, Vec2{0, kPartitionM}})
      canvas.stroke(corner, corner + side, canvas.pixel_m() * 0.6F, kPartitionLine);
  }
  for (const game::Walk& route : routes) {
    for (std::size_t i = 1; i < route.points.size(); ++i)
      canvas.stroke(route.points[i - 1], route.points[i], canvas.pixel_m() * 1.5F, kRoute);
  }
  for (const game::Spawn& spawn : level.spawns)
    canvas.stroke(flat(spawn.at), flat(spawn.at), game::kSpawnRadiusM / 2, kSpawn);
  canvas.stroke(flat(level.base), flat(level.base), game::kBaseRadiusM, kBase);
  return canvas.to_png();
}

}  // namespace redoubt::app
