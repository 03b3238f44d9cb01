// The network layer's counters since start-up. Only the I/O thread touches them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "protocol/messages_generated.h"
#include "server/net/access_control.hpp"
#include "server/net/limits.hpp"
#include "shared/core/histogram.hpp"

namespace redoubt::net {

// One count for each value of an enum of the protocol.
template <class Enum>
struct CountsBy {
  std::array<std::uint64_t, static_cast<std::size_t>(Enum::MAX) + 1> counts{};

  void add(Enum value) { ++counts.at(static_cast<std::size_t>(value)); }
};

// Every closed WebSocket is counted in exactly one of these.
struct Disconnects {
  CountsBy<wire::Farewell> dismissed;
  std::uint64_t closed = 0;  // by the client, with a close frame
  std::uint64_t lost = 0;    // without one
  std::uint64_t idle = 0;    // it answered no ping
};

// Send queue sizes as of the latest request to the ops listener.
struct Queues {
  std::size_t bytes = 0;
  std::size_t longest_bytes = 0;
  std::size_t congested = 0;
};

struct Traffic {
  std::size_t clients = 0;       // players and spectators
  std::uint64_t sent_bytes = 0;  // of WebSocket payload
  LimitHits limit_hits;
  Denials denials;
  CountsBy<wire::Refusal> answers;
  Disconnects disconnects;
  Queues queues;
  ByteHistogram snapshot_sizes;
  NanosecondHistogram round_trips;

  // `message` must be a ServerMessage that this server built.
  void count_sent(std::span<const std::uint8_t> message) {
    sent_bytes += message.size();
    const auto& sent = *flatbuffers::GetRoot<wire::ServerMessage>(message.data());
    if (sent.body_type() == wire::ServerBody::Snapshot) snapshot_sizes.add(std::ssize(message));
    if (const wire::Answer* answer = sent.body_as_Answer()) answers.add(answer->refusal());
  }
};

}  // namespace redoubt::net
