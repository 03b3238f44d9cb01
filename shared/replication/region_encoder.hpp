// The streams of one region. Each is encoded once, only while it is followed, for all who follow.
#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <span>
#include <vector>

#include "shared/core/fork.hpp"
#include "shared/core/grid.hpp"
#include "shared/replication/entities.hpp"
#include "shared/replication/flow.hpp"
#include "shared/replication/records.hpp"
#include "shared/replication/table_encoder.hpp"

namespace redoubt::replication {

// What all clients together need of a region in one snapshot.
class Demand {
 public:
  // Clients join only on a beat.
  void add(Rate rate, bool joins) {
    if (rate == Rate::none) return;
    followed_.set(static_cast<std::size_t>(rate));
    if (joins) joined_.set(static_cast<std::size_t>(rate));
  }

  [[nodiscard]] bool any() const { return followed_.any(); }
  [[nodiscard]] bool followed(Rate rate) const { return followed_[static_cast<std::size_t>(rate)]; }
  [[nodiscard]] bool joined(Rate rate) const { return joined_[static_cast<std::size_t>(rate)]; }

 private:
  std::bitset<4> followed_;
  std::bitset<4> joined_;
};

// Columns of one length.
struct Soldiers {
  std::span<const EntityId> id;
  std::span<const KindId> kind;
  std::span<const float> x, z;
  std::span<const float> y;  // empty where clients find heights themselves
  std::span<const float> health, max_health;
  std::span<const float> vx, vz;  // both may be empty, and then no flow is sent
};

// For each snapshot: begin(), add what is in the region, encode(), then write() for each client.
// Adding copies only what is due, and nothing after it looks at the caller's data.
class RegionEncoder {
 public:
  RegionEncoder(PartitionGrid grid, PartitionId region);

  void begin(Tick tick, bool beat, Demand demand);
  void add(const Soldiers& soldiers, Fork& fork);
  void add(const Body& body);
  void add(const Event& event);
  void encode(Fork& fork);
  // The rate, and whether the client joins it now, must be among the demand.
  void write(RecordWriter& out, Rate rate, bool joins) const;

 private:
  template <std::size_t Channels>
  struct Table {
    TableEncoder<Channels> encoder;
    Bytes difference;
    Bytes whole;

    [[nodiscard]] const Bytes& frame(bool joins) const { return joins ? whole : difference; }
  };

  struct Stream {
    Table<kGroundedChannels> grounded;
    Table<kElevatedChannels> elevated;
    Table<kBodyChannels> bodies;
  };

  [[nodiscard]] bool due(Rate rate) const;
  // Nobody follows it, and its tables have been cleared already.
  [[nodiscard]] bool is_dropped(Rate rate) const {
    return !demand_.followed(rate) && !last_demand_.followed(rate);
  }
  void count(const Soldiers& soldiers);
  template <std::size_t Channels>
  void encode(Table<Channels>& table, Rate rate, std::span<const Sample<Channels>> samples);

  PartitionId region_;
  Vec2 centre_;
  Tick tick_ = 0;
  bool beat_ = false;
  bool density_due_ = false;
  Demand demand_;
  Demand last_demand_;

  std::vector<Sample<kGroundedChannels>> grounded_;
  std::vector<Sample<kElevatedChannels>> elevated_;
  std::vector<Sample<kBodyChannels>> bodies_;
  Sample<kDensityChannels> counts_;
  std::optional<Flow> flow_;  // as of the last count
  std::vector<Event> events_;

  Stream fast_;
  Stream slow_;
  Table<kDensityChannels> density_;
  Bytes event_payload_;
};

}  // namespace redoubt::replication
