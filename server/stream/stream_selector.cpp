#include "server/stream/stream_selector.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "shared/core/check.hpp"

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

struct Price {
  float frame = 0;
  float soldier = 0;
  float body = 0;

  [[nodiscard]] float bytes(Crowd crowd) const {
    if (crowd.empty()) return 0;
    return frame + (soldier * static_cast<float>(crowd.soldiers)) +
           (body * static_cast<float>(crowd.bodies));
  }
};

struct Tariff {
  float frames_per_beat = 0;
  Price difference;
  Price whole;
};

// By Rate.
constexpr std::array<Tariff, 4> kTariffs{{
    {},
    {0.2F, {20, 0, 0}, {38, 0, 0}},
    {1, {6, 1.0F, 4}, {12, 7, 16}},
    {3, {6, 0.6F, 3}, {12, 7, 16}},
}};

const Tariff& tariff(Rate rate) { return kTariffs[static_cast<std::size_t>(rate)]; }

float bytes_per_beat_at(Rate rate, Crowd crowd) {
  return tariff(rate).frames_per_beat * tariff(rate).difference.bytes(crowd);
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
  for (const Pick pick : picks_) followed_[pick.region] = Rate::none;
  picks_.clear();
}

void StreamSelector::rejoin() {
  for (Pick& pick : picks_) pick.joins = true;
  joining_ = true;
  is_free_ = true;
}

void StreamSelector::revise(Tick tick, std::span<const Crowd> crowds) {
  if (view_changed_) list_candidates();
  view_changed_ = false;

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

  choose_rates(crowds, std::max(0.0F, allowance) / correction);
  ration_joins(crowds, debt_bytes > 0);
  make_picks(crowds);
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

void StreamSelector::choose_rates(std::span<const Crowd> crowds, float bytes_per_beat) {
  float spent = 0;
  const auto raise_to = [&](Rate rate, float limit) {
    for (Candidate& candidate : candidates_) {
      if (candidate.rate >= rate) continue;
      const Crowd crowd = crowds[candidate.region];
      // Outside the view only density is sent. An empty region there needs no encoder.
      if (!candidate.in_view && (rate > Rate::density || crowd.empty())) continue;
      const float extra = bytes_per_beat_at(rate, crowd) - bytes_per_beat_at(candidate.rate, crowd);
      const bool is_new = followed_[candidate.region] < rate;
      if (spent + extra > limit * (is_new ? 1 - kHeadroomShare : 1)) continue;
      spent += extra;
      candidate.rate = rate;
    }
  };
  for (Candidate& candidate : candidates_) candidate.rate = Rate::none;
  raise_to(Rate::density, bytes_per_beat);
  raise_to(Rate::fast, spent + ((bytes_per_beat - spent) * kForegroundShare));
  raise_to(Rate::slow, bytes_per_beat);
  raise_to(Rate::fast, bytes_per_beat);
}

// A whole frame costs about ten differences, so changes wait until they can be paid for.
void StreamSelector::ration_joins(std::span<const Crowd> crowds, bool in_debt) {
  float purse = balance_bytes_;
  for (const Candidate& candidate : candidates_) {
    const Rate followed = followed_[candidate.region];
    const Crowd crowd = crowds[candidate.region];
    purse -= bytes_per_beat_at(candidate.in_view ? followed : candidate.rate, crowd);
    if (followed == Rate::none && candidate.rate != Rate::none) {
      purse -= tariff(Rate::density).whole.bytes(crowd);
    }
  }
  for (Candidate& candidate : candidates_) {
    const Rate followed = followed_[candidate.region];
    if (candidate.rate == followed || candidate.rate <= Rate::density) continue;
    const float price = tariff(candidate.rate).whole.bytes(crowds[candidate.region]);
    if (price <= purse) {
      purse -= price;
    } else if (in_debt && followed > candidate.rate) {
      candidate.rate = Rate::density;
    } else {
      candidate.rate = std::max(followed, Rate::density);
    }
  }
}

void StreamSelector::make_picks(std::span<const Crowd> crowds) {
  // The old picks stay as leaves, unless they are picked again.
  for (Pick& pick : picks_) pick = {pick.region, Rate::none, true};
  const std::size_t old_picks = picks_.size();
  for (const Candidate& candidate : candidates_) {
    if (candidate.rate == Rate::none) continue;
    const Pick pick{static_cast<std::uint16_t>(candidate.region), candidate.rate,
                    candidate.rate != followed_[candidate.region]};
    if (followed_[pick.region] == Rate::none) {
      picks_.push_back(pick);
    } else {
      *std::ranges::lower_bound(std::span(picks_).first(old_picks), pick.region, {},
                                &Pick::region) = pick;
    }
    const float differences = tariff(pick.rate).frames_per_beat - (pick.joins ? 1.0F : 0.0F);
    estimated_bytes_ +=
        std::max(0.0F, differences) * tariff(pick.rate).difference.bytes(crowds[pick.region]);
  }
  if (picks_.size() > old_picks) std::ranges::sort(picks_, {}, &Pick::region);
  for (const Pick pick : picks_) followed_[pick.region] = pick.rate;
  joining_ = std::ranges::any_of(picks_, &Pick::joins);
}

void StreamSelector::settle(std::size_t bytes, std::size_t steady_bytes) {
  if (!std::exchange(is_free_, false)) balance_bytes_ -= static_cast<float>(bytes);
  steady_bytes_ += static_cast<float>(steady_bytes);
  if (!joining_) return;
  joining_ = false;
  std::erase_if(picks_, [](Pick pick) { return pick.rate == Rate::none; });
  for (Pick& pick : picks_) pick.joins = false;
}

}  // namespace redoubt::stream
