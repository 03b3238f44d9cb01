// Feeds the game's horde, bodies and events to the encoders of the regions that someone follows.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "server/games/defense/level/level.hpp"
#include "server/games/defense/publisher.hpp"
#include "server/stream/stream_selector.hpp"
#include "shared/replication/region_encoder.hpp"

namespace redoubt::stream {

class RegionFeed {
 public:
  explicit RegionFeed(const defense::Level& level);

  // Keeps one tick's events for the next capture.
  void keep_events(const defense::Scene& scene);
  // By region. It lasts until the next call.
  std::span<const RegionCount> count_entities(const defense::Scene& scene);

  // For each snapshot: demand() what is subscribed, capture(), encode(), then write() the same subscriptions.
  void demand(std::span<const Subscription> subscriptions);
  void capture(const defense::Scene& scene, bool beat, Fork& fork);
  void encode(Fork& fork);
  // Returns how many of the bytes are for streams already followed.
  std::size_t write(std::span<const Subscription> subscriptions, replication::Flags flags,
                    replication::Bytes& out) const;

 private:
  void capture_bodies(const defense::Bodies& bodies);

  PartitionGrid grid_;
  bool sends_heights_;
  std::vector<replication::Event> events_;
  std::vector<RegionCount> counts_;
  std::vector<replication::Demand> demands_;                           // by region
  std::vector<std::unique_ptr<replication::RegionEncoder>> encoders_;  // null where none follows
  std::vector<PartitionId> followed_;
};

}  // namespace redoubt::stream
