#include "server/map_images/ground_paint.hpp"

#include <string_view>

#include "server/map_images/ground_noise.hpp"

namespace redoubt::map_images {
namespace {

using glm::mix;

constexpr Colour rgb(std::uint32_t hex) { return {hex >> 16U, (hex >> 8U) & 255U, hex & 255U}; }

// The ground, rock and roads are those of the browser's themes.ts, which paints the land beyond.
struct Palette {
  std::string_view theme;
  Colour damp, dry, high;
  Colour patch, bare, litter;  // what grows in hollows, shows through, and lies under trees
  Colour dark_rock, light_rock, dark_road, light_road, masonry;
  Colour shade;
  float roughness, ripples, stones;
};

constexpr std::array<Palette, 4> kPalettes{{
    {"grass", rgb(0x4f7f3c), rgb(0x8cab4e), rgb(0xb0ae62), rgb(0x3c7038), rgb(0x9c9458),
     rgb(0x58552e), rgb(0x6b6560), rgb(0xb0a592), rgb(0x93744c), rgb(0xc4a672), rgb(0xa8a090),
     rgb(0x849298), 1, 0, 0.015F},
    {"desert", rgb(0xc9a064), rgb(0xe2c58c), rgb(0xd9a870), rgb(0xbc8e58), rgb(0xecd8a8),
     rgb(0x94844c), rgb(0x8c5238), rgb(0xd69c6a), rgb(0x9c7850), rgb(0xb8966a), rgb(0xcfb48c),
     rgb(0xa89490), 0.45F, 1, 0.03F},
    {"snow", rgb(0xc4d3e2), rgb(0xecf0f2), rgb(0xf4f5f4), rgb(0xb0c8de), rgb(0xf8f8f6),
     rgb(0x9ca4a4), rgb(0x4c5566), rgb(0x929bab), rgb(0x7f8490), rgb(0xb4bac4), rgb(0xa8967c),
     rgb(0xa0aec8), 0.3F, 0.45F, 0.004F},
    {"ash", rgb(0x5c5a60), rgb(0x8c8888), rgb(0x9c948e), rgb(0x443e46), rgb(0xa89c90),
     rgb(0x544638), rgb(0x302c34), rgb(0x7c7478), rgb(0x8a7c70), rgb(0xb4a492), rgb(0x857d7c),
     rgb(0x8c868e), 1, 0.3F, 0.05F},
}};

constexpr Vec2 kTowardsSun{-0.83F, 0.56F};
constexpr std::size_t kMaxCountryBlocks = 200;  // the browser draws a flat map with more as a city

// From 0 to 1 as the value goes from one end to the other, in either direction.
float ramp(float from, float to, float value) {
  const float share = std::min(std::max((value - from) * (1 / (to - from)), 0.0F), 1.0F);
  return share * share * (3 - (2 * share));
}

// 0 at whole numbers, and 1 halfway between.
float wave(float at) { return 2 * std::abs(at - static_cast<float>(whole_part(at + 0.5F))); }

Vec2 turned(Vec2 point) { return {dot(point, {0.8F, -0.6F}), dot(point, {0.6F, 0.8F})}; }

struct Texel {
  Vec2 at;
  Site site;
  Clouds broad, middling, fine;  // with features of up to about 45 m, 7 m and 1.5 m
  float lit;                     // how much the small bumps here face the sun
};

class Painter {
 public:
  Painter(const GroundPlan& plan, float texel_m)
      : palette_(palette_of(plan.dressing.theme)),
        is_city_(is_city(plan.terrain)),
        texel_m_(texel_m),
        sharpness_(ramp(0.9F, 0.2F, texel_m)) {}

  [[nodiscard]] Colour paint(Vec2 at, const Site& site) const {
    Texel texel{at, site, tile_.at(turned(at) * (1.0F / 370))};
    // Each scale warps the next, which hides the tile's repetition.
    texel.middling = tile_.at((at + Vec2{texel.broad.z, texel.broad.w} * 9) * (1.0F / 57));
    const Vec2 bent = at + Vec2{texel.middling.w, texel.broad.y} * 1.5F;
    texel.fine = tile_.at(turned(bent) * (1.0F / 13)) * sharpness_;
    const float sunward = tile_.at(turned(bent + kTowardsSun * 0.2F) * (1.0F / 13)).w;
    texel.lit = texel.fine.w - (sunward * sharpness_);

    Colour colour = is_city_ ? city(texel) : with_road(with_scree(country(texel), texel), texel);
    if (site[storeyed] > 0) {
      colour = mix(colour, flagstones(texel, palette_.masonry), ramp(0.15F, 0.4F, site[storeyed]));
    }
    return shaded(colour, texel);
  }

