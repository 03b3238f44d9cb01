#include "server/nav/convex_partition.hpp"

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <limits>
#include <numeric>
#include <tuple>

namespace redoubt::nav {
namespace {

using Corner = std::uint8_t;  // an index into the contour
template <class T>
using ByCorner = boost::container::static_vector<T, kMaxContourCorners>;
using Piece = boost::container::static_vector<Corner, kMaxCorners>;

constexpr float kNoEar = std::numeric_limits<float>::infinity();

// Ear clipping, shortest diagonal first, and then Hertel and Mehlhorn's merging, longest first.
// Corners lie on the voxel grid, so every product is exact.
class Partition {
 public:
  explicit Partition(std::span<const ContourCorner> contour) : contour_(contour) {}

  [[nodiscard]] bool triangulate() {
    ring_.resize(contour_.size());
    std::iota(ring_.begin(), ring_.end(), 0);
    ByCorner<float> ears;
    for (std::size_t i = 0; i < ring_.size(); ++i) ears.push_back(ear_size(i));
    while (ring_.size() > 3) {
      const auto least = std::ranges::min_element(ears);
      if (*least == kNoEar) return false;
      const auto i = static_cast<std::size_t>(least - ears.begin());
      add_piece({before(i), ring_[i], after(i)});
      diagonals_.push_back({*least, before(i), after(i)});
      ears.erase(least);
      ring_.erase(ring_.begin() + static_cast<std::ptrdiff_t>(i));
      for (const std::size_t changed : {(i + ring_.size() - 1) % ring_.size(), i % ring_.size()})
        ears[changed] = ear_size(changed);
    }
    add_piece({ring_[0], ring_[1], ring_[2]});
    return turn(ring_[0], ring_[1], ring_[2]) > 0;
  }

  void merge() {
    std::ranges::sort(diagonals_, std::greater(), [](const Diagonal& each) {
      return std::tuple(each.length_m2, each.from, each.to);
    });
    for (const Diagonal& diagonal : diagonals_) try_to_remove(diagonal.from, diagonal.to);
  }

  [[nodiscard]] const ByCorner<Piece>& pieces() const { return pieces_; }  // some are empty

 private:
  struct Diagonal {
    float length_m2;
    Corner from;
    Corner to;
  };

  [[nodiscard]] Vec2 at(Corner corner) const { return contour_[corner].at; }
  [[nodiscard]] Corner before(std::size_t i) const { return i == 0 ? ring_.back() : ring_[i - 1]; }
  [[nodiscard]] Corner after(std::size_t i) const {
    return ring_[i + 1 == ring_.size() ? 0 : i + 1];
  }
  // Positive if the corner b is convex.
  [[nodiscard]] float turn(Corner a, Corner b, Corner c) const {
    return cross(at(b) - at(a), at(c) - at(a));
  }

  // The squared length of the diagonal that would cut off this corner of the ring.
  [[nodiscard]] float ear_size(std::size_t i) const {
    const Corner a = before(i);
    const Corner b = ring_[i];
    const Corner c = after(i);
    const auto obstructs = [&](Corner other) {
      return std::min({turn(a, b, other), turn(b, c, other), turn(c, a, other)}) >= 0 &&
             at(other) != at(a) && at(other) != at(b) && at(other) != at(c);
    };
    if (turn(a, b, c) <= 0 || std::ranges::any_of(ring_, obstructs)) return kNoEar;
    return length_squared(at(c) - at(a));
  }

  void add_piece(const Piece& piece) {
    pieces_.push_back(piece);
    claim_edges(pieces_.size() - 1);
  }

  void claim_edges(std::size_t index) {
    Corner from = pieces_[index].back();
    for (const Corner to : pieces_[index]) {
      owner_[from][to] = static_cast<std::uint8_t>(index);
      from = to;
    }
  }

  void try_to_remove(Corner a, Corner b) {
    Piece& kept = pieces_[owner_[a][b]];
    Piece& other = pieces_[owner_[b][a]];
    if (kept.size() + other.size() - 2 > kMaxCorners) return;
    std::ranges::rotate(kept, std::ranges::find(kept, b));    // from b round to a
    std::ranges::rotate(other, std::ranges::find(other, a));  // from a round to b
    if (turn(kept[kept.size() - 2], a, other[1]) <= 0) return;
    if (turn(other[other.size() - 2], b, kept[1]) <= 0) return;
    kept.insert(kept.end(), other.begin() + 1, other.end() - 1);
    other.clear();
    claim_edges(owner_[a][b]);
  }

  std::span<const ContourCorner> contour_;
  ByCorner<Corner> ring_;  // the corners not yet cut off
  ByCorner<Piece> pieces_;
  ByCorner<Diagonal> diagonals_;
  // The piece that has the edge from one corner to another.
  std::array<std::array<std::uint8_t, kMaxContourCorners>, kMaxContourCorners> owner_{};
};

}  // namespace

bool partition_contour(std::span<const ContourCorner> contour, const Polygon& blank,
                       std::vector<Polygon>& polygons) {
  if (contour.size() < 3 || contour.size() > kMaxContourCorners) return false;
  Partition partition(contour);
  if (!partition.triangulate()) return false;
  partition.merge();
  for (const Piece& piece : partition.pieces()) {
    if (piece.empty()) continue;
    Polygon& polygon = polygons.emplace_back(blank);
    polygon.corner_count = static_cast<std::uint8_t>(piece.size());
    for (std::size_t i = 0; i < piece.size(); ++i) {
      const bool is_on_contour = piece[(i + 1) % piece.size()] == (piece[i] + 1U) % contour.size();
      polygon.corners[i] = contour[piece[i]].at;
      polygon.across[i] =
          is_on_contour && contour[piece[i]].starts_gate ? Polygon::kGate : Polygon::kWall;
    }
  }
  return true;
}

void join_shared_edges(std::span<Polygon> polygons, std::size_t first, Vec2 tile_corner) {
  struct Wall {
    std::uint32_t ends;  // the same in either direction
    std::uint16_t polygon;
    std::uint16_t edge;
  };
  const auto number_of = [&](Vec2 corner) {
    const Vec2 voxels = (corner - tile_corner) * (1 / kVoxelM);
    return (static_cast<std::uint32_t>(voxels.z) << 8U) | static_cast<std::uint32_t>(voxels.x);
  };
  thread_local std::vector<Wall> walls;
  walls.clear();
  for (std::size_t index = first; index < polygons.size(); ++index) {
    const Polygon& polygon = polygons[index];
    for (std::size_t edge = 0; edge < polygon.corner_count; ++edge) {
      if (polygon.across[edge] != Polygon::kWall) continue;
      const std::uint32_t from = number_of(polygon.corners[edge]);
      const std::uint32_t to = number_of(polygon.edge_end(edge));
      walls.push_back({(std::min(from, to) << 16U) | std::max(from, to),
                       static_cast<std::uint16_t>(index), static_cast<std::uint16_t>(edge)});
    }
  }
  std::ranges::sort(walls, {}, &Wall::ends);
  for (std::size_t i = 1; i < walls.size(); ++i) {
    const Wall& a = walls[i - 1];
    const Wall& b = walls[i];
    if (a.ends != b.ends) continue;
    polygons[a.polygon].across[a.edge] = b.polygon;
    polygons[b.polygon].across[b.edge] = a.polygon;
  }
}

}  // namespace redoubt::nav
