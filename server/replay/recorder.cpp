#include "server/replay/recorder.hpp"

#include <utility>

namespace redoubt::replay {
namespace {

constexpr Tick kTicksPerLobbyHash = 30 * kTicksPerSecond;
static_assert(kTicksPerLobbyHash + (2 * kTicksPerSecond) < kMaxTicksBetweenHashes);

bool is_under_way(const defense::Game& game) {
  return game.state().progress.phase != defense::Phase::preparing || game.setup().load;
}

}  // namespace

Recorder::Recorder(std::shared_ptr<ReplayBuffer> buffer, bool recovered,
                   std::function<void(const defense::Setup&)> learn_setup)
    : buffer_(std::move(buffer)), learn_setup_(std::move(learn_setup)), restored_(recovered) {}

Recorder::~Recorder() { buffer_->end(/*for_good=*/false); }

void Recorder::on_open(stream::Broadcaster& broadcaster, const defense::Game& game) {
  broadcaster_ = &broadcaster;
  learn_setup_(game.setup());
  const defense::Progress& progress = game.state().progress;
  if (progress.over()) ends_at_ = progress.tick;
  follow(game);
}

void Recorder::on_message(const stream::SharedMessage& message) {
  buffer_->on_message(message, viewer_.has_value());
}

void Recorder::on_step(const store::Step& step, const defense::Game& game) {
  const Tick tick = game.state().progress.tick;
  if (!step.commands.empty()) lobby_lively_until_ = tick + kLingerTicks;
  keep(step, is_under_way(game));
  follow(game);
  // The match is checkpointed at these, and a recovery needs every tick before the checkpoint.
  if (tick % defense::kCheckpointTicks == 0 || step.rebuilds) buffer_->hurry();
}

void Recorder::on_close(const defense::Game& game, bool for_good) {
  record_snapshots(false, game.state().progress.tick);
  if (buffer_->is_recording()) buffer_->end(for_good, game.state_hash());
}

void Recorder::keep(store::Step step, bool under_way) {
  // Restoring a checkpoint drops the physics' caches, as saving it did.
  if (std::exchange(restored_, false)) step.rebuilds = true;
  if (!under_way && !viewer_ && step.tick < next_lobby_hash_) step.hash.reset();
  if (step.hash) next_lobby_hash_ = step.tick + kTicksPerLobbyHash;
  buffer_->advance(step);
}

void Recorder::follow(const defense::Game& game) {
  const defense::Progress& progress = game.state().progress;
  if (is_under_way(game) && !std::exchange(started_, true)) buffer_->note_start(progress.tick);
  if (progress.over()) {
    const bool won = progress.phase == defense::Phase::won;
    buffer_->note_outcome(won ? Outcome::won : Outcome::lost);
    ends_at_ = ends_at_.value_or(progress.tick + kLingerTicks);
  }
  if (progress.tick >= ends_at_.value_or(kMaxReplayTicks)) part(game, /*for_good=*/true);
  record_snapshots((started_ || progress.tick < lobby_lively_until_) && buffer_->is_recording(), progress.tick);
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
