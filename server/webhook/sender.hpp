// Signs and posts webhooks on a thread of its own, so that nothing else waits for their receiver.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "server/webhook/target.hpp"

namespace redoubt::webhook {

// Connecting and answering together take no longer.
inline constexpr std::chrono::seconds kLongestAttempt{25};

struct Message {
  std::string id;           // the same in every attempt; it has no full stop
  std::int64_t unix_s = 0;  // of this attempt
  std::string body;         // JSON
};

// Thread-safe.
class Sender {
 public:
  // It succeeds on any 2xx status. An error names the receiver's host, and no more of its URL.
  using Sent = std::function<void(const Result<>& delivered)>;

  explicit Sender(Target target);
  Sender(const Sender&) = delete;
  Sender& operator=(const Sender&) = delete;
  ~Sender();

  // Makes one attempt, and calls back on the sender's thread.
  void send(Message message, Sent sent);
  // Abandons the attempts under way, and any later ones. Once it returns, nothing calls back.
  void stop();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace redoubt::webhook
