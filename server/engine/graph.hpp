// Which stages must wait for which, derived from what they declare.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include <string_view>
#include <vector>

#include "server/engine/stage.hpp"

namespace redoubt::engine {

struct Node {
  std::string_view name;
  // Indices of the predecessors. Edges implied by other edges are omitted.
  std::vector<std::size_t> after;
  std::vector<std::size_t> before;
};

using Graph = std::vector<Node>;

// Two stages conflict if one writes what the other touches (Bernstein's conditions). Conflicting
// stages keep their list order; all others are free to overlap.
[[nodiscard]] Graph derive_graph(const std::vector<Declaration>& stages);
// The same, as if the list were in this order of positions.
[[nodiscard]] Graph derive_graph(const std::vector<Declaration>& stages,
                                 std::span<const std::size_t> order);

// One of the orders that the graph allows, picked by the seed.
[[nodiscard]] std::vector<std::size_t> shuffled_order(const Graph& graph, std::uint64_t seed);

[[nodiscard]] std::string to_mermaid(const Graph& graph);

}  // namespace redoubt::engine
