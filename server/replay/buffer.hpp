// A match's recorded data that is not yet stored. The match's update adds to it, and the archive's
// thread collects from it.
#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "server/replay/file.hpp"
#include "server/stream/broadcaster.hpp"

namespace redoubt::replay {

// Any thread may call any method.
class ReplayBuffer final : public stream::MessageSink {
 public:
  // Above kCongestedBytes, snapshots are skipped. Above kMaxBytes, recording stops.
  static constexpr std::size_t kCongestedBytes = std::size_t{1} << 20U;
  static constexpr std::size_t kMaxBytes = 2 * kCongestedBytes;

  // A chunk whose messages are not yet compressed.
  struct PendingChunk {
    Chunk chunk;
    store::Bytes messages;
  };

  enum class State : std::uint8_t { recording, ended, overflowed };

  struct Collection {
    std::vector<PendingChunk> chunks;
    State state = State::recording;
  };

  // Starts at `tick`. `request_flush` asks for an early collect(), and is called at most once
  // between collections.
  ReplayBuffer(Tick tick, std::function<void()> request_flush);

  // Makes all that it has and will get follow on from a stored replay, whose last reel began at
  // `reel_tick`. Call it before the first collect().
  void continue_from(const Summary& held, std::optional<Tick> reel_tick);

  // A restart snapshot opens a new reel.
  void send(stream::SharedMessage message) override;
  [[nodiscard]] bool congested() const override;
  // The latest Roster and Survey are repeated at the start of each reel. While no snapshots are
  // being recorded, that is all that is kept.
  void on_message(const stream::SharedMessage& message, bool with_snapshots);
  // The tick has been run. The step is kept unless it is empty.
  void advance(const store::Step& step);
  void note_start(Tick tick);
  void note_outcome(Outcome outcome);
  void request_flush();
  // Makes the next collect() return even empty ticks, which otherwise can wait.
  void seal_ticks();
  // Later input is ignored. `hash` is of the state after the last tick.
  void end(bool for_good, std::optional<std::uint64_t> hash = {});

  [[nodiscard]] bool is_recording() const;
  // Returns no chunks before the first snapshot, so a match with nothing to show gets no file.
  [[nodiscard]] Collection collect();

 private:
  void add_message(const stream::SharedMessage& message);
  void count(std::size_t bytes);
  void seal();
  void call_collector();

  const std::function<void()> request_flush_;

  mutable std::mutex mutex_;
  State state_ = State::recording;
  std::vector<PendingChunk> sealed_;
  PendingChunk open_;
  std::size_t bytes_ = 0;
  bool flush_requested_ = false;
  Tick collected_at_ = 0;
  std::optional<Tick> reel_tick_;
  stream::SharedMessage roster_;
  stream::SharedMessage survey_;
};

}  // namespace redoubt::replay
