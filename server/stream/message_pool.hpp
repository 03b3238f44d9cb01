// Reuses the memory of messages that every socket has finished with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace redoubt::stream {

class MessagePool {
 public:
  using Buffer = std::shared_ptr<std::vector<std::uint8_t>>;

  // Hands out the buffers round-robin. One that a slow reader still holds is replaced.
  [[nodiscard]] Buffer take() {
    next_ = (next_ + 1) % buffers_.size();
    Buffer& buffer = buffers_[next_];
    if (buffer.use_count() != 1) buffer = std::make_shared<std::vector<std::uint8_t>>();
    // Unlike reading the count, dropping a copy is ordered after the other owners' last reads.
    Buffer(buffer).reset();
    return buffer;
  }

  // Sizes the pool for this many messages per snapshot, each sent within a few snapshots.
  void plan_for(std::size_t messages) { buffers_.resize(kSnapshotsInFlight * (messages + 1)); }

 private:
  static constexpr std::size_t kSnapshotsInFlight = 2;

  std::vector<Buffer> buffers_ = std::vector<Buffer>(kSnapshotsInFlight);
  std::size_t next_ = 0;
};

}  // namespace redoubt::stream
