// One match as the tick sees it: a game, the visitors who watch it, and the mail between them.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "server/game/game.hpp"
#include "server/match/broadcaster.hpp"
#include "server/match/pacer.hpp"
#include "server/match/room.hpp"

namespace redoubt::match {

// A running match that everyone has left plays on for this long, and then waits for them.
inline constexpr std::chrono::seconds kPauseAfter{30};
inline constexpr std::chrono::minutes kEmptyLifetime{5};
inline constexpr std::chrono::minutes kEndedLifetime{5};

enum class Need : std::uint8_t { tick, rest, removal };

class Match {
 public:
  // Setting up a game takes time, so keep this off the tick and the I/O thread.
  Match(std::shared_ptr<Room> room, const game::Setup& setup);

  // Call this before each beat. When it asks for removal, the room is closed.
  [[nodiscard]] Need review(Clock::time_point now);
  // Takes the mail, runs the game's tick, and answers every command in it.
  const engine::TickTiming& tick(const engine::Schedule& schedule);

  [[nodiscard]] const game::Game& game() const { return game_; }

 private:
  struct Attendee {
    std::shared_ptr<Link> link;
    PlayerId seat = kNoPlayer;
    ViewerId viewer = 0;
  };

  void admit(const Mail::Arrival& arrival);
  void see_out(VisitorId id);
  void queue_commands(const Mail& mail);
  void answer(const Mail& mail);
  void report(bool paused);

  std::shared_ptr<Room> room_;
  std::map<VisitorId, Attendee> attendees_;
  Broadcaster broadcaster_;
  game::Game game_;
  std::vector<game::Command> commands_;

  bool visited_ = false;
  std::optional<Clock::time_point> last_occupied_;
  std::optional<Clock::time_point> ended_;
};

}  // namespace redoubt::match
