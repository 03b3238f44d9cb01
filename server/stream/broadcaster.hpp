// Turns one match's ticks into Snapshot messages, and hands each viewer those of its view.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "server/games/defense/level/level.hpp"
#include "server/games/defense/publisher.hpp"
#include "server/games/defense/rules.hpp"

namespace redoubt::stream {

// A finished ServerMessage. Viewers that need the same bytes get the same object.
using SharedMessage = std::shared_ptr<const std::vector<std::uint8_t>>;

// A ServerMessage whose bytes are those of `head` and then those of `tail`.
struct SplitMessage {
  SharedMessage head;
  SharedMessage tail;

  [[nodiscard]] SharedMessage joined() const;
};

// Where one viewer's snapshots go. It is called during a tick, from any thread of the pool but one
// call at a time, and must not block.
class MessageSink {
 public:
  MessageSink() = default;
  MessageSink(const MessageSink&) = delete;
  MessageSink& operator=(const MessageSink&) = delete;
  virtual ~MessageSink() = default;

  // Each message builds on the one before, so all must arrive, in order.
  virtual void send(SharedMessage message) = 0;
  // Sends one message, whose last part many viewers share. An sink that keeps messages waiting
  // overrides it to keep the parts, in place of a joined copy.
  virtual void send_split(const SplitMessage& message) { send(message.joined()); }
  // While this holds, the viewer is skipped. It then resumes from whole frames.
  [[nodiscard]] virtual bool congested() const = 0;
};

// The part of the map that a viewer shows, in metres. One that is inverted, holds a NaN or misses
// the map shows nothing.
struct View {
  Vec2 min;
  Vec2 max;
  bool overview = false;  // enemies outside the rectangle are sent too, as density
};

using ViewerId = std::uint32_t;

// 1.8 Mbit/s, which leaves room for the transport's own headers within 2.
inline constexpr std::size_t kDefaultBytesPerSecond = 225'000;

// Call its own methods between ticks, from one thread at a time.
class Broadcaster final : public defense::Publisher {
 public:
  Broadcaster(const defense::Level& level, const defense::Rules& rules);
  ~Broadcaster() override;

  // The sink must last until the viewer is removed. Until it is given a view, a viewer sees the
  // middle of the map best, and as much of the rest as its budget allows.
  ViewerId add_viewer(MessageSink& sink, std::size_t bytes_per_second = kDefaultBytesPerSecond);
  void remove_viewer(ViewerId viewer);
  void set_view(ViewerId viewer, View view);
  // At the next beat the viewer restarts from whole frames of just the streams that it would have
  // followed anyway, so the picture does not change. Its budget is not charged for them.
  void renew(ViewerId viewer);

  // Call this in place of each tick that a pause holds back. Viewers who are new, or have moved
  // their view, are sent the scene afresh; the others are sent nothing.
  void hold(const defense::Scene& scene);

  // The size of all messages sent so far, counted once for each viewer that got them.
  [[nodiscard]] std::uint64_t bytes_published() const;

  // Call both for every tick. One with an even number yields a snapshot, unless the last is still
  // unpublished. Any thread may publish at any time.
  void capture(const defense::Scene& scene, Fork& fork) override;
  void publish(Fork& fork) override;

 private:
  struct Parts;

  // Returns once no capture awaits publishing.
  void flush();

  std::unique_ptr<Parts> parts_;
};

}  // namespace redoubt::stream
