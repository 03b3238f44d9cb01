#include "server/map_images/preview.hpp"

#include <string_view>

#include "server/map_images/canvas.hpp"
#include "server/terrain/generate.hpp"

namespace redoubt::map_images {
namespace {

constexpr int kSamples = 2;
constexpr float kVoidY = -2 * terrain::kMaxHeightM;
constexpr float kSunSlope = 1.1F;  // rise over run, towards a sun beyond the top left corner

constexpr Colour kVoid{24, 28, 36};
constexpr Colour kInk{20, 20, 26};
constexpr Colour kHome{255, 212, 94};
constexpr Colour kEnemy{216, 38, 28};
constexpr Colour kWhite{255, 255, 255};
constexpr Colour kShadeTint{0.6F, 0.65F, 0.78F};

struct PreviewPalette {
  std::string_view theme;
  Colour low, high, rock, masonry, leaves;
};

constexpr std::array<PreviewPalette, 4> kPreviewPalettes{{
    {"grass", {78, 128, 62}, {156, 182, 92}, {142, 140, 128}, {200, 190, 168}, {44, 96, 50}},
    {"desert", {206, 158, 100}, {240, 208, 150}, {176, 98, 62}, {214, 184, 146}, {84, 128, 70}},
    {"snow", {172, 194, 216}, {246, 248, 252}, {112, 122, 140}, {150, 138, 126}, {42, 84, 72}},
    {"ash", {92, 82, 84}, {166, 146, 132}, {70, 60, 68}, {206, 190, 172}, {44, 36, 34}},
}};

// What is seen straight down at one pixel.
struct Top {
  float y = kVoidY;
  Colour colour = kVoid;

