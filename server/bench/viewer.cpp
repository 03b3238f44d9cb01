#include "server/bench/viewer.hpp"

#include <algorithm>
#include <utility>

#include "protocol/messages_generated.h"

namespace redoubt::bench {

void BenchViewer::send(stream::SharedMessage message) {
  const std::scoped_lock lock(mutex_);
  queue_.push_back(std::move(message));
}

std::vector<stream::SharedMessage> BenchViewer::take_queue() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(queue_, {});
}

void BenchViewer::catch_up(const defense::Game& game) {
  if (!decoder_) decoder_.emplace(game.setup().level->grid);
  const Tick now = game.state().progress.tick;
  for (const stream::SharedMessage& message : take_queue()) {
    const wire::Snapshot& snapshot =
        *flatbuffers::GetRoot<wire::ServerMessage>(message->data())->body_as_Snapshot();
    std::span<const std::uint8_t> regions;
    if (const auto* bytes = snapshot.regions()) regions = {bytes->data(), bytes->size()};
    const replication::Decoded decoded = decoder_->apply(snapshot.tick(), regions);
    ++reception_.snapshots;
    reception_.bytes += message->size();
    reception_.enemy_updates += decoded.enemy_updates;
    reception_.desyncs += decoded.desyncs;
    reception_.ticks = snapshot.tick();
    // Only on a beat is every stream up to date.
    if (snapshot.tick() == now && now % replication::kTicksPerBeat == 0)
      compare_with(game.state().horde);
  }
}

void BenchViewer::compare_with(const defense::Horde& horde) {
  const std::vector<replication::Enemy> seen =
      decoder_->entities([](Vec2) { return 0.0F; }).enemies;
  for (const defense::PartitionSoldiers& soldiers : horde.partitions) {
    for (std::size_t i = 0; i < soldiers.size(); ++i) {
      const auto found =
          std::ranges::lower_bound(seen, soldiers.id[i], {}, &replication::Enemy::id);
      if (found == seen.end() || found->id != soldiers.id[i]) continue;
      const float error_m = length(flat(found->position - soldiers.position(i)));
      reception_.worst_error_m = std::max(reception_.worst_error_m.value_or(0), error_m);
    }
  }
}

std::optional<Reception> BenchViewer::reception() const {
  return reception_.snapshots > 0 ? std::optional(reception_) : std::nullopt;
}

}  // namespace redoubt::bench
