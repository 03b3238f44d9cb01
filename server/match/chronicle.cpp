#include "server/match/chronicle.hpp"

#include <utility>

#include "server/store/simulation_version.hpp"

namespace redoubt::match {

Chronicle::Chronicle(std::shared_ptr<Journal> journal, std::unique_ptr<Witness> witness)
    : journal_(std::move(journal)), witness_(std::move(witness)) {}

void Chronicle::open(Broadcaster& broadcaster, const game::Game& game) {
  saved_tick_ = game.state().progress.tick;
  if (witness_) witness_->attend(broadcaster, game);
}

void Chronicle::recall(const store::Entry& entry) {
  if (entry.company) {
    company_ = *entry.company;
    ledger_.follow(company_.seats);
  }
  for (const store::Receipt& receipt : entry.receipts) ledger_.file(receipt);
  if (entry.continues_at != 0) saved_tick_ = entry.continues_at;
}

void Chronicle::recall(const store::Step& step, const game::Game& game) {
  if (witness_) witness_->see(step, game);
}

void Chronicle::note(const store::Company& company) {
  if (company == company_) return;
  entry_.company = company_ = company;
  ledger_.follow(company_.seats);
}

void Chronicle::note(const store::Receipt& receipt) {
  ledger_.file(receipt);
  // These change nothing, and a pause has no checkpoint to clear them from the journal.
  if (receipt.refusal != wire::Refusal::NotNow) entry_.receipts.push_back(receipt);
}

void Chronicle::note(std::vector<game::Command> commands, const game::Game& game) {
  if (!journal_ && !witness_) return;
  const Tick ticks = game.state().progress.tick;
  store::Step step{.tick = ticks - 1, .commands = std::move(commands)};
  step.rebuilds = step.tick == saved_tick_ && step.tick % game::kCheckpointTicks != 0;
  if (ticks % kTicksPerSecond == 0) step.hash = game.state_hash();
  if (witness_) witness_->see(step, game);
  if (!step.is_empty()) entry_.step = std::move(step);
}

void Chronicle::hear(const SharedMessage& message) {
  if (witness_) witness_->hear(message);
}

void Chronicle::close_beat(game::Game& game, Journal::Written written) {
  const bool has_news = entry_.company || entry_.step || !entry_.receipts.empty();
  if (journal_ && (has_news || written)) {
    journal_->append(std::move(entry_), std::move(written));
  } else if (written) {
    written(false);
  }
  entry_ = {};
  if (game.state().progress.tick % game::kCheckpointTicks == 0) checkpoint(game);
}

void Chronicle::suspend(game::Game& game) {
  checkpoint(game);
  if (witness_) witness_->part(game, /*for_good=*/false);
}

void Chronicle::finish(const game::Game& game) {
  if (witness_) witness_->part(game, /*for_good=*/true);
  if (journal_) journal_->erase();
}

void Chronicle::checkpoint(game::Game& game) {
  const Tick tick = game.state().progress.tick;
  if (!journal_ || std::exchange(saved_tick_, tick) == tick) return;
  journal_->checkpoint(
      {{store::simulation_version(), tick, company_, {}, ledger_.receipts()}, game.save()});
}

}  // namespace redoubt::match
