// The bounded queue between a tick and one client's socket. Nothing here waits for the network.
#pragma once

#include <boost/container/static_vector.hpp>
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
  struct Queued {
    Message message;
    Message tail;  // null, or the rest of the same message, in bytes that other clients share
    std::function<void()> on_written;

    [[nodiscard]] std::size_t size() const { return message->size() + (tail ? tail->size() : 0); }
  };

  static constexpr std::size_t kMaxBatch = 8;
  using Batch = boost::container::static_vector<const Queued*, kMaxBatch>;

  // `wake` asks the socket's thread to write. It must not block, or call back at once. `write`
  // writes on the calling thread, and returns false if it left something. It may be empty.
  Outbox(const Limits& limits, std::function<void()> wake, std::function<bool()> write = {});

  // Any thread may call these.

  // A client that has fallen too far behind loses what was waiting, and is disconnected as TooSlow.
  void send(Message message, Message tail = nullptr, std::function<void()> on_written = {});
  // What is sent between these two is written together, by the thread that uncorks.
  void cork();
  void uncork();
  // Queues a Goodbye as the last message. Only the first call counts.
  void dismiss(wire::Farewell reason, std::string_view why);
  // Whether the client is reading too slowly, in which case optional messages should be skipped.
  [[nodiscard]] bool congested() const;
  [[nodiscard]] std::optional<wire::Farewell> farewell() const;
  // Measured by the last answered WebSocket ping. Nullopt before the first.
  [[nodiscard]] std::optional<std::chrono::microseconds> round_trip() const;
  [[nodiscard]] bool is_held() const;
  // Ends a hold().
  void release();
  // Ends one too, but with a Goodbye in place of all that was held.
  void discard_held(wire::Farewell reason, std::string_view why);

  // Whoever writes to the socket calls these, one thread at a time.

  // The oldest messages, unless the outbox is held. They stay valid until pop().
  [[nodiscard]] Batch next_batch();
  void pop(std::size_t count = 1);

  // The socket's thread calls these.

  // Nothing more is written, not even a Goodbye, until release().
  void hold();
  // The oldest message, or null.
  [[nodiscard]] Message front() const;
  [[nodiscard]] std::size_t queued_bytes() const;
  void set_round_trip(std::chrono::microseconds time);
  // The socket is gone: nothing more is queued, and neither callback is called again.
  void detach();

 private:
  void push(Queued queued);
  void push_goodbye(wire::Farewell reason, std::string_view why);

  const std::size_t congested_bytes_;
  const std::size_t max_bytes_;
  mutable std::mutex mutex_;
  std::function<void()> wake_;  // empty once detached
  std::deque<Queued> queue_;
  std::size_t bytes_ = 0;
  std::size_t batch_size_ = 0;  // how many the writer is looking at
  bool is_corked_ = false;
  bool is_held_ = false;
  std::optional<wire::Farewell> farewell_;
  std::optional<std::chrono::microseconds> round_trip_;

  std::mutex write_mutex_;
  std::function<bool()> write_;
};

}  // namespace redoubt::net
