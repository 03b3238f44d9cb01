#include "shared/replication/decoder.hpp"

#include <algorithm>

#include "shared/replication/events.hpp"

namespace redoubt::replication {

std::shared_ptr<DecodeCache::Stream> DecodeCache::follow(PartitionId region, Rate rate) {
  std::weak_ptr<Stream>& entry = streams_[{region, rate}];
  std::shared_ptr<Stream> stream = entry.lock();
  if (!stream) entry = stream = std::make_shared<Stream>();
  return stream;
}

Decoded Decoder::apply(Tick tick, std::span<const std::uint8_t> bytes) {
  RecordReader records(bytes, grid_.count());
  if (records.flags().restart) *this = Decoder(grid_, cache_);
  previous_tick_ = tick_;
  tick_ = tick;
  events_.clear();
  if (records.flags().beat) {
    beat_tick_ = tick;
    in_transit_.clear();
  }

  Decoded decoded;
  while (const auto record = records.next()) {
    if (!apply(*record, decoded)) ++decoded.desyncs;
  }
  if (!records.at_end()) ++decoded.desyncs;
  return decoded;
}

bool Decoder::apply(const Record& record, Decoded& decoded) {
  if (record.type == RecordType::follow) return follow(record);
  if (record.type == RecordType::events) {
    return events_.size() < kMaxClientRows &&
           read_events(record.payload, tick_, centre_of_region(grid_, record.region), events_);
  }
  if (record.type > RecordType::flow) return true;  // of a later release

  if (slots_[record.region] == kNoSlot) return false;
  Region& region = regions_[slots_[record.region]];
  const bool is_of_counts = record.type == RecordType::density || record.type == RecordType::flow;
  if (is_of_counts != (region.rate == Rate::density)) return false;
  switch (record.type) {
    case RecordType::grounded:
      return advance(region, region.grounded, record, decoded);
    case RecordType::elevated:
      return advance(region, region.elevated, record, decoded);
    case RecordType::bodies:
      return advance(region, region.bodies, record, decoded);
    case RecordType::flow:
      if (record.payload.size() < region.flow.size()) return false;
      std::copy_n(record.payload.begin(), region.flow.size(), region.flow.begin());
      return true;
    default:
      region.flow = {};  // until the record that may follow
      return advance(region, region.density, record, decoded);
  }
}

bool Decoder::follow(const Record& record) {
  if (const std::uint32_t slot = slots_[record.region]; slot != kNoSlot) {
    Region& region = regions_[slot];
    rows_ -= region.grounded.rows().size() + region.elevated.rows().size() +
             region.bodies.rows().size() + region.density.rows().size();
    if (region.rate == Rate::slow) --slow_regions_;
    slots_[regions_.back().id] = slot;
    slots_[record.region] = kNoSlot;
    std::swap(region, regions_.back());
    regions_.pop_back();
  }
  if (record.payload.empty()) return false;
  const Rate rate{record.payload[0]};
  if (rate > Rate::fast) return false;
  if (rate == Rate::none) return true;
  slots_[record.region] = static_cast<std::uint32_t>(regions_.size());
  regions_.push_back({record.region, rate, cache_ ? cache_->follow(record.region, rate) : nullptr});
  if (rate == Rate::slow) ++slow_regions_;
  return true;
}

template <std::size_t N>
bool Decoder::advance(const Region& region, SharedTable<N>& table, const Record& record,
                      Decoded& decoded) {
  const bool may_transit = slow_regions_ > 0 && tick_ != beat_tick_ && N != kDensityChannels &&
                           in_transit_.size() < kMaxClientRows;
  std::vector<Sample<N>> removed;
  rows_ -= table.rows().size();
  const bool sound = table.apply(record.payload, std::min(kMaxTableRows, kMaxClientRows - rows_),
                                 may_transit ? &removed : nullptr,
                                 region.shared ? &std::get<LastFrame<N>>(*region.shared) : nullptr);
  rows_ += table.rows().size();

  if constexpr (N != kDensityChannels) {
    for (const Sample<N>& sample : removed) {
      in_transit_.push_back(sighting(sample, record.region, previous_tick_));
    }
    const auto enemy = [](const Row<N>& row) {
      return N != kBodyChannels || is_enemy(Role{Look::unpack(row.look).role});
    };
    decoded.enemy_updates += static_cast<std::uint32_t>(std::ranges::count_if(table.rows(), enemy));
  }
  return sound;
}

template <std::size_t N>
Decoder::Sighting Decoder::sighting(const Sample<N>& sample, PartitionId region, Tick tick) const {
  const Look look = Look::unpack(sample.look);
  const Vec2 offset{to_metres(sample.value[0]), to_metres(sample.value[1])};
  Sighting seen{
      .tick = tick,
      .body = {sample.id, Role{look.role}, look.kind, static_cast<float>(look.health) / 255,
               at_height(centre_of_region(grid_, region) + offset, 0)}};
  if constexpr (N >= kElevatedChannels) {
    seen.table = RecordType::elevated;
    seen.body.position.y = to_metres(sample.value[2]);
  }
  if constexpr (N == kBodyChannels) {
    const auto part = [&](std::size_t c) { return static_cast<float>(sample.value[c]); };
    seen.table = RecordType::bodies;
    seen.body.rotation = glm::normalize(Quat{part(6), part(3), part(4), part(5)});
  }
  return seen;
}

// Streams of different rates can show one entity in two places. The newest tick wins.
std::vector<Decoder::Sighting> Decoder::latest_sightings() const {
  std::vector<Sighting> all = in_transit_;
  all.reserve(all.size() + rows_);
  for (const Region& region : regions_) {
    const PartitionId id = region.id;
    const Tick tick = region.rate == Rate::fast ? tick_ : beat_tick_;
    for (const auto& row : region.grounded.rows()) all.push_back(sighting(row, id, tick));
    for (const auto& row : region.elevated.rows()) all.push_back(sighting(row, id, tick));
    for (const auto& row : region.bodies.rows()) all.push_back(sighting(row, id, tick));
  }
  std::ranges::sort(all, [](const Sighting& a, const Sighting& b) {
    return a.body.id != b.body.id ? a.body.id < b.body.id : a.tick > b.tick;
  });
  const auto stale = std::ranges::unique(all, {}, [](const Sighting& s) { return s.body.id; });
  all.erase(stale.begin(), stale.end());
  return all;
}

Entities Decoder::entities(const HeightAt& height_at) const {
  Entities entities;
  const std::vector<Sighting> sightings = latest_sightings();
  entities.enemies.reserve(sightings.size());
  for (const auto& [tick, table, body] : sightings) {
    if (table == RecordType::bodies) {
      entities.bodies.push_back(body);
      continue;
    }
    const Vec2 place = flat(body.position);
    const float y = table == RecordType::grounded ? height_at(place) : body.position.y;
    entities.enemies.push_back({body.id, body.kind, body.health, at_height(place, y)});
  }
  return entities;
}

std::vector<DensityCell> Decoder::density() const {
  const auto middle = [](std::size_t index) {
    return (static_cast<float>(index) + 0.5F) * (kPartitionM / kDensitySide);
  };
  std::vector<DensityCell> cells;
  for (const std::uint32_t slot : slots_) {
    if (slot == kNoSlot) continue;
    const Region& region = regions_[slot];
    if (region.density.rows().empty()) continue;
    const auto& counts = region.density.rows().front().value;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      if (counts[i] <= 0) continue;
      const Vec2 offset{middle(i % kDensitySide), middle(i / kDensitySide)};
      cells.push_back({grid_.corner_of(region.id) + offset, static_cast<std::uint32_t>(counts[i]),
                       unpack_velocity(region.flow[i])});
    }
  }
  return cells;
}

Rate Decoder::rate_of(PartitionId region) const {
  if (region >= slots_.size() || slots_[region] == kNoSlot) return Rate::none;
  return regions_[slots_[region]].rate;
}

}  // namespace redoubt::replication
