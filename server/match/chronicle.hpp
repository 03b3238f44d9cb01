// Decides what is written down of a match and when, and hands it to the journal and the witness.
#pragma once

#include <memory>
#include <vector>

#include "server/match/journal.hpp"
#include "server/match/ledger.hpp"
#include "server/match/witness.hpp"

namespace redoubt::match {

class Chronicle {
 public:
  // Either may be null.
  Chronicle(std::shared_ptr<Journal> journal, std::unique_ptr<Witness> witness);

  // Call this first, with the game at its start or at a checkpoint.
  void open(Broadcaster& broadcaster, const game::Game& game);
  // Takes in an entry that the journal already has, but for its step.
  void recall(const store::Entry& entry);
  // For each tick that is run again.
  void recall(const store::Step& step, const game::Game& game);

  // A beat calls these, and then close_beat().
  void note(const store::Company& company);
  void note(const store::Receipt& receipt);
  // After the game's tick.
  void note(std::vector<game::Command> commands, const game::Game& game);
  void hear(const SharedMessage& message);
  // `written` may be empty. It is called once the beat's notes are in the journal.
  void close_beat(game::Game& game, Journal::Written written);

  // The last call is one of these.
  void suspend(game::Game& game);
  void finish(const game::Game& game);

  [[nodiscard]] bool is_kept() const { return journal_ != nullptr; }
  [[nodiscard]] Ledger& ledger() { return ledger_; }
  [[nodiscard]] const store::Company& company() const { return company_; }

 private:
  void checkpoint(game::Game& game);

  std::shared_ptr<Journal> journal_;
  std::unique_ptr<Witness> witness_;
  Ledger ledger_;
  store::Company company_;
  store::Entry entry_;   // of this beat
  Tick saved_tick_ = 0;  // of the last checkpoint
};

}  // namespace redoubt::match
