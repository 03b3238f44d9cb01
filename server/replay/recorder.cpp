#include "server/replay/recorder.hpp"

#include <utility>

namespace redoubt::replay {
namespace {

constexpr Tick kTicksPerLobbyHash = 30 * kTicksPerSecond;
static_assert(kTicksPerLobbyHash + (2 * kTicksPerSecond) < kMaxTicksBetweenHashes);

}  // namespace

Recorder::Recorder(std::shared_ptr<ReplayBuffer> buffer, bool recovered,
                   std::function<void(const game::Game&)> opened)
    : buffer_(std::move(buffer)), opened_(std::move(opened)), restored_(recovered) {}

Recorder::~Recorder() { buffer_->end(/*for_good=*/false); }

void Recorder::on_open(game::Game& game) {
  broadcaster_ = &game.broadcaster();
  opened_(game);
  const game::Status status = game.status();
  if (status.is_over()) ends_at_ = status.tick;
  follow(game);
}

void Recorder::on_message(const stream::SharedMessage& message) {
  buffer_->on_message(message, viewer_.has_value());
}

void Recorder::on_step(const store::Step& step, const game::Game& game) {
  const Tick tick = game.status().tick;
  if (!step.commands.empty()) record_lobby_until_ = tick + kLingerTicks;
  keep(step, game.status().has_started());
  follow(game);
  // The match is checkpointed at these ticks, and recovery needs every tick before a checkpoint.
  if (game.status().is_saved_now() || step.rebuilds) buffer_->request_flush();
}

void Recorder::on_close(const game::Game& game, bool for_good) {
  record_snapshots(false, game.status().tick);
  if (buffer_->is_recording()) buffer_->end(for_good, game.state_hash());
}

void Recorder::keep(store::Step step, bool under_way) {
  // Restoring a checkpoint may drop the game's caches, as saving it did.
  if (std::exchange(restored_, false)) step.rebuilds = true;
  if (!under_way && !viewer_ && step.tick < next_lobby_hash_) step.hash.reset();
  if (step.hash) next_lobby_hash_ = step.tick + kTicksPerLobbyHash;
  buffer_->advance(step);
}

void Recorder::follow(const game::Game& game) {
  const game::Status status = game.status();
  if (game.status().has_started() && !std::exchange(started_, true))
    buffer_->note_start(status.tick);
  if (status.is_over()) {
    const bool won = status.phase == wire::Phase::Won;
    buffer_->note_outcome(won ? Outcome::won : Outcome::lost);
    ends_at_ = ends_at_.value_or(status.tick + kLingerTicks);
  }
  if (status.tick >= ends_at_.value_or(kMaxReplayTicks)) on_close(game, /*for_good=*/true);
  record_snapshots((started_ || status.tick < record_lobby_until_) && buffer_->is_recording(),
                   status.tick);
}

void Recorder::record_snapshots(bool wanted, Tick tick) {
  if (!wanted) {
    if (viewer_) broadcaster_->remove_viewer(*viewer_);
    viewer_.reset();
  } else if (!viewer_) {
    viewer_ = broadcaster_->add_viewer(*buffer_, kReplayBytesPerSecond);
    next_reel_ = tick + kTicksPerReel;
  } else if (tick >= next_reel_) {
    broadcaster_->renew(*viewer_);
    next_reel_ = tick + kTicksPerReel;
  }
}

}  // namespace redoubt::replay
