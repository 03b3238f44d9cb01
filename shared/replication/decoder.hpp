// Follows the region streams that one client is sent. Any bytes are safe to apply, and the work and
// memory that they cost are bounded.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "shared/core/grid.hpp"
#include "shared/replication/entities.hpp"
#include "shared/replication/flow.hpp"
#include "shared/replication/records.hpp"
#include "shared/replication/table_decoder.hpp"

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

class Decoder {
 public:
  explicit Decoder(PartitionGrid grid) : grid_(grid) {}

  // Takes every Snapshot's tick and regions, in order.
  Decoded apply(Tick tick, std::span<const std::uint8_t> bytes);

  [[nodiscard]] Entities entities(const HeightAt& height_at) const;
  [[nodiscard]] std::vector<DensityCell> density() const;
  // Those of the latest snapshot.
  [[nodiscard]] std::span<const Event> events() const { return events_; }
  [[nodiscard]] Rate rate_of(PartitionId region) const;

 private:
  struct Region {
    Rate rate = Rate::none;
    TableDecoder<kGroundedChannels> grounded;
    TableDecoder<kElevatedChannels> elevated;
    TableDecoder<kBodyChannels> bodies;
    TableDecoder<kDensityChannels> density;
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
  bool advance(TableDecoder<Channels>& table, const Record& record, Decoded& decoded);

  PartitionGrid grid_;
  Tick tick_ = 0;
  Tick previous_tick_ = 0;
  Tick beat_tick_ = 0;
  std::map<PartitionId, Region> regions_;
  std::size_t slow_regions_ = 0;
  std::size_t rows_ = 0;
  // These left a fast region since the last beat. Only the next can tell if they entered a slow
  // one.
  std::vector<Sighting> in_transit_;
  std::vector<Event> events_;
};

}  // namespace redoubt::replication
