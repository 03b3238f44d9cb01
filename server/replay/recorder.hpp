// Decides, tick by tick, what to record of a match into its ReplayBuffer.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>

#include "server/match/observer.hpp"
#include "server/replay/buffer.hpp"

namespace redoubt::replay {

inline constexpr std::size_t kReplayBytesPerSecond = 64'000;
inline constexpr Tick kTicksPerReel = 10 * kTicksPerSecond;
// Recording continues this long after the result, and after a command in the lobby.
inline constexpr Tick kLingerTicks = 3 * kTicksPerSecond;

class Recorder final : public match::MatchObserver {
 public:
  // `opened` is called before anything is added to the buffer.
  Recorder(std::shared_ptr<ReplayBuffer> buffer, bool recovered,
           std::function<void(const game::Game&)> opened);
  ~Recorder() override;

  void on_open(game::Game& game) override;
  void on_message(const stream::SharedMessage& message) override;
  void on_step(const store::Step& step, const game::Game& game) override;
  void on_close(const game::Game& game, bool for_good) override;

 private:
  void keep(store::Step step, bool under_way);
  void follow(const game::Game& game);
  void record_snapshots(bool wanted, Tick tick);

  std::shared_ptr<ReplayBuffer> buffer_;
  std::function<void(const game::Game&)> opened_;
  stream::Broadcaster* broadcaster_ = nullptr;
  std::optional<stream::ViewerId> viewer_;

  bool restored_;  // recovered, and no tick has run since
  bool started_ = false;
  Tick next_reel_ = 0;
  Tick next_lobby_hash_ = 0;
  Tick record_lobby_until_ = 0;
  std::optional<Tick> ends_at_;
};

}  // namespace redoubt::replay
