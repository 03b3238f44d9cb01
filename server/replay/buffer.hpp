// What has been recorded of one match and awaits the disk. The tick adds to it, and the archive's
// thread collects from it.
#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "server/replay/reader.hpp"
#include "server/stream/broadcaster.hpp"

namespace redoubt::replay {

// Any thread may call any method.
class ReplayBuffer final : public stream::MessageSink {
 public:
  // Past the first, snapshots are left out. Past the second, recording is given up.
  static constexpr std::size_t kCongestedBytes = std::size_t{1} << 20U;
  static constexpr std::size_t kMaxBytes = 2 * kCongestedBytes;

  // A chunk whose messages has yet to be compressed.
  struct PendingChunk {
    Chunk chunk;
    store::Bytes messages;
  };

  enum class State : std::uint8_t { recording, ended, overflowed };

  struct Collection {
    std::vector<PendingChunk> chunks;
    State state = State::recording;
  };

  // It goes on from what the file holds, at `tick`. `hurry` asks for a collection, and is not
  // called again before one.
  ReplayBuffer(const ReplayIndex& held, Tick tick, std::function<void()> hurry);

  // A snapshot that restarts opens a reel.
  void send(stream::SharedMessage message) override;
  [[nodiscard]] bool congested() const override;
  // The latest Roster and Survey are repeated at the start of each reel. While no snapshots are
  // being recorded, that is all that is kept.
  void on_message(const stream::SharedMessage& message, bool with_snapshots);
  // The tick has been run. The step is kept unless it is empty.
  void advance(const store::Step& step);
  void note_start(Tick tick);
  void note_outcome(Outcome outcome);
  void hurry();
  // Nothing is taken after this. The hash is of the state after the last tick.
  void end(bool for_good, std::optional<std::uint64_t> hash = {});

  [[nodiscard]] bool is_recording() const;
  // No takes before the first snapshot, so a match with nothing to show gets no file.
  [[nodiscard]] Collection collect();

 private:
  void add_message(const stream::SharedMessage& message);
  void count(std::size_t bytes);
  void seal();
  void call_collector();

  const std::function<void()> hurry_;

  mutable std::mutex mutex_;
  State state_ = State::recording;
  std::vector<PendingChunk> sealed_;
  PendingChunk open_;
  std::size_t bytes_ = 0;
  bool hurried_ = false;
  Tick collected_at_ = 0;
  std::optional<Tick> reel_tick_;
  stream::SharedMessage roster_;
  stream::SharedMessage survey_;
};

}  // namespace redoubt::replay
