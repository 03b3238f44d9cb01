// A loopback relay in front of a server, which can speak TLS to its callers and can tamper with
// what the server sends.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

namespace redoubt::e2e {

struct RelayPlan {
  std::uint16_t server_port = 0;
  // If set, it speaks TLS under a new self-signed certificate for these:
  // "DNS:localhost,IP:127.0.0.1".
  std::string certified_names;
  // If set, it gets each of the server's WebSocket messages that came in one frame, on the relay's
  // thread.
  std::function<void(std::span<std::uint8_t> message)> tamper;
  // Adds a Via header to each caller's first request, so that the caller is not a direct peer.
  bool names_itself = false;
};

class Relay {
 public:
  explicit Relay(RelayPlan plan);
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay();

  [[nodiscard]] std::string port() const;
  // In PEM format.
  [[nodiscard]] const std::string& certificate() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace redoubt::e2e
