// The bytes in flight in one direction of a simulated link. Time is a parameter.
#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "client/cpp/link_delay.hpp"
#include "shared/core/random.hpp"

namespace redoubt::client {

class DelayLine {
 public:
  using Time = std::chrono::steady_clock::time_point;

  // Lines with the same seed and another `direction` have independent jitter.
  DelayLine(const LinkDelay& link, int direction) : link_(link), random_(link.seed, direction) {}

  // No bytes stand for the end of the stream, which is delayed like any other packet.
  void push(std::span<const char> bytes, Time now);
  // Moves out bytes that have arrived by now, and returns how many.
  std::size_t pop(std::span<char> into, Time now);

  [[nodiscard]] std::optional<Time> next_arrival() const;
  [[nodiscard]] bool has_ended(Time now) const;
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  struct Packet {
    Time arrival;
    std::vector<char> bytes;
    std::size_t taken = 0;
  };

  LinkDelay link_;
  Random random_;
  std::deque<Packet> packets_;
  std::size_t size_ = 0;
};

}  // namespace redoubt::client
