#include "server/match/persistence.hpp"

#include <utility>

namespace redoubt::match {

MatchPersistence::MatchPersistence(std::shared_ptr<store::Journal> journal,
                                   std::unique_ptr<MatchObserver> observer)
    : journal_(std::move(journal)),
      crash_mark_(journal_ ? journal_->store().crash_mark() : ""),
      observer_(std::move(observer)) {}

void MatchPersistence::open(game::Game& game) {
  saved_tick_ = game.status().tick;
  if (observer_) observer_->on_open(game);
}

void MatchPersistence::recall(const store::Entry& entry) {
  if (entry.roster_state) {
    roster_state_ = *entry.roster_state;
    command_history_.follow(roster_state_);
  }
  for (const store::Receipt& receipt : entry.receipts) command_history_.record(receipt);
}

void MatchPersistence::recall(const store::Step& step, const game::Game& game) {
  if (observer_) observer_->on_step(step, game);
}

void MatchPersistence::note(store::RosterState roster_state) {
  command_history_.follow(roster_state);
  if (roster_state != roster_state_) entry_.roster_state = roster_state_ = std::move(roster_state);
}

void MatchPersistence::note(const store::Receipt& receipt) {
  command_history_.record(receipt);
  // Skip refusals during a pause: they change nothing, and no checkpoint would prune them.
  if (receipt.refusal != wire::Refusal::NotNow || entry_.step) entry_.receipts.push_back(receipt);
}

void MatchPersistence::note(std::vector<game::Command> commands, const game::Game& game,
                            Fork& fork) {
  if (!journal_ && !observer_) return;
  const Tick ticks = game.status().tick;
  store::Step step{.tick = ticks - 1, .commands = std::move(commands)};
  step.rebuilds = step.tick == saved_tick_ && step.tick % game::kCheckpointTicks != 0;
  // Sync the final tick, or a crash could change the result. Adding the roster state forces a sync.
  const bool ends = game.status().is_over() && !std::exchange(has_ended_, true);
  if (ends) entry_.roster_state = roster_state_;
  if (ends || ticks % kTicksPerSecond == 0) step.hash = game.hash(fork);
  if (observer_) observer_->on_step(step, game);
  if (!step.is_empty()) entry_.step = std::move(step);
}

void MatchPersistence::on_message(const stream::SharedMessage& message) {
  if (observer_) observer_->on_message(message);
}

void MatchPersistence::end_update(game::Game& game, Fork& fork) {
  const store::Entry entry = std::exchange(entry_, {});
  if (journal_ && (entry.roster_state || entry.step || !entry.receipts.empty()))
    journal_->append(entry);
  const game::Status status = game.status();
  const bool is_due_in_cluster =
      epoch() > 0 && !status.is_over() && status.tick % kClusterCheckpointTicks == 0;
  if (status.is_saved_now() || is_due_in_cluster) checkpoint(game, fork);
}

void MatchPersistence::when_durable(Clock::duration patience, store::Journal::Done done) {
  journal_ ? journal_->when_durable(patience, std::move(done)) : done(false);
}

void MatchPersistence::poll(Clock::time_point now) {
  if (journal_) journal_->poll(now);
}

void MatchPersistence::suspend(game::Game& game) {
  SerialFork fork;
  checkpoint(game, fork);
  drop(game);
}

void MatchPersistence::finish(const game::Game& game, store::Journal::Done erased) {
  if (observer_) observer_->on_close(game, /*for_good=*/true);
  journal_ ? journal_->erase(std::move(erased)) : erased(false);
}

void MatchPersistence::set_aside() {
  if (journal_) journal_->set_aside();
}

void MatchPersistence::drop(const game::Game& game) {
  if (observer_) observer_->on_close(game, /*for_good=*/false);
  if (journal_) journal_->suspend();
}

void MatchPersistence::checkpoint(game::Game& game, Fork& fork) {
  const Tick tick = game.status().tick;
  if (!journal_ || std::exchange(saved_tick_, tick) == tick) return;
  journal_->checkpoint({{.simulation = game.type().simulation_version(),
                         .tick = tick,
                         .roster_state = roster_state_,
                         .receipts = command_history_.receipts(),
                         .game = std::string(game.type().name())},
                        game.save(fork)});
}

}  // namespace redoubt::match