  void raise(float to_y, Colour to_colour) {
    if (to_y >= y) *this = {to_y, to_colour};
  }
};

float mottle(Vec2 point, float feature_m) {
  return static_cast<float>(terrain::layered_noise(1, point.x / feature_m, point.z / feature_m));
}

void lay_ground(Canvas<Top>& tops, const terrain::Terrain& terrain, const PreviewPalette& palette) {
  if (terrain.ground.empty()) return;
  const auto span = std::ranges::minmax(terrain.ground.heights_m);
  tops.paint_over({}, terrain.size_m, [&](Vec2 point, Top& top) {
    const float y = terrain.ground.height_at(point);
    const float share = (y - span.min + 1) / (span.max - span.min + 2);
    top = {y, glm::mix(palette.low, palette.high, (0.65F * share) + (0.35F * mottle(point, 7)))};
  });
}

void lay_mesh(Canvas<Top>& tops, const terrain::Mesh& mesh, Colour colour) {
  for (const auto& corners : mesh.triangles) {
    const Vec3 a = mesh.vertices[corners[0]];
    const Vec3 b = mesh.vertices[corners[1]];
    const Vec3 c = mesh.vertices[corners[2]];
    tops.paint_over(flat(glm::min(a, glm::min(b, c))), flat(glm::max(a, glm::max(b, c))),
                    [&](Vec2 point, Top& top) {
                      if (const auto y = terrain::height_over(point, a, b, c)) {
                        top.raise(*y, colour * (0.9F + (0.2F * mottle(point, 3))));
                      }
                    });
  }
}

// As clients draw them: thin blocks are walls, and thick ones crags.
void lay_block(Canvas<Top>& tops, const Box& block, const PreviewPalette& palette) {
  const bool wall = std::min(block.max.x - block.min.x, block.max.z - block.min.z) <= 3;
  tops.paint_over(flat(block.min), flat(block.max), [&](Vec2 point, Top& top) {
    const float rough = mottle(point, 5);
    const float inland_m = std::min({point.x - block.min.x, block.max.x - point.x,
                                     point.z - block.min.z, block.max.z - point.z});
    if (wall) {
      top.raise(block.max.y, palette.masonry * (0.85F + (0.3F * rough)));
    } else if (inland_m > (1.6F * rough) - 0.9F) {
      top.raise(block.max.y + std::min(inland_m * 0.6F, 1.2F) + rough - 1.5F,
                palette.rock * (0.85F + (0.3F * rough)));
    }
  });
}

void lay_prop(Canvas<Top>& tops, const terrain::Prop& prop, const PreviewPalette& palette) {
  const std::string_view model = prop.model;
  const bool tree = model == "tree" || model == "pine";
  Colour colour = palette.leaves;
  if (model == "rock") colour = palette.rock;
  if (model == "ruin" || model == "tent") colour = palette.masonry;
  if (model == "banner" || model == "torch") colour = kHome;
  const float radius_m = prop.scale * (tree ? 1.9F : 0.9F);
  const Vec2 reach{radius_m, radius_m};
  tops.paint_over(flat(prop.at) - reach, flat(prop.at) + reach, [&](Vec2 point, Top& top) {
    const float dome = square(radius_m) - length_squared(point - flat(prop.at));
    if (dome > 0) top.raise(prop.at.y + (tree ? radius_m : 0) + (0.7F * std::sqrt(dome)), colour);
  });
}

// Each pixel takes the height of the shadow over it from its neighbour towards the sun.
Canvas<Colour> light(const Canvas<Top>& tops, Vec2 size_m) {
  Canvas<Colour> picture(size_m, kSamples * kPreviewPixels, kVoid);
  Canvas<float> shadow_y(size_m, kSamples * kPreviewPixels, kVoidY);
  const float drop_m = kSunSlope * length({tops.pixel_m(), tops.pixel_m()});
  for (int row = 0; row < tops.height(); ++row) {
    for (int column = 0; column < tops.width(); ++column) {
      const Top& top = tops.at(column, row);
      const float cast_y = shadow_y.at(column - 1, row - 1) - drop_m;
      shadow_y.at(column, row) = std::max(top.y, cast_y);
      if (top.y == kVoidY) continue;
      const float rise_m = tops.at(column + 1, row + 1).y - tops.at(column - 1, row - 1).y;
      const float sunlit = 1 + std::clamp(0.45F * rise_m / drop_m, -0.3F, 0.22F);
      const float shade = std::clamp((cast_y - top.y) * 1.5F, 0.0F, 1.0F);
      picture.at(column, row) = top.colour * glm::mix(Colour{sunlit}, kShadeTint, shade);
    }
  }
  return picture;
}

void pin(Canvas<Colour>& picture, Vec2 at, float radius_pixels, Colour halo, Colour middle) {
  const float pixel_m = picture.pixel_m() * kSamples;
  picture.stroke(at, at, (radius_pixels + 1.2F) * pixel_m, kInk);
  picture.stroke(at, at, radius_pixels * pixel_m, halo);
  picture.stroke(at, at, radius_pixels * 0.4F * pixel_m, middle);
}

}  // namespace

Result<std::string> draw_preview(const terrain::Map& map) {
  const terrain::Terrain& terrain = map.terrain;
  const auto themed =
      std::ranges::find(kPreviewPalettes, map.dressing.theme, &PreviewPalette::theme);
  const PreviewPalette& palette =
      themed != kPreviewPalettes.end() ? *themed : kPreviewPalettes.front();

  Canvas<Top> tops(terrain.size_m, kSamples * kPreviewPixels, {});
  lay_ground(tops, terrain, palette);
  lay_mesh(tops, terrain.mesh, palette.masonry);
  for (const Box& block : terrain.blocks) lay_block(tops, block, palette);
  for (const terrain::Prop& prop : map.dressing.props) lay_prop(tops, prop, palette);

  Canvas<Colour> picture = light(tops, terrain.size_m);
  for (const terrain::Marker& spawn : map.spawns) pin(picture, spawn.at, 5, kEnemy, kWhite);
  if (map.base) pin(picture, map.base->at, 7, kHome, kInk);
  return encode_png(picture, kSamples);
}

}  // namespace redoubt::map_images
