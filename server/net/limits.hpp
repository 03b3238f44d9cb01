// What the network layer will put up with. docs/hosting.md and docs/protocol.md list them.
#pragma once

#include <chrono>
#include <cstddef>

namespace redoubt::net {

using Clock = std::chrono::steady_clock;

inline constexpr std::size_t kMaxHeaderBytes = std::size_t{16} * 1024;
inline constexpr std::size_t kMaxBodyBytes = 4096;
inline constexpr std::size_t kMaxNameCharacters = 32;
inline constexpr std::size_t kMaxChatCharacters = 200;
// Sockets that a listener holds beyond its clients: HTTP, and WebSockets that are yet to say Hello.
inline constexpr std::size_t kSpareSockets = 1024;

struct Limits {
  std::size_t clients = 4096;

  // The burst lets a player drag out a hundred walls three times over.
  double command_burst = 300;
  double commands_per_second = 60;
  // Of those, the ones that everyone in the match is told of: chat lines, and all the others.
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
};

}  // namespace redoubt::net
