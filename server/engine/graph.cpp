#include "server/engine/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "shared/core/random.hpp"

namespace redoubt::engine {
namespace {

bool shares(const std::vector<std::type_index>& a, const std::vector<std::type_index>& b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

bool conflict(const Declaration& a, const Declaration& b) {
  return shares(a.writes, b.writes) || shares(a.writes, b.reads) || shares(a.reads, b.writes);
}

}  // namespace

Graph derive_graph(const std::vector<Declaration>& stages) {
  std::vector<std::size_t> order(stages.size());
  std::iota(order.begin(), order.end(), 0);
  return derive_graph(stages, order);
}

Graph derive_graph(const std::vector<Declaration>& stages, std::span<const std::size_t> order) {
  Graph graph(stages.size());
  std::vector waits_for(stages.size(), std::vector<bool>(stages.size()));
  for (std::size_t later = 0; later < order.size(); ++later) {
    graph[order[later]].name = stages[order[later]].name;
    // Nearest first, so that an edge is left out when a longer path already implies it.
    for (std::size_t earlier = later; earlier-- > 0;) {
      if (waits_for[later][earlier] || !conflict(stages[order[earlier]], stages[order[later]]))
        continue;
      graph[order[later]].after.push_back(order[earlier]);
      graph[order[earlier]].before.push_back(order[later]);
      for (std::size_t i = 0; i < earlier; ++i) {
        if (waits_for[earlier][i]) waits_for[later][i] = true;
      }
      waits_for[later][earlier] = true;
    }
  }
  return graph;
}

std::vector<std::size_t> shuffled_order(const Graph& graph, std::uint64_t seed) {
  Random random(seed);
  std::vector<std::size_t> waiting;
  std::vector<std::size_t> ready;
  for (const Node& node : graph) {
    if (node.after.empty()) ready.push_back(waiting.size());
    waiting.push_back(node.after.size());
  }
  std::vector<std::size_t> order;
  while (!ready.empty()) {
    std::swap(ready[random.below(static_cast<std::uint32_t>(ready.size()))], ready.back());
    order.push_back(ready.back());
    ready.pop_back();
    for (const std::size_t next : graph[order.back()].before) {
      if (--waiting[next] == 0) ready.push_back(next);
    }
  }
  return order;
}

std::string to_mermaid(const Graph& graph) {
  std::string text = "flowchart LR\n";
  for (const Node& node : graph) {
    if (node.after.empty() && node.before.empty()) text += fmt::format("  {}\n", node.name);
    for (const std::size_t next : node.before) {
      text += fmt::format("  {} --> {}\n", node.name, graph[next].name);
    }
  }
  return text;
}

}  // namespace redoubt::engine
