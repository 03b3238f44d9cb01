#include "shared/replication/region_encoder.hpp"

#include <utility>

#include "shared/replication/events.hpp"

namespace redoubt::replication {
namespace {

// Density is counted once a second, and regions take turns.
constexpr Tick kSnapshotsPerCount = kTicksPerSecond / kTicksPerSnapshot;
// Of a region's soldiers. That many give each square its mean velocity closely enough.
constexpr std::size_t kFlowSamples = 1024;
constexpr std::size_t kSamplesPerTask = 1024;
constexpr std::size_t kEncodeNs = 10;  // for each sample

template <std::size_t N>
void sample_soldiers(const Soldiers& soldiers, Vec2 centre, std::vector<Sample<N>>& samples,
                     Fork& fork) {
  const std::size_t count = soldiers.id.size();
  samples.reserve(std::bit_ceil(samples.size() + count));  // resize would leave no room to grow
  samples.resize(samples.size() + count);
  const std::span added = std::span(samples).last(count);
  fork.each_chunk(count, kSamplesPerTask, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      Sample<N>& sample = added[i];
      sample.id = soldiers.id[i];
      sample.look =
          Look{health_byte(soldiers.health[i] / soldiers.max_health[i]), soldiers.kind[i]}.packed();
      sample.value[0] = to_units(soldiers.x[i] - centre.x);
      sample.value[1] = to_units(soldiers.z[i] - centre.z);
      if constexpr (N == kElevatedChannels) sample.value[2] = to_units(soldiers.y[i]);
    }
  });
}

Sample<kBodyChannels> sample_body(const Body& body, Vec2 centre) {
  // A quaternion and its negative are one rotation. Keeping to one of them helps the prediction.
  const Quat turn = body.rotation * (body.rotation.w < 0 ? -kUnitsPerRotation : kUnitsPerRotation);
  return {body.id,
          Look{health_byte(body.health), body.kind, static_cast<std::uint8_t>(body.role)}.packed(),
          {to_units(body.position.x - centre.x), to_units(body.position.z - centre.z),
           to_units(body.position.y), quantise(turn.x), quantise(turn.y), quantise(turn.z),
           quantise(turn.w)}};
}

// The square of the density grid that holds this offset from a region's centre.
inline std::size_t square_at(Vec2 offset) {
  const auto index = [](float metres) {
    const float squares = (metres + (kPartitionM / 2)) * (kDensitySide / kPartitionM);
    // Clamped just under the edge, not at the last index, so that the branch is seldom taken.
    return static_cast<int>(std::min(kDensitySide - 0.001F, std::max(0.0F, squares)));
  };
  return (index(offset.z) * kDensitySide) + index(offset.x);
}

}  // namespace

RegionEncoder::RegionEncoder(PartitionGrid grid, PartitionId region)
    : region_(region), centre_(centre_of_region(grid, region)) {}

void RegionEncoder::begin(Tick tick, bool beat, Demand demand) {
  const bool turn_to_count = ((tick / kTicksPerSnapshot) + region_) % kSnapshotsPerCount == 0;
  density_due_ = turn_to_count || !demand_.followed(Rate::density);
  tick_ = tick;
  beat_ = beat;
  last_demand_ = std::exchange(demand_, demand);
  if (demand.followed(Rate::fast)) {
    prefetch_elements(grounded_, bodies_, fast_.grounded.difference, fast_.bodies.difference);
    fast_.grounded.encoder.prefetch();
    fast_.bodies.encoder.prefetch();
  }
  grounded_.clear();
  elevated_.clear();
  bodies_.clear();
  counts_ = {};
  events_.clear();
}

bool RegionEncoder::due(Rate rate) const {
  if (!demand_.followed(rate)) return false;
  return rate == Rate::fast || (rate == Rate::slow ? beat_ : density_due_);
}

