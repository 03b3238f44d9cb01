// Finished messages, and where a tick sends them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace redoubt::stream {

// A finished ServerMessage. Viewers that need the same bytes get the same object.
using SharedMessage = std::shared_ptr<const std::vector<std::uint8_t>>;

// A ServerMessage whose bytes are those of `head` and then those of `tail`.
struct SplitMessage {
  SharedMessage head;
  SharedMessage tail;

  [[nodiscard]] SharedMessage joined() const {
    std::vector<std::uint8_t> bytes(head->size() + tail->size());
    std::ranges::copy(*tail, std::ranges::copy(*head, bytes.begin()).out);
    return std::make_shared<const std::vector<std::uint8_t>>(std::move(bytes));
  }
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
  // Sends one message, whose last part many viewers share. A sink that keeps messages waiting
  // overrides it to keep the parts, in place of a joined copy.
  virtual void send_split(const SplitMessage& message) { send(message.joined()); }
  // While true, the viewer is skipped. It later resumes from whole frames.
  [[nodiscard]] virtual bool congested() const = 0;
};

}  // namespace redoubt::stream
