// One match as the tick sees it: a game, the visitors who watch it, and the mail between them.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "server/game/game.hpp"
#include "server/match/broadcaster.hpp"
#include "server/match/council.hpp"
#include "server/match/diagnostics.hpp"
#include "server/match/pacer.hpp"
#include "server/match/room.hpp"
#include "server/match/survey_desk.hpp"

namespace redoubt::match {

// A running match that everyone has left plays on for this long, and then waits for them.
inline constexpr std::chrono::seconds kPauseAfter{30};
inline constexpr std::chrono::minutes kEmptyLifetime{5};
inline constexpr std::chrono::minutes kEndedLifetime{5};

enum class Need : std::uint8_t { tick, rest, removal };

class Match {
 public:
  // Setting up a game takes time, so keep this off the tick and the I/O thread.
  Match(std::shared_ptr<Room> room, const game::Setup& setup, SendErrand send_errand);

  // Call this before each beat. When it asks for removal, the room is closed.
  [[nodiscard]] Need review(Clock::time_point now);
  // Takes the mail, runs the game's tick, and answers every command in it. While the players
  // have paused the match, it does all but the game's tick, and returns null.
  const engine::TickTiming* tick(const engine::Schedule& schedule);

  [[nodiscard]] const game::Game& game() const { return game_; }

 private:
  struct Attendee : Speaker {
    std::shared_ptr<Link> link;  // null once they have left
    ViewerId viewer = 0;
    View view;
    bool inspects = false;
    SharedMessage routes;  // the Survey that they were last sent
  };

  void admit(const Mail::Arrival& arrival);
  void see_out(VisitorId id);
  void hear_orders(const Mail& mail);
  const engine::TickTiming& play(const Mail& mail, const engine::Schedule& schedule);
  void answer(const Mail& mail);
  void tell_news();
  void ask_surveys(const Mail& mail);
  void send_extras();
  void report(bool paused);

  std::shared_ptr<Room> room_;
  std::map<VisitorId, Attendee> attendees_;
  Broadcaster broadcaster_;
  game::Game game_;
  Council council_;
  std::shared_ptr<SurveyDesk> surveys_;
  Diagnostics diagnostics_;

  std::vector<game::Command> commands_;  // for the game's next tick
  std::vector<Reply> replies_;           // by order of the mail
  std::uint64_t beats_ = 0;              // unlike ticks, these go on through a pause
  // The count of structures and the last one's id, as last surveyed. Ids only rise, so no other set
  // of structures has both.
  std::optional<std::pair<std::size_t, EntityId>> surveyed_;
  std::uint64_t next_survey_beat_ = 0;

  Clock::time_point now_;
  bool visited_ = false;
  std::optional<Clock::time_point> last_occupied_;
  std::optional<Clock::time_point> ended_;
};

}  // namespace redoubt::match
