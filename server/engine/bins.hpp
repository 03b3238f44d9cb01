// Items binned by partition in a serial stage, for a parallel stage to read.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "shared/core/ids.hpp"

namespace redoubt::engine {

// Add items, then seal. Each partition's items keep the order in which they were added.
template <class Item>
class Bins {
 public:
  explicit Bins(std::size_t partitions) : first_(partitions + 2) {}

  void add(PartitionId partition, const Item& item) { added_.emplace_back(partition, item); }

  // Replaces the contents with what was added since the last seal.
  void seal() {
    if (added_.empty() && items_.empty()) return;
    std::fill(first_.begin(), first_.end(), 0);
    for (const auto& [partition, item] : added_) ++first_[partition + 2];
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    items_.resize(added_.size());
    for (const auto& [partition, item] : added_) items_[first_[partition + 1]++] = item;
    added_.clear();
  }

  [[nodiscard]] bool is_empty() const { return items_.empty(); }

  [[nodiscard]] std::span<const Item> in(std::size_t partition) const {
    return {items_.data() + first_[partition], items_.data() + first_[partition + 1]};
  }

 private:
  std::vector<std::pair<PartitionId, Item>> added_;
  std::vector<Item> items_;
  std::vector<std::uint32_t> first_;
};

}  // namespace redoubt::engine
