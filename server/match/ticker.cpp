#include "server/match/ticker.hpp"

#include <algorithm>
#include <utility>

namespace redoubt::match {

Ticker::Ticker(engine::Pool& pool, engine::Schedule schedule, TickObserver observer, Now now)
    : pool_(pool),
      schedule_(schedule),
      observer_(std::move(observer)),
      now_(std::move(now)),
      pacer_(now_()) {}

void Ticker::add(std::unique_ptr<Match> match) {
  if (matches_.empty()) pacer_ = Pacer(now_());
  matches_.push_back(std::move(match));
}

std::optional<Clock::time_point> Ticker::next_due() const {
  if (matches_.empty()) return std::nullopt;
  return pacer_.next_due();
}

void Ticker::advance() {
  const Clock::time_point now = now_();
  const std::optional<Beat> beat = pacer_.take(now);
  if (!beat) return;
  choose_turns(now);
  if (turns_.empty()) return;

  pool_.run([&] { run_turns(beat->deadline); });
  std::erase_if(turns_, [](const Turn& turn) { return turn.timing == nullptr; });  // paused
  if (beat->skipped > 0) observer_.skipped(beat->skipped * turns_.size());
  for (const Turn& turn : turns_) observer_.ticked(*turn.timing, turn.late);
}

void Ticker::choose_turns(Clock::time_point now) {
  turns_.clear();
  for (std::unique_ptr<Match>& match : matches_) {
    const Need need = match->review(now);
    if (need == Need::tick) turns_.push_back({match.get()});
    if (need == Need::removal) match.reset();
  }
  std::erase(matches_, nullptr);
}

// Small matches go first and side by side, one task each. Then each large one has the whole pool.
void Ticker::run_turns(Clock::time_point deadline) {
  const auto play = [&](Turn& turn, const engine::Schedule& schedule) {
    turn.timing = turn.match->tick(schedule);
    turn.late = now_() > deadline;
  };
  const auto large = std::ranges::partition(
      turns_, [](const Turn& turn) { return turn.match->game().is_small(); });
  engine::PoolFork().each(turns_.size() - large.size(),
                          [&](std::size_t i) { play(turns_[i], engine::kSerial); });
  for (Turn& turn : large) play(turn, schedule_);
}

}  // namespace redoubt::match