void RegionEncoder::count(const Soldiers& soldiers) {
  const std::size_t size = soldiers.id.size();
  const auto square_of = [&soldiers, centre = centre_](std::size_t i) {
    return square_at(Vec2{soldiers.x[i], soldiers.z[i]} - centre);
  };
  for (std::size_t i = 0; i < size; ++i) ++counts_.value[square_of(i)];

  flow_.reset();
  if (soldiers.vx.size() < kLeastSoldiersForFlow) return;
  std::array<Vec2, kDensityChannels> sums{};
  std::array<float, kDensityChannels> sampled{};
  for (std::size_t i = 0; i < size; i += (size / kFlowSamples) + 1) {
    const std::size_t square = square_of(i);
    sums[square] += Vec2{soldiers.vx[i], soldiers.vz[i]};
    ++sampled[square];
  }
  std::ranges::transform(sums, sampled, flow_.emplace().begin(), [](Vec2 sum, float count) {
    return pack_velocity(sum * (1 / std::max(count, 1.0F)));
  });
}

void RegionEncoder::add(const Soldiers& soldiers, Fork& fork) {
  if (due(Rate::density)) count(soldiers);
  if (!due(Rate::fast) && !due(Rate::slow)) return;
  if (soldiers.y.empty()) {
    sample_soldiers(soldiers, centre_, grounded_, fork);
  } else {
    sample_soldiers(soldiers, centre_, elevated_, fork);
  }
}

void RegionEncoder::add(const Body& body) {
  if (due(Rate::density) && is_enemy(body.role))
    ++counts_.value[square_at(flat(body.position) - centre_)];
  if (due(Rate::fast) || due(Rate::slow)) bodies_.push_back(sample_body(body, centre_));
}

void RegionEncoder::add(const Event& event) {
  if (demand_.followed(Rate::fast) || demand_.followed(Rate::slow)) events_.push_back(event);
}

template <std::size_t Channels>
void RegionEncoder::encode(Table<Channels>& table, Rate rate,
                           std::span<const Sample<Channels>> samples) {
  table.difference.clear();
  if (!demand_.followed(rate)) table.encoder.clear();
  if (due(rate)) table.encoder.advance(samples, table.difference);
  if (demand_.joined(rate)) table.encoder.write_whole(table.whole);
}

void RegionEncoder::encode(Fork& fork) {
  constexpr std::array kRates{Rate::fast, Rate::slow};
  const auto cost_ns = [&](std::size_t i) {
    return due(kRates[i]) ? (grounded_.size() + elevated_.size()) * kEncodeNs : 0;
  };
  fork.each(kRates.size(), cost_ns, [&](std::size_t i) {
    const Rate rate = kRates[i];
    if (is_dropped(rate)) return;
    Stream& stream = rate == Rate::fast ? fast_ : slow_;
    encode<kGroundedChannels>(stream.grounded, rate, grounded_);
    encode<kElevatedChannels>(stream.elevated, rate, elevated_);
    encode<kBodyChannels>(stream.bodies, rate, bodies_);
  });
  const bool empty = counts_.value == decltype(counts_.value){};
  if (!is_dropped(Rate::density))
    encode<kDensityChannels>(density_, Rate::density, {&counts_, empty ? 0U : 1U});
  write_events(events_, tick_, centre_, event_payload_);
}

void RegionEncoder::write(RecordWriter& out, Rate rate, bool joins) const {
  if (joins) out.follow(region_, rate);
  if (rate == Rate::density) {
    out.write({region_, RecordType::density, density_.frame(joins)});
    if (flow_ && (joins || density_due_)) out.write({region_, RecordType::flow, *flow_});
    return;
  }
  const Stream& stream = rate == Rate::fast ? fast_ : slow_;
  out.write({region_, RecordType::grounded, stream.grounded.frame(joins)});
  out.write({region_, RecordType::elevated, stream.elevated.frame(joins)});
  out.write({region_, RecordType::bodies, stream.bodies.frame(joins)});
  out.write({region_, RecordType::events, event_payload_});
}

}  // namespace redoubt::replication
