// Bounds the memory of large HTTP bodies that clients have asked for and not yet read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/net/http.hpp"

namespace redoubt::net {

// One thread at a time may use it.
class UnreadBodies {
 public:
  static constexpr std::size_t kMaxBytesPerNetwork = std::size_t{32} << 20U;
  static constexpr std::size_t kMaxBytes = std::size_t{512} << 20U;

  explicit UnreadBodies(std::size_t max_bytes_per_network = kMaxBytesPerNetwork,
                        std::size_t max_bytes = kMaxBytes)
      : max_bytes_per_network_(max_bytes_per_network), max_bytes_(max_bytes) {}

  // Equal bodies are held once, and count against the network that asked first. A new one is
  // refused if that network, or all of them together, have reached their limit.
  [[nodiscard]] std::optional<net::SharedBody> hold(const std::string& network,
                                                    std::vector<std::uint8_t> bytes);

 private:
  struct Held {
    std::string network;
    std::weak_ptr<const std::vector<std::uint8_t>> bytes;
  };

  std::size_t max_bytes_per_network_;
  std::size_t max_bytes_;
  std::vector<Held> held_;
};

}  // namespace redoubt::net
