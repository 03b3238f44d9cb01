// The bounded queue between a tick and one client's socket. Nothing here waits for the network.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "protocol/messages_generated.h"
#include "server/net/limits.hpp"

namespace redoubt::net {

// A finished ServerMessage.
using Message = std::shared_ptr<const std::vector<std::uint8_t>>;

class Outbox {
 public:
  // `wake` asks the socket's thread to call front(). It must not block, or call back at once.
  Outbox(const Limits& limits, std::function<void()> wake);

  // Any thread may call these.

  // A client that has fallen too far behind loses what was waiting, and is disconnected as TooSlow.
  // A `tail` is the rest of the same message, in bytes that other clients share.
  void send(Message message, Message tail = nullptr);
  // Queues a Goodbye as the last message. Only the first call counts.
  void dismiss(wire::Farewell reason, std::string_view why);
  // Whether the client is reading too slowly, in which case optional messages should be skipped.
  [[nodiscard]] bool congested() const;
  [[nodiscard]] std::optional<wire::Farewell> farewell() const;
  // Measured by the last answered WebSocket ping. Nullopt before the first.
  [[nodiscard]] std::optional<std::chrono::microseconds> round_trip() const;
  // Ends a hold().
  void release();

  // The socket's thread calls these.

  // Nothing more is written, not even a Goodbye, until release().
  void hold();
  [[nodiscard]] bool is_held() const;
  // The message to write, or null. It stays at the front until pop().
  [[nodiscard]] Message front() const;
  // The rest of that message, or null.
  [[nodiscard]] Message front_tail() const;
  void pop();
  [[nodiscard]] std::size_t queued_bytes() const;
  void set_round_trip(std::chrono::microseconds time);
  // The socket is gone: nothing more is queued, and `wake` is never called again.
  void detach();

 private:
  struct Queued {
    Message message;
    Message tail;

    [[nodiscard]] std::size_t cost() const;
  };

  void push(Queued queued);
  void push_goodbye(wire::Farewell reason, std::string_view why);

  const std::size_t congested_bytes_;
  const std::size_t max_bytes_;
  mutable std::mutex mutex_;
  std::function<void()> wake_;  // empty once detached
  std::deque<Queued> queue_;
  std::size_t bytes_ = 0;
  bool is_held_ = false;
  std::optional<wire::Farewell> farewell_;
  std::optional<std::chrono::microseconds> round_trip_;
};

}  // namespace redoubt::net
