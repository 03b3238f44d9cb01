// Presents the horde, the bodies and the events of each tick to the engine's broadcaster.
#pragma once

#include <utility>

#include "server/games/defense/publisher.hpp"
#include "server/games/defense/wire/status_feed.hpp"
#include "server/stream/broadcaster.hpp"

namespace redoubt::defense {

class ScenePublisher final : public Publisher {
 public:
  ScenePublisher(stream::Broadcaster& broadcaster, Rules rules)
      : broadcaster_(broadcaster), status_(std::move(rules)) {}

  void capture(const Scene& scene, Fork& fork) override;
  void publish(Fork& fork) override { broadcaster_.publish(fork); }
  // See stream::Broadcaster::hold().
  void hold(const Scene& scene);

 private:
  stream::Broadcaster& broadcaster_;
  StatusFeed status_;
};

}  // namespace redoubt::defense
