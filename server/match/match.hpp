// One match as its update sees it: a game, its clients, and the messages between them.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "server/game/game.hpp"
#include "server/match/chat_and_votes.hpp"
#include "server/match/clients.hpp"
#include "server/match/command_reapplier.hpp"
#include "server/match/outcome.hpp"
#include "server/match/persistence.hpp"
#include "server/match/player_wait.hpp"
#include "server/match/room.hpp"
#include "shared/platform/clock.hpp"

namespace redoubt::match {

// A running match keeps ticking this long after the last client leaves, and then pauses.
inline constexpr std::chrono::seconds kPauseAfter{30};
inline constexpr std::chrono::minutes kEmptyLifetime{5};
inline constexpr std::chrono::minutes kEndedLifetime{5};
// How long an answer waits for the journal to sync. Allowing one tick period before and one after,
// a command is answered within 250 ms.
inline constexpr std::chrono::milliseconds kAnswerSyncTimeout{150};
// How long an operator's action waits for the journal to sync.
inline constexpr std::chrono::seconds kOperatorSyncTimeout{5};

inline constexpr std::string_view kDatabaseIsAway = "The database is away. Play resumes by itself.";

enum class NextAction : std::uint8_t { tick, idle, remove };

struct Services {
  PostJob post_job;
  // Called once for a match that was started, and again if it is recovered. It may be empty.
  std::function<void(const Outcome& outcome)> finished;
  MatchPersistence persistence{nullptr, nullptr};
};

class Match {
 public:
  Match(std::shared_ptr<Room> room, std::unique_ptr<game::Game> game, Services services);

  // To recover a match, call these instead of open(), then wait_for_players(). `checkpoint` is the
  // head of the checkpoint the game was restored from, or nullopt if the game is at its start.
  void resume(const std::optional<store::Entry>& checkpoint);
  void recall(const store::Entry& entry) { persistence_.recall(entry); }
  [[nodiscard]] CommandReapplier reapplier(std::vector<store::Entry>& entries) {
    return {*game_, entries};
  }
  // Replays the entry's step. Without a reapplier, returns false on a state hash mismatch.
  [[nodiscard]] bool replay_step(store::Entry& entry, CommandReapplier* reapplier,
                                 const engine::Schedule& schedule);
  void wait_for_players(bool takes_checkpoint);
  // Starts a new match.
  void open();

  // Whether clients would notice nothing if the next update ran a period late.
  [[nodiscard]] bool can_tick_wait() const;
  // What is sent from now on waits for the batch's flush, in place of the I/O thread.
  void write_through(WriteBatch& batch) const { clients_.add_to(batch); }
  // Call before each update. If it returns `remove`, the room has been closed.
  [[nodiscard]] NextAction poll(Clock::time_point now);
  // Runs one update: drains the inbox, ticks the game and answers every command. While the match is
  // paused, it skips the game's tick and returns null.
  const engine::TickTiming* tick(const engine::Schedule& schedule);
  void count_late(std::uint64_t ticks) { late_ticks_ += ticks; }
  // The last call, when the server stops before the match has been removed.
  void suspend();
  // The last call if any other call has thrown. The game's state cannot be trusted then.
  void abandon(const Error& cause);

  [[nodiscard]] const std::string& id() const { return room_->config().id; }
  [[nodiscard]] const game::Game& game() const { return *game_; }
  [[nodiscard]] const std::string& crash_mark() const { return persistence_.crash_mark(); }
  // Moving average of a tick's single-threaded cost. Nullopt before the first tick.
  [[nodiscard]] std::optional<engine::Duration> work() const { return work_; }

 private:
  // In inbox order. A resent command has nullopt, since the command history has its answer.
  using Replies = std::vector<std::optional<Reply>>;

  // Nullopt if this server may run the match.
  [[nodiscard]] std::optional<NextAction> follow_ownership(Clock::time_point now);
  void admit(const Inbox::Arrival& arrival, const Inbox& inbox);
  [[nodiscard]] Replies handle_commands(const Inbox& inbox);
  void note_roster();
  [[nodiscard]] std::vector<game::Command> next_seat_changes(const Inbox& inbox);
  void hold();
  const engine::TickTiming& play(const Inbox& inbox, Replies& replies,
                                 const engine::Schedule& schedule);
  void sync_with_game(bool had_commands);
  void measure(const engine::TickTiming& timing);
  [[nodiscard]] store::Journal::Done answer(const Inbox& inbox, const Replies& replies);
  void send_updates();
  void report(bool paused);
  void conclude(Outcome::Ending ending);
  void finish(Outcome::Ending ending);

  std::shared_ptr<Room> room_;
  std::function<void(const Outcome&)> finished_;  // empty once it has been called
  // A snapshot may be in flight until the game is destroyed, so its sinks are declared before it.
  MatchPersistence persistence_;
  Clients clients_;
  std::unique_ptr<game::Game> game_;
  ChatAndVotes chat_and_votes_;
  std::list<Tracer> tracers_;

  Clock::time_point now_;
  std::optional<engine::Duration> work_;
  engine::Duration wall_{};
  std::uint64_t late_ticks_ = 0;
  bool visited_ = false;
  bool has_begun_ = false;
  bool has_result_ = false;
  bool seats_are_settled_ = false;  // the game agrees with the roster
  std::size_t structures_reported_ = 0;
  std::vector<game::Command> pending_seat_changes_;  // during a pause
  PlayerWait wait_;
  std::optional<Clock::time_point> last_occupied_;
  std::optional<Clock::time_point> ended_;
};

}  // namespace redoubt::match
