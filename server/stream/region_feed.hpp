// Feeds a scene's soldiers, bodies and events to the encoders of the regions that someone follows.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "server/engine/bins.hpp"
#include "server/stream/scene.hpp"
#include "server/stream/stream_selector.hpp"
#include "shared/replication/region_encoder.hpp"

namespace redoubt::stream {

class RegionFeed {
 public:
  RegionFeed(PartitionGrid grid, bool sends_heights);

  // Keeps one tick's events for the next capture.
  void keep_events(const Scene& scene);
  // Call this before count_entities() and capture().
  void bin_bodies_and_events(const Scene& scene);
  // Indexed by region. Valid until the next call.
  std::span<const RegionCount> count_entities(const Scene& scene);

  // For each snapshot: demand() what is subscribed, update_encoders(), capture(), encode(), then
  // write() the same subscriptions.
  void demand(std::span<const Subscription> subscriptions);
  void update_encoders(bool beat);
  void capture(const Scene& scene, bool beat, Fork& fork);
  void encode(Fork& fork);
  // Returns how many of the bytes are for streams already followed.
  std::size_t write(std::span<const Subscription> subscriptions, replication::Flags flags,
                    replication::Bytes& out) const;

  // Call only this for a snapshot that nobody is sent. It drops every stream.
  void drop_all();

 private:
  PartitionGrid grid_;
  bool sends_heights_;
  std::vector<replication::Event> events_;
  std::vector<replication::Body> bodies_;
  engine::Bins<const replication::Body*> bodies_by_region_;
  engine::Bins<const replication::Event*> events_by_region_;
  std::vector<RegionCount> counts_;
  std::vector<replication::Demand> demands_;  // by region
  // null if no viewer follows it
  std::vector<std::unique_ptr<replication::RegionEncoder>> encoders_;
  std::vector<PartitionId> followed_;
  std::vector<std::size_t> costs_ns_;  // of encoding each of those
};

}  // namespace redoubt::stream
