// The network layer's limits, and counts of how often each was hit. See docs/access.md.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "protocol/limits.hpp"

namespace redoubt::net {

using Clock = std::chrono::steady_clock;

inline constexpr std::size_t kMaxHeaderBytes = std::size_t{16} * 1024;
inline constexpr std::size_t kMaxBodyBytes = 4096;
using wire::kMaxNameCharacters;
inline constexpr std::size_t kMaxChatCharacters = 200;
inline constexpr std::size_t kMaxOpsSockets = 1024;
// The burst of messages, and of requests, is this many seconds' worth.
inline constexpr double kBurstSeconds = 10;

struct Limits {
  std::size_t clients = 8192;
  // Sockets beyond the clients': HTTP, and WebSockets that are yet to say Hello.
  std::size_t spare_connections = 1024;
  std::size_t used_tickets = 100'000;  // with an id, and not yet expired

  // Per address. One address may be a whole LAN party.
  std::size_t clients_per_address = 256;
  std::size_t connections_per_address = 512;
  double requests_per_second = 200;
  double new_matches_per_minute = 30;
  double wrong_passwords_per_minute = 20;
  std::size_t addresses = 65'536;  // whose rates are remembered

  // Per client.
  std::size_t message_bytes = wire::kMaxClientMessageBytes;
  double messages_per_second = 500;
  // The browser's longest drag is 40 walls, and nobody makes more than two drags a second.
  double command_burst = 300;
  double commands_per_second = 100;
  // Tighter limits on commands that are broadcast to the match: chat, and the rest (gestures).
  double chat_burst = 5;
  double chats_per_second = 1;
  double gesture_burst = 20;
  double gestures_per_second = 4;

  std::size_t congested_bytes = std::size_t{64} * 1024;
  std::size_t queued_bytes = std::size_t{4} * 1024 * 1024;

  Clock::duration request_timeout = std::chrono::seconds(10);  // for a request, and for Hello
  Clock::duration answer_timeout = std::chrono::seconds(120);  // a request may wait for a bake
  Clock::duration idle_timeout = std::chrono::seconds(60);     // pings keep a live client within it
  Clock::duration closing_timeout = std::chrono::seconds(5);
  // How long a proxy's socket may wait for its next request. The proxy must be the one to close it,
  // or a request can cross the close and fail. Caddy waits 120 s, and Google's balancers 600 s.
  Clock::duration proxy_idle_timeout = std::chrono::seconds(620);
};

enum class Limit : std::uint8_t {
  clients,
  connections,
  clients_per_address,
  connections_per_address,
  requests,
  new_matches,
  wrong_passwords,
  addresses,
  request_size,
  message_size,
  messages,
  commands,
  chat,
  gestures,
  send_queue,
  handshake,
  idle,
  used_tickets
};

inline constexpr auto kLimitNames = std::to_array<std::string_view>(
    {"clients", "connections", "clients_per_address", "connections_per_address", "requests",
     "new_matches", "wrong_passwords", "addresses", "request_size", "message_size", "messages",
     "commands", "chat", "gestures", "send_queue", "handshake", "idle", "used_tickets"});
static_assert(kLimitNames.size() == static_cast<std::size_t>(Limit::used_tickets) + 1);

// How often each limit has refused or dropped something.
struct LimitHits {
  std::array<std::uint64_t, kLimitNames.size()> counts{};

  void add(Limit limit) { ++counts.at(static_cast<std::size_t>(limit)); }
  [[nodiscard]] std::uint64_t of(Limit limit) const {
    return counts.at(static_cast<std::size_t>(limit));
  }
};

}  // namespace redoubt::net
