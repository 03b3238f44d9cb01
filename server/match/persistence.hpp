// Decides what is stored of a match and when, and hands it to the journal and the observer.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "server/match/command_history.hpp"
#include "server/match/observer.hpp"
#include "server/store/journal.hpp"

namespace redoubt::match {

// Players wait while a surviving server replays dozens of matches from their checkpoints.
inline constexpr Tick kClusterCheckpointTicks = 10 * kTicksPerSecond;

class MatchPersistence {
 public:
  // Either may be null.
  MatchPersistence(std::shared_ptr<store::Journal> journal,
                   std::unique_ptr<MatchObserver> observer);

  // Call this first, with the game at its start or at a checkpoint.
  void open(game::Game& game);
  // Loads an existing journal entry, apart from its step.
  void recall(const store::Entry& entry);
  // Call for each replayed tick.
  void recall(const store::Step& step, const game::Game& game);

  // An update calls these, and then end_update().
  void note(store::RosterState roster_state);
  void note(const store::Receipt& receipt);
  // After the game's tick.
  void note(std::vector<game::Command> commands, const game::Game& game, Fork& fork);
  void on_message(const stream::SharedMessage& message);
  void end_update(game::Game& game, Fork& fork);
  // Does nothing if this tick already has a checkpoint.
  void checkpoint(game::Game& game, Fork& fork);

  // These two forward to the journal. Without a journal, nothing is durable.
  void when_durable(Clock::duration patience, store::Journal::Done done);
  void poll(Clock::time_point now);

  // The last call is one of these.
  void suspend(game::Game& game);
  void finish(const game::Game& game, store::Journal::Done erased);
  void set_aside();
  // As suspend(), but with no checkpoint.
  void drop(const game::Game& game);

  [[nodiscard]] bool is_kept() const { return journal_ != nullptr; }
  [[nodiscard]] store::Ownership ownership(Clock::time_point now) const {
    return journal_ ? journal_->store().ownership(now) : store::Ownership::held;
  }
  [[nodiscard]] std::int64_t epoch() const { return journal_ ? journal_->store().epoch() : 0; }
  // For a CrashScope.
  [[nodiscard]] const std::string& crash_mark() const { return crash_mark_; }
  [[nodiscard]] CommandHistory& command_history() { return command_history_; }
  [[nodiscard]] const store::RosterState& roster_state() const { return roster_state_; }

 private:
  std::shared_ptr<store::Journal> journal_;
  std::string crash_mark_;
  std::unique_ptr<MatchObserver> observer_;
  CommandHistory command_history_;
  store::RosterState roster_state_;
  store::Entry entry_;  // the current update's entry
  // The tick at which this game object was last saved or restored, which may drop its caches.
  Tick saved_tick_ = 0;
  bool has_ended_ = false;
};

}  // namespace redoubt::match
