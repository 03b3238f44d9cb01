#include "server/replay/buffer.hpp"

#include <utility>

#include "shared/replication/records.hpp"

namespace redoubt::replay {
namespace {

constexpr std::size_t kHurryBytes = Tape::kCongestedBytes / 8;

bool restarts(const wire::Snapshot& snapshot) {
  const auto& regions = *snapshot.regions();
  return replication::RecordReader({regions.data(), regions.size()}, 0).flags().restart;
}

void note_players(const wire::Roster& roster, std::vector<std::string>& players) {
  players.clear();
  store::for_each_in(roster.participants(), [&](const wire::Participant* each) {
    players.push_back(flatbuffers::GetString(each->name()));
  });
}

}  // namespace

Tape::Tape(const ReplayIndex& held, Tick tick, std::function<void()> hurry)
    : hurry_(std::move(hurry)),
      open_{{.from_tick = tick, .to_tick = tick, .synopsis = held.synopsis}} {
  if (!held.reels.empty()) reel_tick_ = held.reels.back().tick;
}

void Tape::send(stream::SharedMessage message) {
  const wire::Snapshot& snapshot = *as_snapshot(*message);
  const std::scoped_lock lock(mutex_);
  if (state_ != State::rolling) return;
  if (restarts(snapshot) && snapshot.tick() > reel_tick_) {
    if (open_.strip.from_tick < open_.strip.to_tick || !open_.messages.empty()) seal();
    open_.strip.reel_tick = reel_tick_ = snapshot.tick();
    if (roster_) add_message(roster_);
    if (survey_) add_message(survey_);
  }
  open_.strip.synopsis.add_snapshot(snapshot.tick());
  add_message(message);
}

bool Tape::congested() const {
  const std::scoped_lock lock(mutex_);
  return bytes_ > kCongestedBytes;
}

void Tape::hear(const stream::SharedMessage& message, bool filming) {
  const auto* heard = flatbuffers::GetRoot<wire::ServerMessage>(message->data());
  const std::scoped_lock lock(mutex_);
  if (state_ != State::rolling) return;
  if (const wire::Roster* roster = heard->body_as_Roster()) {
    roster_ = message;
    note_players(*roster, open_.strip.synopsis.players);
  }
  if (heard->body_type() == wire::ServerBody::Survey) survey_ = message;
  if (filming && reel_tick_) add_message(message);
}

void Tape::advance(const store::Step& step) {
  const std::scoped_lock lock(mutex_);
  if (state_ != State::rolling) return;
  open_.strip.to_tick = step.tick + 1;
  if (step.is_empty()) return;
  open_.strip.steps.push_back(step);
  count(sizeof step + (step.commands.size() * sizeof(defense::Command)));
}

void Tape::note_start(Tick tick) {
  const std::scoped_lock lock(mutex_);
  std::optional<Tick>& start = open_.strip.synopsis.start_tick;
  start = start.value_or(tick);
}

void Tape::note_outcome(Outcome outcome) {
  const std::scoped_lock lock(mutex_);
  open_.strip.synopsis.outcome = outcome;
}

void Tape::hurry() {
  const std::scoped_lock lock(mutex_);
  call_collector();
}

void Tape::end(bool for_good, std::optional<std::uint64_t> hash) {
  const std::scoped_lock lock(mutex_);
  if (state_ != State::rolling) return;
  state_ = State::ended;
  open_.strip.synopsis.closed = for_good;
  open_.strip.parting_hash = hash;
  call_collector();
}

bool Tape::is_rolling() const {
  const std::scoped_lock lock(mutex_);
  return state_ == State::rolling;
}

Tape::Collection Tape::collect() {
  const std::scoped_lock lock(mutex_);
  const bool hurried = std::exchange(hurried_, false);
  if (!reel_tick_) return {{}, state_};

  // Ticks in which nothing happened can wait, but not once the match stands still: it may have been
  // checkpointed, and a recovery needs every tick before the checkpoint.
  const Strip& strip = open_.strip;
  const bool stands_still = std::exchange(collected_at_, strip.to_tick) == strip.to_tick;
  const bool ticks_are_due = strip.from_tick < strip.to_tick && (stands_still || hurried);
  const bool has_news = !open_.messages.empty() || !strip.steps.empty();
  if (has_news || ticks_are_due || state_ != State::rolling) seal();
  bytes_ = 0;
  return {std::exchange(sealed_, {}), state_};
}

void Tape::add_message(const stream::SharedMessage& message) {
  frame_message(open_.messages, *message);
  count(message->size());
}

void Tape::count(std::size_t bytes) {
  // What came before is tested, so that no single message is too large.
  if (bytes_ > kMaxBytes) state_ = State::overflowed;
  bytes_ += bytes;
  if (bytes_ > kHurryBytes) call_collector();
}

void Tape::seal() {
  const Tick tick = open_.strip.to_tick;
  Take next{{.from_tick = tick, .to_tick = tick, .synopsis = open_.strip.synopsis}};
  sealed_.push_back(std::exchange(open_, std::move(next)));
}

void Tape::call_collector() {
  if (!std::exchange(hurried_, true)) hurry_();
}

}  // namespace redoubt::replay
