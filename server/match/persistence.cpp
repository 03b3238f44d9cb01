#include "server/match/persistence.hpp"

#include <utility>

#include "server/games/defense/simulation_version.hpp"

namespace redoubt::match {

Chronicle::Chronicle(std::shared_ptr<store::Journal> journal, std::unique_ptr<Witness> witness)
    : journal_(std::move(journal)),
      crash_mark_(journal_ ? journal_->folder().crash_mark_path().string() : ""),
      witness_(std::move(witness)) {}

void Chronicle::open(stream::Broadcaster& broadcaster, const defense::Game& game) {
  saved_tick_ = game.state().progress.tick;
  if (witness_) witness_->attend(broadcaster, game);
}

void Chronicle::recall(const store::Entry& entry) {
  if (entry.company) {
    company_ = *entry.company;
    ledger_.follow(company_);
  }
  for (const store::Receipt& receipt : entry.receipts) ledger_.file(receipt);
}

void Chronicle::recall(const store::Step& step, const defense::Game& game) {
  if (witness_) witness_->see(step, game);
}

void Chronicle::note(store::Company company) {
  ledger_.follow(company);
  if (company != company_) entry_.company = company_ = std::move(company);
}

void Chronicle::note(const store::Receipt& receipt) {
  ledger_.file(receipt);
  // These change nothing, and a pause has no checkpoint to clear them from the journal.
  if (receipt.refusal != wire::Refusal::NotNow || entry_.step) entry_.receipts.push_back(receipt);
}

void Chronicle::note(std::vector<defense::Command> commands, const defense::Game& game) {
  if (!journal_ && !witness_) return;
  const Tick ticks = game.state().progress.tick;
  store::Step step{.tick = ticks - 1, .commands = std::move(commands)};
  step.rebuilds = step.tick == saved_tick_ && step.tick % defense::kCheckpointTicks != 0;
  // Or a crash could undo the end, and the result could change. The company has the entry synced.
  const bool ends = game.state().progress.over() && !std::exchange(has_ended_, true);
  if (ends) entry_.company = company_;
  if (ends || ticks % kTicksPerSecond == 0) step.hash = game.state_hash();
  if (witness_) witness_->see(step, game);
  if (!step.is_empty()) entry_.step = std::move(step);
}

void Chronicle::hear(const stream::SharedMessage& message) {
  if (witness_) witness_->hear(message);
}

void Chronicle::close_beat(defense::Game& game) {
  const store::Entry entry = std::exchange(entry_, {});
  if (journal_ && (entry.company || entry.step || !entry.receipts.empty())) journal_->append(entry);
  if (game.state().progress.tick % defense::kCheckpointTicks == 0) checkpoint(game);
}

void Chronicle::when_durable(Clock::duration patience, store::Journal::Done done) {
  journal_ ? journal_->when_durable(patience, std::move(done)) : done(false);
}

void Chronicle::poll(Clock::time_point now) {
  if (journal_) journal_->poll(now);
}

void Chronicle::suspend(defense::Game& game) {
  checkpoint(game);
  if (witness_) witness_->part(game, /*for_good=*/false);
  if (journal_) journal_->suspend();
}

void Chronicle::finish(const defense::Game& game, store::Journal::Done erased) {
  if (witness_) witness_->part(game, /*for_good=*/true);
  journal_ ? journal_->erase(std::move(erased)) : erased(false);
}

void Chronicle::set_aside() {
  if (journal_) journal_->set_aside();
}

void Chronicle::checkpoint(defense::Game& game) {
  const Tick tick = game.state().progress.tick;
  if (!journal_ || std::exchange(saved_tick_, tick) == tick) return;
  journal_->checkpoint(
      {{defense::simulation_version(), tick, company_, {}, ledger_.receipts()}, game.save()});
}

}  // namespace redoubt::match
