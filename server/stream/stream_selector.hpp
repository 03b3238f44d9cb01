// Picks the best stream of each region that one viewer's view and bandwidth budget allow.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "server/stream/broadcaster.hpp"
#include "shared/core/grid.hpp"
#include "shared/replication/format.hpp"

namespace redoubt::stream {

// The entity counts of a region.
struct RegionCount {
  std::uint32_t soldiers = 0;
  std::uint32_t bodies = 0;

  [[nodiscard]] bool empty() const { return soldiers == 0 && bodies == 0; }
};

struct Subscription {
  std::uint16_t region = 0;
  replication::Rate rate = replication::Rate::none;
  bool joins = false;  // the rate is new with this snapshot; joining `none` is leaving

  friend bool operator==(Subscription, Subscription) = default;
};

// Costs are estimated from entity counts, so no stream is encoded just to find that it is too
// expensive. The estimates are corrected by the bytes actually sent.
class StreamSelector {
 public:
  StreamSelector(PartitionGrid grid, std::size_t bytes_per_second);

  // Takes effect at the next revise().
  void look_at(View view);
  // Call on each beat with every region's counts.
  void revise(Tick tick, std::span<const RegionCount> counts);
  // Drops every region without emitting leave subscriptions.
  void abandon();
  // Call after revise(). Rejoins every subscribed stream without charging the budget.
  void rejoin();

  // What the next snapshot holds, by region.
  [[nodiscard]] std::span<const Subscription> subscriptions() const { return subscriptions_; }
  // Accounts for a sent snapshot. `steady_bytes` of it were for streams already followed.
  void settle(std::size_t bytes, std::size_t steady_bytes);

 private:
  struct Candidate {
    PartitionId region = 0;
    float distance_squared = 0;  // from the middle of the view
    bool in_view = true;
    replication::Rate rate = replication::Rate::none;
    float bytes_per_beat = 0;  // at the rate that choose_rates() gave it
  };

  void list_candidates();
  [[nodiscard]] bool keep_all_fast(std::span<const RegionCount> counts, float bytes_per_beat);
  void choose_rates(std::span<const RegionCount> counts, float bytes_per_beat);
  void limit_joins(std::span<const RegionCount> counts, bool in_debt);
  void subscribe(std::span<const RegionCount> counts);

  PartitionGrid grid_;
  View view_;
  bool view_changed_ = true;
  std::vector<Candidate> candidates_;        // those in view and then any others, nearest first
  std::vector<replication::Rate> followed_;  // by region
  std::vector<Subscription> subscriptions_;
  bool joining_ = false;  // some subscription joins
  bool is_free_ = false;  // the next snapshot is not charged

  float bytes_per_tick_;
  float balance_bytes_;  // saved up for whole frames; below zero after overspending
  Tick revised_ = 0;
  // Decaying sums over the last second or two.
  float steady_bytes_ = 0;
  float estimated_bytes_ = 0;
};

}  // namespace redoubt::stream
