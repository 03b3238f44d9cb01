#include "server/terrain/deck.hpp"

#include <numeric>

#include "server/terrain/triangulate.hpp"

namespace redoubt::terrain {
namespace {

constexpr std::uint32_t kArchSegments = 12;

struct Offset {
  float across_m;
  float up_m;
};

// The outline of a cut across the deck.
std::vector<Offset> section_of(const Deck& deck) {
  const float inner = deck.width_m / 2;
  const float outer = inner + kParapetWidthM;
  const float top = deck.parapet_m;
  const float bottom = -kDeckThicknessM;
  if (top == 0) return {{-inner, 0}, {inner, 0}, {inner, bottom}, {-inner, bottom}};
  return {{-inner, 0},     {inner, 0},       {inner, top},  {outer, top},
          {outer, bottom}, {-outer, bottom}, {-outer, top}, {-inner, top}};
}

// Closes both ends, whose sections start at these two vertices.
void add_caps(Mesh& mesh, std::span<const Offset> section, std::uint32_t first,
              std::uint32_t last) {
  std::vector<glm::dvec3> outline;
  for (const Offset offset : section) outline.emplace_back(offset.across_m, offset.up_m, 0);
  std::vector<std::uint32_t> corners(section.size());
  std::iota(corners.begin(), corners.end(), 0);
  std::vector<std::array<std::uint32_t, 3>> cap;
  triangulate(outline, corners, cap);
  for (const auto& [a, b, c] : cap) {
    mesh.triangles.push_back({first + c, first + b, first + a});
    mesh.triangles.push_back({last + a, last + b, last + c});
  }
}

}  // namespace

void add_deck(Mesh& mesh, const Deck& deck) {
  const std::vector<Offset> section = section_of(deck);
  const auto corners = static_cast<std::uint32_t>(section.size());
  const std::uint32_t segments = deck.arch_m > 0 ? kArchSegments : 1;
  const Vec2 ahead = direction(flat(deck.to - deck.from));
  const Vec2 across{-ahead.z, ahead.x};

  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  for (std::uint32_t cut = 0; cut <= segments; ++cut) {
    const float along = static_cast<float>(cut) / static_cast<float>(segments);
    const Vec3 middle = glm::mix(deck.from, deck.to, along);
    const float rise_m = 4 * deck.arch_m * along * (1 - along);
    for (const Offset offset : section) {
      mesh.vertices.push_back(middle + at_height(across * offset.across_m, rise_m + offset.up_m));
    }
  }
  const std::uint32_t last = first + (segments * corners);
  for (std::uint32_t cut = first; cut < last; cut += corners) {
    for (std::uint32_t corner = 0; corner < corners; ++corner) {
      const std::uint32_t a = cut + corner;
      const std::uint32_t b = cut + ((corner + 1) % corners);
      mesh.triangles.push_back({a, b, b + corners});
      mesh.triangles.push_back({a, b + corners, a + corners});
    }
  }
  add_caps(mesh, section, first, last);
}

}  // namespace redoubt::terrain
