// An address to listen on, as the operator writes it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "shared/core/result.hpp"

namespace redoubt::net {

struct Endpoint {
  std::string host;  // an IPv4 or IPv6 address, without brackets
  std::uint16_t port = 0;

  [[nodiscard]] bool is_wildcard() const { return host == "0.0.0.0" || host == "::"; }
  // "127.0.0.1:7777", "[::1]:7777"
  [[nodiscard]] std::string text() const;
  // A URL that a browser on this machine can open: a wildcard becomes loopback.
  [[nodiscard]] std::string url() const;
};

// Reads HOST:PORT, where the host is an IP address or "localhost". The error has no place.
[[nodiscard]] Result<Endpoint> parse_endpoint(std::string_view text);

}  // namespace redoubt::net
