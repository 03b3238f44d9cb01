#include "server/stream/stream_selector.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "shared/core/check.hpp"
#include "shared/replication/flow.hpp"

namespace redoubt::stream {
namespace {

using replication::kTicksPerBeat;
using replication::Rate;

// More would let a client's rows pass replication::kMaxClientRows.
constexpr std::size_t kMaxBytesPerSecond = 4'000'000;
// The rest of a budget is for the status, the structures and whole frames.
constexpr float kSteadyShare = 0.8F;
// The nearest regions get this much of it at the fast rate before any other gets the slow one.
constexpr float kForegroundShare = 1.0F / 3;
// A rate is taken up only with this much to spare, so that a region on the margin does not flap.
constexpr float kHeadroomShare = 0.1F;
constexpr float kMaxSavedTicks = 18;
constexpr float kDecayPerBeat = 0.85F;
// A crowd that stands still costs nothing, but can set off at any moment.
constexpr float kLeastCorrection = 0.5F;

struct FrameCost {
  float frame = 0;
  float soldier = 0;
  float body = 0;

  [[nodiscard]] float bytes(RegionCount count) const {
    if (count.empty()) return 0;
    return frame + (soldier * static_cast<float>(count.soldiers)) +
           (body * static_cast<float>(count.bodies));
  }
};

struct RateCost {
  float frames_per_beat = 0;
  FrameCost difference;
  FrameCost whole;
};

// By Rate.
constexpr std::array<RateCost, 4> kRateCosts{{
    {},
    {0.2F, {20, 0, 0}, {38, 0, 0}},
    {1, {6, 1.0F, 4}, {12, 7, 16}},
    {3, {6, 0.6F, 3}, {12, 7, 16}},
}};

const RateCost& cost_of(Rate rate) { return kRateCosts[static_cast<std::size_t>(rate)]; }

inline float frame_bytes(Rate rate, RegionCount count) {
  constexpr float kFlowBytes = sizeof(replication::Flow) + 2;
  const bool has_flow =
      rate == Rate::density && count.soldiers >= replication::kLeastSoldiersForFlow;
  return cost_of(rate).difference.bytes(count) + (has_flow ? kFlowBytes : 0);
}

inline float bytes_per_beat_at(Rate rate, RegionCount count) {
  return cost_of(rate).frames_per_beat * frame_bytes(rate, count);
}

}  // namespace

StreamSelector::StreamSelector(PartitionGrid grid, std::size_t bytes_per_second)
    : grid_(grid),
      view_{{}, grid.corner_of(grid.count() - 1) + Vec2{kPartitionM, kPartitionM}},
      followed_(grid.count()),
      bytes_per_tick_(static_cast<float>(std::min(bytes_per_second, kMaxBytesPerSecond)) /
                      kTicksPerSecond),
      balance_bytes_(bytes_per_tick_ * kMaxSavedTicks) {
  REDOUBT_CHECK(grid.count() - 1 <= UINT16_MAX);
}

void StreamSelector::look_at(View view) {
  view_ = view;
  view_changed_ = true;
}

void StreamSelector::abandon() {
  for (const Subscription subscription : subscriptions_)
    followed_[subscription.region] = Rate::none;
  subscriptions_.clear();
}

void StreamSelector::rejoin() {
  for (Subscription& subscription : subscriptions_) subscription.joins = true;
  joining_ = true;
  is_free_ = true;
}

void StreamSelector::revise(Tick tick, std::span<const RegionCount> counts) {
  const bool has_moved = std::exchange(view_changed_, false);
  if (has_moved) list_candidates();

  // A debt is paid back over about a second.
  const float debt_bytes = std::max(0.0F, -balance_bytes_);
  const float allowance =
      ((bytes_per_tick_ * kSteadyShare) - (debt_bytes / kTicksPerSecond)) * kTicksPerBeat;
  balance_bytes_ =
      std::min(balance_bytes_ + (bytes_per_tick_ * static_cast<float>(tick - revised_)),
               bytes_per_tick_ * kMaxSavedTicks);
  revised_ = tick;

  // The same amount above and below keeps the ratio near one until there is evidence.
  const float prior_bytes = bytes_per_tick_ + 1;
  const float correction =
      std::max(kLeastCorrection, (steady_bytes_ + prior_bytes) / (estimated_bytes_ + prior_bytes));
  steady_bytes_ *= kDecayPerBeat;
  estimated_bytes_ *= kDecayPerBeat;

  const float bytes_per_beat = std::max(0.0F, allowance) / correction;
  if (!has_moved && keep_all_fast(counts, bytes_per_beat)) return;
  choose_rates(counts, bytes_per_beat);
  limit_joins(counts, debt_bytes > 0);
  subscribe(counts);
}

void StreamSelector::list_candidates() {
  candidates_.clear();
  const Vec2 size_m = grid_.corner_of(grid_.count() - 1) + Vec2{kPartitionM, kPartitionM};
  // With the view's value first, a NaN comes through and fails the test below.
  const Vec2 min{std::max(view_.min.x, 0.0F), std::max(view_.min.z, 0.0F)};
  const Vec2 max{std::min(view_.max.x, size_m.x), std::min(view_.max.z, size_m.z)};
  const bool on_the_map = min.x <= max.x && min.z <= max.z;

  const Vec2 middle = (on_the_map ? min + max : size_m) * 0.5F;
  const auto candidate_for = [&](PartitionId region, bool in_view) {
    const Vec2 offset = replication::centre_of_region(grid_, region) - middle;
    return Candidate{region, length_squared(offset), in_view};
  };
  if (view_.overview) {
    for (PartitionId region = 0; region < grid_.count(); ++region) {
      candidates_.push_back(candidate_for(region, /*in_view=*/false));
    }
  }
  if (on_the_map) {
    grid_.for_each_touching(min, max, [&](PartitionId region) {
      (view_.overview ? candidates_[region] : candidates_.emplace_back()) =
          candidate_for(region, /*in_view=*/true);
    });
  }
  std::ranges::sort(candidates_, {}, [](const Candidate& candidate) {
    return std::tuple(!candidate.in_view, candidate.distance_squared, candidate.region);
  });
}

// In a small match every region in view is followed at the fast rate, beat after beat. Returns
// true, having accounted for the beat, if that can go on.
bool StreamSelector::keep_all_fast(std::span<const RegionCount> counts, float bytes_per_beat) {
  if (joining_ || subscriptions_.size() != candidates_.size()) return false;
  float bytes = 0;
  for (const Subscription subscription : subscriptions_) {
    if (subscription.rate != Rate::fast) return false;
    bytes += bytes_per_beat_at(Rate::fast, counts[subscription.region]);
  }
  if (bytes > bytes_per_beat * kForegroundShare) return false;
  estimated_bytes_ += bytes;
  return true;
}

void StreamSelector::choose_rates(std::span<const RegionCount> counts, float bytes_per_beat) {
  float spent = 0;
  const auto raise_to = [&](Rate rate, float limit) {
    for (Candidate& candidate : candidates_) {
      if (candidate.rate >= rate) continue;
      const RegionCount count = counts[candidate.region];
      // Outside the view only density is sent. An empty region there needs no encoder.
      if (!candidate.in_view && (rate > Rate::density || count.empty())) continue;
      const float bytes = bytes_per_beat_at(rate, count);
      const float extra = bytes - candidate.bytes_per_beat;
      const bool is_new = followed_[candidate.region] < rate;
      if (spent + extra > limit * (is_new ? 1 - kHeadroomShare : 1)) continue;
      spent += extra;
      candidate.rate = rate;
      candidate.bytes_per_beat = bytes;
    }
  };
  for (Candidate& candidate : candidates_) {
    candidate.rate = Rate::none;
    candidate.bytes_per_beat = 0;
  }
  raise_to(Rate::density, bytes_per_beat);
  raise_to(Rate::fast, spent + ((bytes_per_beat - spent) * kForegroundShare));
  raise_to(Rate::slow, bytes_per_beat);
  raise_to(Rate::fast, bytes_per_beat);
}

// A whole frame costs about ten delta frames, so rate changes wait until the budget allows.
void StreamSelector::limit_joins(std::span<const RegionCount> counts, bool in_debt) {
  float available = balance_bytes_;
  for (const Candidate& candidate : candidates_) {
    const Rate followed = followed_[candidate.region];
    const RegionCount count = counts[candidate.region];
    available -= bytes_per_beat_at(candidate.in_view ? followed : candidate.rate, count);
    if (followed == Rate::none && candidate.rate != Rate::none) {
      available -= cost_of(Rate::density).whole.bytes(count);
    }
  }
  for (Candidate& candidate : candidates_) {
    const Rate followed = followed_[candidate.region];
    if (candidate.rate == followed || candidate.rate <= Rate::density) continue;
    const float cost = cost_of(candidate.rate).whole.bytes(counts[candidate.region]);
    if (cost <= available) {
      available -= cost;
    } else if (in_debt && followed > candidate.rate) {
      candidate.rate = Rate::density;
    } else {
      candidate.rate = std::max(followed, Rate::density);
    }
  }
}

void StreamSelector::subscribe(std::span<const RegionCount> counts) {
  // The old subscriptions stay as leaves, unless they are subscribed again.
  for (Subscription& subscription : subscriptions_)
    subscription = {subscription.region, Rate::none, true};
  const std::size_t old_count = subscriptions_.size();
  for (const Candidate& candidate : candidates_) {
    if (candidate.rate == Rate::none) continue;
    const Subscription subscription{static_cast<std::uint16_t>(candidate.region), candidate.rate,
                                    candidate.rate != followed_[candidate.region]};
    if (followed_[subscription.region] == Rate::none) {
      subscriptions_.push_back(subscription);
    } else {
      *std::ranges::lower_bound(std::span(subscriptions_).first(old_count), subscription.region, {},
                                &Subscription::region) = subscription;
    }
    const float differences =
        cost_of(subscription.rate).frames_per_beat - (subscription.joins ? 1.0F : 0.0F);
    estimated_bytes_ +=
        std::max(0.0F, differences) * frame_bytes(subscription.rate, counts[subscription.region]);
  }
  if (subscriptions_.size() > old_count)
    std::ranges::sort(subscriptions_, {}, &Subscription::region);
  for (const Subscription subscription : subscriptions_)
    followed_[subscription.region] = subscription.rate;
  joining_ = std::ranges::any_of(subscriptions_, &Subscription::joins);
}

void StreamSelector::settle(std::size_t bytes, std::size_t steady_bytes) {
  if (!std::exchange(is_free_, false)) balance_bytes_ -= static_cast<float>(bytes);
  steady_bytes_ += static_cast<float>(steady_bytes);
  if (!joining_) return;
  joining_ = false;
  std::erase_if(subscriptions_,
                [](Subscription subscription) { return subscription.rate == Rate::none; });
  for (Subscription& subscription : subscriptions_) subscription.joins = false;
}

}  // namespace redoubt::stream
