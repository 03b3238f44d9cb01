#include "server/replay/buffer.hpp"

#include <algorithm>
#include <utility>

#include "shared/replication/records.hpp"

namespace redoubt::replay {
namespace {

constexpr std::size_t kFlushBytes = ReplayBuffer::kCongestedBytes / 8;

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

void add_earlier(Summary& summary, const Summary& held) {
  if (summary.players.empty()) summary.players = held.players;
  if (summary.outcome == Outcome::unfinished) summary.outcome = held.outcome;
  if (held.first_tick) summary.first_tick = held.first_tick;
  summary.last_tick = std::max(summary.last_tick, held.last_tick);
  if (held.start_tick) summary.start_tick = held.start_tick;
}

}  // namespace

ReplayBuffer::ReplayBuffer(Tick tick, std::function<void()> request_flush)
    : request_flush_(std::move(request_flush)), open_{{.from_tick = tick, .to_tick = tick}} {}

void ReplayBuffer::continue_from(const Summary& held, std::optional<Tick> reel_tick) {
  const auto join = [&](Chunk& chunk) {
    add_earlier(chunk.summary, held);
    if (chunk.reel_tick <= reel_tick) chunk.reel_tick.reset();
  };
  const std::scoped_lock lock(mutex_);
  for (PendingChunk& pending : sealed_) join(pending.chunk);
  join(open_.chunk);
  reel_tick_ = std::max(reel_tick_, reel_tick);
}

void ReplayBuffer::send(stream::SharedMessage message) {
  const wire::Snapshot& snapshot = *as_snapshot(*message);
  const std::scoped_lock lock(mutex_);
  if (state_ != State::recording) return;
  if (restarts(snapshot) && snapshot.tick() > reel_tick_) {
    if (open_.chunk.from_tick < open_.chunk.to_tick || !open_.messages.empty()) seal();
    open_.chunk.reel_tick = reel_tick_ = snapshot.tick();
    if (roster_) add_message(roster_);
    if (survey_) add_message(survey_);
  }
  open_.chunk.summary.add_snapshot(snapshot.tick());
  add_message(message);
}

bool ReplayBuffer::congested() const {
  const std::scoped_lock lock(mutex_);
  return bytes_ > kCongestedBytes;
}

void ReplayBuffer::on_message(const stream::SharedMessage& message, bool with_snapshots) {
  const auto* heard = flatbuffers::GetRoot<wire::ServerMessage>(message->data());
  const std::scoped_lock lock(mutex_);
  if (state_ != State::recording) return;
  if (const wire::Roster* roster = heard->body_as_Roster()) {
    roster_ = message;
    note_players(*roster, open_.chunk.summary.players);
  }
  if (heard->body_type() == wire::ServerBody::Survey) survey_ = message;
  if (with_snapshots && reel_tick_) add_message(message);
}

void ReplayBuffer::advance(const store::Step& step) {
  const std::scoped_lock lock(mutex_);
  if (state_ != State::recording) return;
  open_.chunk.to_tick = step.tick + 1;
  if (step.is_empty()) return;
  open_.chunk.steps.push_back(step);
  std::size_t bytes = sizeof step;
  for (const game::Command& command : step.commands) {
    const game::Bytes* payload = command.payload();
    bytes += sizeof command + (payload != nullptr ? payload->size() : 0);
  }
  count(bytes);
}

void ReplayBuffer::note_start(Tick tick) {
  const std::scoped_lock lock(mutex_);
  std::optional<Tick>& start = open_.chunk.summary.start_tick;
  start = start.value_or(tick);
}

void ReplayBuffer::note_outcome(Outcome outcome) {
  const std::scoped_lock lock(mutex_);
  open_.chunk.summary.outcome = outcome;
}

void ReplayBuffer::request_flush() {
  const std::scoped_lock lock(mutex_);
  call_collector();
}

void ReplayBuffer::seal_ticks() {
  const std::scoped_lock lock(mutex_);
  if (state_ == State::recording && open_.chunk.from_tick < open_.chunk.to_tick) seal();
}

void ReplayBuffer::end(bool for_good, std::optional<std::uint64_t> hash) {
  const std::scoped_lock lock(mutex_);
  if (state_ != State::recording) return;
  state_ = State::ended;
  open_.chunk.summary.closed = for_good;
  open_.chunk.final_hash = hash;
  call_collector();
}

bool ReplayBuffer::is_recording() const {
  const std::scoped_lock lock(mutex_);
  return state_ == State::recording;
}

ReplayBuffer::Collection ReplayBuffer::collect() {
  const std::scoped_lock lock(mutex_);
  const bool flush_requested = std::exchange(flush_requested_, false);
  if (!reel_tick_) return {{}, state_};

  // Empty ticks can wait, unless the match has stopped ticking: it may have been checkpointed, and
  // recovery needs every tick before the checkpoint.
  const Chunk& chunk = open_.chunk;
  const bool stands_still = std::exchange(collected_at_, chunk.to_tick) == chunk.to_tick;
  const bool ticks_are_due = chunk.from_tick < chunk.to_tick && (stands_still || flush_requested);
  const bool has_news = !open_.messages.empty() || !chunk.steps.empty();
  if (has_news || ticks_are_due || state_ != State::recording) seal();
  bytes_ = 0;
  return {std::exchange(sealed_, {}), state_};
}

void ReplayBuffer::add_message(const stream::SharedMessage& message) {
  frame_message(open_.messages, *message);
  count(message->size());
}

void ReplayBuffer::count(std::size_t bytes) {
  // Check before adding, so that a single large message cannot overflow the buffer.
  if (bytes_ > kMaxBytes) state_ = State::overflowed;
  bytes_ += bytes;
  if (bytes_ > kFlushBytes) call_collector();
}

void ReplayBuffer::seal() {
  const Tick tick = open_.chunk.to_tick;
  PendingChunk next{{.from_tick = tick, .to_tick = tick, .summary = open_.chunk.summary}};
  sealed_.push_back(std::exchange(open_, std::move(next)));
}

void ReplayBuffer::call_collector() {
  if (!std::exchange(flush_requested_, true)) request_flush_();
}

}  // namespace redoubt::replay