 private:
  static const Palette& palette_of(std::string_view theme) {
    const auto found = std::ranges::find(kPalettes, theme, &Palette::theme);
    return found != kPalettes.end() ? *found : kPalettes.front();
  }

  static bool is_city(const terrain::Terrain& terrain) {
    if (terrain.ground.empty() || terrain.blocks.size() <= kMaxCountryBlocks) return false;
    const auto span = std::ranges::minmax(terrain.ground.heights_m);
    return span.min == span.max;
  }

  [[nodiscard]] Colour country(const Texel& texel) const {
    const auto& [at, site, broad, middling, fine, lit] = texel;
    const float wet = std::clamp(site[hollow_m] * 1.6F, -0.5F, 0.5F);
    Colour colour = mix(palette_.damp, palette_.dry,
                        ramp(-0.8F, 0.7F, broad.x + (0.45F * middling.x) + (0.2F * fine.x) - wet));
    colour =
        mix(colour, palette_.high, 0.6F * ramp(0.35F, 1.2F, site[altitude] + (0.3F * broad.y)));
    const float patch = middling.y + (0.4F * fine.y) - (0.4F * broad.x) + (0.5F * wet);
    colour = mix(colour, palette_.patch, 0.42F * ramp(0.22F, 0.42F, patch));
    const float bare = middling.z + (0.5F * fine.z) + (0.5F * broad.z) - (0.5F * wet);
    colour = mix(colour, palette_.bare, 0.55F * ramp(0.42F, 0.8F, bare));
    colour = mix(colour, palette_.litter, 0.6F * ramp(0.25F, 1.1F, site[canopy] + (0.5F * fine.x)));

    const float crest = dot(at, {0.75F, -0.42F}) + (1.6F * middling.x) + (7 * broad.w);
    const float ripple = (wave(crest) - 0.5F) * ramp(-0.3F, 0.3F, -patch) * sharpness_;
    return colour * (1 + (palette_.roughness * ((0.1F * fine.x) + (0.2F * lit))) +
                     (0.13F * palette_.ripples * ripple));
  }

  // Stones are strewn thinly everywhere, and thickly on slopes and at the foot of blocks.
  [[nodiscard]] Colour with_scree(Colour colour, const Texel& texel) const {
    const auto& [at, site, broad, middling, fine, lit] = texel;
    const float steep = ramp(0.42F, 0.8F, site[slope] + (0.14F * middling.w) + (0.12F * fine.y));
    const float foot = ramp(1.8F, 0, site[wall_m] + (1.5F * middling.y) + (1.2F * fine.z));
    const Colour rock = mix(palette_.dark_rock, palette_.light_rock, 0.55F + (0.4F * fine.z));
    colour = mix(colour, rock * (1 + (0.3F * lit)), 0.7F * std::max(steep, 0.8F * foot));
    const float share = (palette_.stones * (1 + (6 * ramp(0.2F, 0.6F, middling.z)))) +
                        (0.3F * std::max(steep, foot));
    return with_stones(colour, at, 0.9F, share);
  }

  // At most one in each square of a grid, with a bright side and a shadow.
  [[nodiscard]] Colour with_stones(Colour colour, Vec2 at, float square_m, float share) const {
    const Vec2 scaled = turned(at) * (1 / square_m);
    const int column = whole_part(scaled.x);
    const int row = whole_part(scaled.z);
    const Clouds luck = dice(column, row, 1);
    if (luck.x >= share * sharpness_) return colour;
    const Vec2 off = scaled - Vec2{static_cast<float>(column) + 0.35F + (0.3F * luck.y),
                                   static_cast<float>(row) + 0.35F + (0.3F * luck.z)};
    const float radius = 0.1F + (0.16F * luck.w);
    const float edge = 0.5F * texel_m_ / square_m;
    const Vec2 sun = turned(kTowardsSun);
    colour *= 1 - (0.3F * ramp(radius + edge, radius - edge, length(off + sun * 0.12F)));
    const Colour stone = mix(palette_.dark_rock, palette_.light_rock,
                             0.45F + (0.3F * luck.y) + (0.3F * dot(off, sun) / radius));
    return mix(colour, stone, ramp(radius + edge, radius - edge, length(off)));
  }

