// A viewer of a bench scene that decodes what it is sent, to learn what its bytes bought.
#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "server/app/bench_report.hpp"
#include "server/game/game.hpp"
#include "server/match/broadcaster.hpp"
#include "shared/replication/decoder.hpp"

namespace redoubt::app {

class BenchViewer final : public match::Outlet {
 public:
  // Only queues the message, so that decoding is no part of the tick's time.
  void send(match::SharedMessage message) override;
  [[nodiscard]] bool congested() const override { return false; }

  // Call it between ticks.
  void catch_up(const game::Game& game);
  // Nothing, until a snapshot has come.
  [[nodiscard]] std::optional<Reception> reception() const;

 private:
  std::vector<match::SharedMessage> take_queue();
  void compare_with(const game::Horde& horde);

  std::mutex mutex_;  // a schedule may publish on a thread of its own
  std::vector<match::SharedMessage> queue_;
  std::optional<replication::Decoder> decoder_;
  Reception reception_;
};

}  // namespace redoubt::app
