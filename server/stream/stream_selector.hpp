// Which stream of each region one viewer follows: the best that its view and its budget allow.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "server/stream/broadcaster.hpp"
#include "shared/core/grid.hpp"
#include "shared/replication/format.hpp"

namespace redoubt::stream {

// What stands in a region.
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

// Costs are estimated from head counts, so no stream is encoded just to learn that it is too dear.
// The estimates are corrected by what the viewer was really sent.
class StreamSelector {
 public:
  StreamSelector(PartitionGrid grid, std::size_t bytes_per_second);

  // Takes effect at the next revision.
  void look_at(View view);
  // Call it on each beat, with every region's crowd.
  void revise(Tick tick, std::span<const RegionCount> counts);
  // Drops every region, without subscriptions that say so.
  void abandon();
  // After a revision: joins every subscribed stream afresh, free of charge.
  void rejoin();

  // What the next snapshot holds, by region.
  [[nodiscard]] std::span<const Subscription> subscriptions() const { return subscriptions_; }
  // That snapshot has gone. Of its bytes, `steady_bytes` were for streams already followed.
  void settle(std::size_t bytes, std::size_t steady_bytes);

 private:
  struct Candidate {
    PartitionId region = 0;
    float distance_squared = 0;  // from the middle of the view
    bool in_view = true;
    replication::Rate rate = replication::Rate::none;
  };

  void list_candidates();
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
  bool is_free_ = false;  // the next snapshot is

  float bytes_per_tick_;
  float balance_bytes_;  // saved up for whole frames; below zero after overspending
  Tick revised_ = 0;
  // Decaying sums over the last second or two.
  float steady_bytes_ = 0;
  float estimated_bytes_ = 0;
};

}  // namespace redoubt::stream
