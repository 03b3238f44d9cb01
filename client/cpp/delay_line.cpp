#include "client/cpp/delay_line.hpp"

#include <algorithm>

namespace redoubt::client {

void DelayLine::push(std::span<const char> bytes, Time now) {
  const auto jitter = std::chrono::duration_cast<Time::duration>(
      link_.jitter * static_cast<double>(random_.between(-1, 1)));
  packets_.push_back({std::max(now, now + link_.delay + jitter), {bytes.begin(), bytes.end()}});
  size_ += bytes.size();
}

// A packet that overtook another waits behind it, as in TCP.
std::size_t DelayLine::pop(std::span<char> into, Time now) {
  std::size_t count = 0;
  while (!packets_.empty() && packets_.front().arrival <= now) {
    Packet& packet = packets_.front();
    const auto rest = std::span(packet.bytes).subspan(packet.taken);
    const std::size_t part = std::min(rest.size(), into.size() - count);
    if (part == 0) break;
    std::ranges::copy(rest.first(part), into.subspan(count).begin());
    count += part;
    packet.taken += part;
    if (part == rest.size()) packets_.pop_front();
  }
  size_ -= count;
  return count;
}

std::optional<DelayLine::Time> DelayLine::next_arrival() const {
  return packets_.empty() ? std::nullopt : std::optional(packets_.front().arrival);
}

bool DelayLine::has_ended(Time now) const {
  return !packets_.empty() && packets_.front().bytes.empty() && packets_.front().arrival <= now;
}

}  // namespace redoubt::client
