// A bench viewer that decodes its snapshots to measure their accuracy against their size.
#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "server/bench/report.hpp"
#include "server/games/defense/game.hpp"
#include "server/stream/broadcaster.hpp"
#include "shared/replication/decoder.hpp"

namespace redoubt::bench {

class BenchViewer final : public stream::MessageSink {
 public:
  // Only queues the message, so that decoding is no part of the tick's time.
  void send(stream::SharedMessage message) override;
  [[nodiscard]] bool congested() const override { return false; }

  // Call it between ticks.
  void catch_up(const defense::Game& game);
  // Returns nullopt before the first snapshot.
  [[nodiscard]] std::optional<Reception> reception() const;

 private:
  std::vector<stream::SharedMessage> take_queue();
  void compare_with(const defense::Horde& horde);

  std::mutex mutex_;  // a schedule may publish on a thread of its own
  std::vector<stream::SharedMessage> queue_;
  std::optional<replication::Decoder> decoder_;
  Reception reception_;
};

}  // namespace redoubt::bench