  // A trampled verge, bare earth, and the ruts of wheels.
  [[nodiscard]] Colour with_road(Colour colour, const Texel& texel) const {
    const auto& [at, site, broad, middling, fine, lit] = texel;
    if (site[road_m] > 7) return colour;
    const float out_m = site[road_m] + (0.8F * middling.x) + (0.7F * fine.y);
    const float level = ramp(1.1F, 0.75F, site[slope]);
    Colour earth =
        mix(palette_.dark_road, palette_.light_road, 0.62F + (0.4F * middling.y) + (0.3F * fine.z));
    colour = mix(colour, earth, 0.3F * level * ramp(4.5F, 1.5F, out_m));
    const float rut = ramp(0.42F, 0.08F, std::abs(site[road_m] - 0.95F + (0.15F * fine.x)));
    earth *= 1 + (0.14F * lit) - (0.16F * sharpness_ * rut * ramp(-0.7F, 0.1F, middling.z));
    earth = with_stones(earth, at, 0.55F, 0.07F * (1 - rut));
    return mix(colour, earth, 0.92F * level * ramp(2.3F, 1.7F, out_m));
  }

  // Pavements along the houses, streets beyond their kerbs, and parks in what room is left.
  [[nodiscard]] Colour city(const Texel& texel) const {
    const auto& [at, site, broad, middling, fine, lit] = texel;
    const float m = site[wall_m];
    Colour colour =
        mix(rgb(0x76777a), rgb(0x929190), 0.5F + (0.5F * broad.x) + (0.3F * middling.x));
    colour *= 1 + (0.06F * fine.x);
    colour =
        mix(colour, flagstones(texel, rgb(0xb5afa2)), ramp(2.3F, 1.9F, m) + ramp(11, 11.4F, m));
    if (m > 12.5F) colour = mix(colour, with_road(country(texel), texel), ramp(12.5F, 13, m));
    const float dust = ramp(3.5F, 0.5F, site[road_m] + middling.y + fine.y) * ramp(13, 12.5F, m);
    return mix(colour, palette_.light_road, 0.4F * dust);
  }

  [[nodiscard]] Colour flagstones(const Texel& texel, Colour stone) const {
    const int row = whole_part(texel.at.z);
    const float along = (texel.at.x / 1.4F) + (0.5F * static_cast<float>(row));
    const float joint = ramp(0.2F, 0.05F, std::min(1.4F * wave(along), wave(texel.at.z)));
    const float tone = dice(whole_part(along), row, 2).x - 0.5F;
    return stone * (1 + (0.1F * texel.middling.z) + (0.07F * texel.fine.y) +
                    (sharpness_ * ((0.14F * tone) - (0.2F * joint))));
  }

  // Ambient occlusion beside walls, under trees and in hollows.
  [[nodiscard]] Colour shaded(Colour colour, const Texel& texel) const {
    const Site& site = texel.site;
    const float hidden = (0.8F * square(ramp(4, -0.5F, site[wall_m]))) + (0.7F * site[shelter]) +
                         (0.3F * ramp(0.1F, 1.5F, site[hollow_m]));
    return colour * mix(Colour(1), palette_.shade * (1.0F / 255), std::min(hidden, 1.0F));
  }

  const Palette& palette_;
  bool is_city_;
  float texel_m_;
  float sharpness_;  // fades out what is too small for a texel
  CloudTile tile_;
};

Site blend(const Site& a, const Site& b, float share) {
  Site site;
  for (std::size_t i = 0; i < site.size(); ++i) site[i] = a[i] + ((b[i] - a[i]) * share);
  return site;
}

}  // namespace

texture::Image paint_ground(const GroundPlan& plan, texture::Size size, Fork& fork) {
  const Canvas<Site> sites = measure_ground(plan);
  const Vec2 texel_m{plan.terrain.size_m.x / static_cast<float>(size.width),
                     plan.terrain.size_m.z / static_cast<float>(size.height)};
  const Painter painter(plan, std::max(texel_m.x, texel_m.z));
  texture::Image image(size);
  fork.each(size.height, [&](std::size_t y) {
    for (int x = 0; x < size.width; ++x) {
      const Vec2 at{(static_cast<float>(x) + 0.5F) * texel_m.x,
                    (static_cast<float>(y) + 0.5F) * texel_m.z};
      const Vec2 cell = (at * (1 / sites.pixel_m())) - Vec2{0.5F, 0.5F};
      const int column = whole_part(cell.x);
      const int row = whole_part(cell.z);
      const auto across = [&](int of_row) {
        return blend(sites.at(column, of_row), sites.at(column + 1, of_row),
                     cell.x - static_cast<float>(column));
      };
      const Site site = blend(across(row), across(row + 1), cell.z - static_cast<float>(row));
      const Colour colour = glm::clamp(painter.paint(at, site) + 0.5F, 0.0F, 255.0F);
      std::uint8_t* pixel = image.at(x, static_cast<int>(y));
      for (int c = 0; c < 3; ++c) pixel[c] = static_cast<std::uint8_t>(colour[c]);
    }
  });
  return image;
}

}  // namespace redoubt::map_images
