#include "server/terrain/shells.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/geometric.hpp>
#include <numeric>

namespace redoubt::terrain {
namespace {

constexpr double kUndersideM = 0.5;  // an opening this near a shell's lowest point is below it

// For each vertex, the one that stands for all those at its position.
std::vector<std::uint32_t> weld(const Model& model, double metres_per_unit) {
  std::vector<std::pair<std::array<double, 3>, std::uint32_t>> by_position;
  by_position.reserve(model.vertices.size());
  for (std::uint32_t vertex = 0; vertex < model.vertices.size(); ++vertex) {
    const glm::dvec3 millimetres = glm::round(model.vertices[vertex] * (1000 * metres_per_unit));
    by_position.push_back({{millimetres.x, millimetres.y, millimetres.z}, vertex});
  }
  std::ranges::sort(by_position);
  std::vector<std::uint32_t> welded(by_position.size());
  const auto* first = by_position.data();
  for (const auto& entry : by_position) {
    if (entry.first != first->first) first = &entry;
    welded[entry.second] = first->second;
  }
  return welded;
}

struct Edge {
  std::uint32_t low;  // its two vertices, in order of their numbers
  std::uint32_t high;
  std::uint32_t triangle;
  int direction;  // 1 if the triangle runs from low to high, and otherwise -1
};

std::vector<Edge> sorted_edges(const Model& model, const std::vector<std::uint32_t>& welded) {
  std::vector<Edge> edges;
  edges.reserve(3 * model.triangles.size());
  for (std::uint32_t triangle = 0; triangle < model.triangles.size(); ++triangle) {
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const std::uint32_t from = welded[model.triangles[triangle].at(corner)];
      const std::uint32_t to = welded[model.triangles[triangle].at((corner + 1) % 3)];
      if (from == to) continue;
      edges.push_back({std::min(from, to), std::max(from, to), triangle, from < to ? 1 : -1});
    }
  }
  std::ranges::sort(edges, {}, [](const Edge& edge) { return std::pair(edge.low, edge.high); });
  return edges;
}

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parent_(size) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  // The lowest member of the set.
  std::uint32_t find(std::uint32_t member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }

  void join(std::uint32_t a, std::uint32_t b) {
    const auto [lower, higher] = std::minmax({find(a), find(b)});
    parent_[higher] = lower;
  }

 private:
  std::vector<std::uint32_t> parent_;
};

// Joins the triangles round each edge. Returns the edges whose directions do not cancel, each with
// their sum.
std::vector<Edge> join_neighbours(const std::vector<Edge>& edges, DisjointSets& sets) {
  std::vector<Edge> unmatched;
  for (auto next = edges.begin(); next != edges.end();) {
    Edge sum = *next;
    for (++next; next != edges.end() && next->low == sum.low && next->high == sum.high; ++next) {
      sets.join(sum.triangle, next->triangle);
      sum.direction += next->direction;
    }
    if (sum.direction != 0) unmatched.push_back(sum);
  }
  return unmatched;
}

void measure(Shell& shell, const Model& model, double metres_per_unit) {
  for (const std::uint32_t triangle : shell.triangles) {
    for (const std::uint32_t corner : model.triangles[triangle]) {
      const glm::dvec3 point = model.vertices[corner] * metres_per_unit;
      shell.bounds.include({point, point});
    }
  }
  for (const std::uint32_t triangle : shell.triangles) {
    const auto [a, b, c] = corners_of(model, triangle, metres_per_unit);
    const glm::dvec3 area = glm::cross(b - a, c - a) / 2.0;
    shell.area.include({glm::max(area, 0.0), glm::max(-area, 0.0)});
    shell.volume += area.y * (((a.y + b.y + c.y) / 3) - shell.bounds.min.y);
  }
}

}  // namespace

bool has_anything_on_top(const Shell& shell, std::span<const Shell> shells) {
  constexpr double kTouchingGapM = 1;
  return std::ranges::any_of(shells, [&](const Shell& other) {
    return &other != &shell && std::abs(other.bounds.min.y - shell.bounds.max.y) < kTouchingGapM &&
           other.bounds.max.y > shell.bounds.max.y &&
           surrounds(shell.bounds, other.bounds, -kTouchingGapM);
  });
}

std::vector<Shell> find_shells(const Model& model, double metres_per_unit) {
  DisjointSets sets(model.triangles.size());
  const std::vector<Edge> unmatched =
      join_neighbours(sorted_edges(model, weld(model, metres_per_unit)), sets);

  std::vector<Shell> shells;
  std::vector<std::size_t> shell_of(model.triangles.size());
  for (std::uint32_t triangle = 0; triangle < model.triangles.size(); ++triangle) {
    const std::uint32_t first = sets.find(triangle);
    shell_of[triangle] = first == triangle ? shells.size() : shell_of[first];
    if (first == triangle) shells.emplace_back();
    shells[shell_of[triangle]].triangles.push_back(triangle);
  }
  for (Shell& shell : shells) measure(shell, model, metres_per_unit);

  for (const Edge& edge : unmatched) {
    Shell& shell = shells[shell_of[edge.triangle]];
    const double top_m =
        std::max(model.vertices[edge.low].y, model.vertices[edge.high].y) * metres_per_unit;
    Closure closure =
        top_m > shell.bounds.min.y + kUndersideM ? Closure::open : Closure::open_below;
    if (std::abs(edge.direction) > 1) closure = Closure::inconsistent;
    shell.closure = std::max(shell.closure, closure);
  }
  std::ranges::stable_sort(shells, std::greater{},
                           [](const Shell& shell) { return shell.bounds.width(); });
  return shells;
}

}  // namespace redoubt::terrain
