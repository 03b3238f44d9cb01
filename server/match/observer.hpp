// Receives everything that happens in a match, during its update. The replay recorder is one.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "server/game/game.hpp"
#include "server/store/origin.hpp"
#include "server/store/packed_map.hpp"
#include "server/store/step.hpp"

namespace redoubt::match {

// The match calls it between ticks, from one thread at a time. No call may block. It is destroyed
// after the game, so no snapshot comes later.
class MatchObserver {
 public:
  MatchObserver() = default;
  MatchObserver(const MatchObserver&) = delete;
  MatchObserver& operator=(const MatchObserver&) = delete;
  virtual ~MatchObserver() = default;

  // The first call. The game is at its start, or at the checkpoint that it was recovered from: the
  // journal's ticks are then reported again.
  virtual void on_open(game::Game& game) = 0;
  // A Roster, Notice or Survey that every client is sent.
  virtual void on_message(const stream::SharedMessage& message) = 0;
  // After every tick.
  virtual void on_step(const store::Step& step, const game::Game& game) = 0;
  // The last call. Unless `for_good`, a later run of the server resumes the match. Not called if a
  // recovery is abandoned.
  virtual void on_close(const game::Game& game, bool for_good) = 0;
};

// Called on the setup or recovery thread, so it may read the disk. May return null. In a cluster,
// `epoch` is higher for each later owner of the match.
using MakeObserver = std::function<std::unique_ptr<MatchObserver>(
    const store::Origin& origin, const std::shared_ptr<const store::PackedMap>& map,
    std::optional<Tick> recovered_from, std::int64_t epoch)>;

}  // namespace redoubt::match
