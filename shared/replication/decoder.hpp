// Follows the region streams that one client is sent. Any bytes are safe to apply, and the work and
// memory that they cost are bounded.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "shared/core/grid.hpp"
#include "shared/replication/entities.hpp"
#include "shared/replication/flow.hpp"
#include "shared/replication/records.hpp"
#include "shared/replication/shared_table.hpp"

namespace redoubt::replication {

// Of one snapshot.
struct Decoded {
  std::uint32_t enemy_updates = 0;  // positions of enemies, on foot or not, that were refreshed
  std::uint32_t desyncs = 0;        // records that were malformed or failed their checksum
};

// By id, and no id twice. On a beat all are up to date; between beats, those in fast regions are.
struct Entities {
  std::vector<Enemy> enemies;
  std::vector<Body> bodies;
};

// The height of the ground, for soldiers whose own was not sent.
using HeightAt = std::function<float(Vec2)>;

// Lets the decoders of one match, on one thread, decode once a frame that they are all sent. Each
// still compares every byte, and gets the result that it would have had alone.
class DecodeCache {
 public:
  using Stream = std::tuple<LastFrame<kGroundedChannels>, LastFrame<kElevatedChannels>,
                            LastFrame<kBodyChannels>, LastFrame<kDensityChannels>>;

  // It lasts while some decoder follows it.
  [[nodiscard]] std::shared_ptr<Stream> follow(PartitionId region, Rate rate);

 private:
  std::map<std::pair<PartitionId, Rate>, std::weak_ptr<Stream>> streams_;
};

class Decoder {
 public:
  explicit Decoder(PartitionGrid grid, std::shared_ptr<DecodeCache> cache = nullptr)
      : grid_(grid), cache_(std::move(cache)), slots_(grid.count(), kNoSlot) {}

  // Takes every Snapshot's tick and regions, in order.
  Decoded apply(Tick tick, std::span<const std::uint8_t> bytes);

  [[nodiscard]] Entities entities(const HeightAt& height_at) const;
  [[nodiscard]] std::vector<DensityCell> density() const;
  // Those of the latest snapshot.
  [[nodiscard]] std::span<const Event> events() const { return events_; }
  [[nodiscard]] Rate rate_of(PartitionId region) const;

 private:
  static constexpr std::uint32_t kNoSlot = UINT32_MAX;

  struct Region {
    PartitionId id = 0;
    Rate rate = Rate::none;
    std::shared_ptr<DecodeCache::Stream> shared;  // null without a cache
    SharedTable<kGroundedChannels> grounded;
    SharedTable<kElevatedChannels> elevated;
    SharedTable<kBodyChannels> bodies;
    SharedTable<kDensityChannels> density;
    Flow flow{};
  };

  // Where one stream last showed an entity.
  struct Sighting {
    Tick tick = 0;
    RecordType table = RecordType::grounded;
    Body body;  // a soldier has no role and no rotation
  };

  template <std::size_t Channels>
  Sighting sighting(const Sample<Channels>& sample, PartitionId region, Tick tick) const;
  [[nodiscard]] std::vector<Sighting> latest_sightings() const;

  bool apply(const Record& record, Decoded& decoded);
  bool follow(const Record& record);
  template <std::size_t Channels>
  bool advance(const Region& region, SharedTable<Channels>& table, const Record& record,
               Decoded& decoded);

  PartitionGrid grid_;
  std::shared_ptr<DecodeCache> cache_;
  Tick tick_ = 0;
  Tick previous_tick_ = 0;
  Tick beat_tick_ = 0;
  std::vector<Region> regions_;       // those followed, in no order
  std::vector<std::uint32_t> slots_;  // by region, its index in regions_
  std::size_t slow_regions_ = 0;
  std::size_t rows_ = 0;
  // These left a fast region since the last beat. Only the next can tell if they entered a slow
  // one.
  std::vector<Sighting> in_transit_;
  std::vector<Event> events_;
};

}  // namespace redoubt::replication
