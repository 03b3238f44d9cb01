// The network layer's counters since start-up. Only the I/O thread touches them, but for `sent`.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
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

struct SentCounts {
  std::uint64_t bytes = 0;  // of WebSocket payload
  CountsBy<wire::Refusal> answers;
  ByteHistogram snapshot_sizes;
};

// Any thread may call it.
class SentCounter {
 public:
  // `head` must begin a ServerMessage that this server built.
  void count(std::span<const std::uint8_t> head, std::size_t bytes) {
    const auto& sent = *flatbuffers::GetRoot<wire::ServerMessage>(head.data());
    const std::scoped_lock lock(mutex_);
    counts_.bytes += bytes;
    if (sent.body_type() == wire::ServerBody::Snapshot)
      counts_.snapshot_sizes.add(std::ssize(head));
    if (const wire::Answer* answer = sent.body_as_Answer()) counts_.answers.add(answer->refusal());
  }

  [[nodiscard]] SentCounts total() const {
    const std::scoped_lock lock(mutex_);
    return counts_;
  }

 private:
  mutable std::mutex mutex_;
  SentCounts counts_;
};

struct Traffic {
  std::size_t clients = 0;          // players and spectators
  std::size_t relayed_clients = 0;  // connected here, to a match on another server
  SentCounter sent;
  LimitHits limit_hits;
  Denials denials;
  Disconnects disconnects;
  Queues queues;
  NanosecondHistogram round_trips;
};

}  // namespace redoubt::net
